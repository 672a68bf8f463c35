// SPDX-License-Identifier: GPL-2.0
#include <libsmartcols.h>
#include <stdlib.h>

#include "output/document.h"
#include "util/text.h"

#define INDENT "  "
#define SEPARATOR "  "
#define PAGE_ROWS 500
/* In a table that is too wide, only columns with a cell longer than this wrap. */
#define SHORT_CELL 12

struct gp_doc {
	enum gp_doc_medium medium;
	json_t *sections;
	json_t *blocks; /* of the last section */
	json_t *last; /* the last section or paragraph */
};

struct gp_doc *gp_doc_new(enum gp_doc_medium medium)
{
	struct gp_doc *doc = g_new0(struct gp_doc, 1);

	doc->medium = medium;
	doc->sections = json_array();
	return doc;
}

void gp_doc_free(struct gp_doc *doc)
{
	json_decref(doc->sections);
	g_free(doc);
}

static G_GNUC_PRINTF(1, 0) json_t *printable(const char *format, va_list args)
{
	g_autofree char *text = g_strdup_vprintf(format, args);
	g_autofree char *safe = gp_text_printable(text);

	return json_string(safe);
}

void gp_doc_section(struct gp_doc *doc, const char *id, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	doc->blocks = json_array();
	doc->last = json_pack("{ss, so*, so}", "id", id, "title",
			      format ? printable(format, args) : NULL, "blocks", doc->blocks);
	va_end(args);
	json_array_append_new(doc->sections, doc->last);
}

void gp_doc_paragraph(struct gp_doc *doc, const char *prefix, const char *format, ...)
{
	g_autofree char *safe_prefix = gp_text_printable(prefix);
	va_list args;

	va_start(args, format);
	doc->last = json_pack("{ss, so}", "prefix", safe_prefix, "text", printable(format, args));
	va_end(args);
	json_array_append_new(doc->blocks, doc->last);
}

void gp_doc_table(struct gp_doc *doc, struct gp_grid *grid)
{
	json_t *table = gp_grid_finish(grid);

	if (table)
		json_array_append_new(doc->blocks, table);
}

void gp_doc_break(struct gp_doc *doc)
{
	json_array_append_new(doc->blocks, json_object());
}

void gp_doc_about(struct gp_doc *doc, const char *topic, int64_t index)
{
	json_object_set_new(doc->last, topic, json_integer(index));
}

size_t gp_doc_rows(const struct gp_doc *doc, size_t total, size_t in_text)
{
	return MIN(total, doc->medium == GP_DOC_PAGE ? MAX(in_text, PAGE_ROWS) : in_text);
}

void gp_doc_more(struct gp_doc *doc, size_t total, size_t in_text, const char *what)
{
	size_t left = total - gp_doc_rows(doc, total, in_text);

	if (left)
		gp_doc_paragraph(doc, INDENT, "... and %zu more %s, which --json lists", left,
				 what);
}

json_t *gp_doc_json(const struct gp_doc *doc)
{
	return doc->sections;
}

static const char *string_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static bool has_long_cell(const json_t *block, size_t column)
{
	json_t *row;
	size_t i;

	json_array_foreach(json_object_get(block, "rows"), i, row) {
		const json_t *cell = json_array_get(json_object_get(row, "cells"), column);

		if (json_string_length(cell) > SHORT_CELL)
			return true;
	}
	return false;
}

static void fill_table(struct libscols_table *table, const json_t *block)
{
	json_t *column, *row, *cell;
	size_t i, j;

	json_array_foreach(json_object_get(block, "columns"), i, column) {
		bool text = json_is_true(json_object_get(column, "text"));
		int wrap = has_long_cell(block, i) ? SCOLS_FL_WRAP : 0;

		scols_table_new_column(table, string_of(column, "title"), 0,
				       text ? wrap : SCOLS_FL_RIGHT);
	}
	json_array_foreach(json_object_get(block, "rows"), i, row) {
		struct libscols_line *line = scols_table_new_line(table, NULL);

		json_array_foreach(json_object_get(row, "cells"), j, cell)
			scols_line_set_data(line, j, json_string_value(cell));
	}
}

static void print_table(const json_t *block, FILE *out)
{
	struct libscols_table *table = scols_new_table();
	g_auto(GStrv) lines = NULL;
	char *text = NULL;

	scols_table_enable_noencoding(table, true);
	scols_table_set_column_separator(table, SEPARATOR);
	scols_table_set_termforce(table, SCOLS_TERMFORCE_ALWAYS);
	scols_table_set_termwidth(table, GP_TEXT_COLUMNS - strlen(INDENT));
	fill_table(table, block);
	if (!scols_print_table_to_string(table, &text)) {
		lines = g_strsplit(text, "\n", -1);
		for (char **line = lines; *line; line++)
			fprintf(out, INDENT "%s\n", g_strchomp(*line));
	}
	free(text);
	scols_unref_table(table);
}

static void print_block(const json_t *block, FILE *out)
{
	if (json_object_get(block, "rows"))
		print_table(block, out);
	else if (string_of(block, "text"))
		gp_text_wrap(out, string_of(block, "prefix"), string_of(block, "text"),
			     GP_TEXT_COLUMNS);
	else
		fputc('\n', out);
}

void gp_doc_print(const struct gp_doc *doc, FILE *out)
{
	json_t *section, *block;
	bool first = true;
	size_t i, j;

	json_array_foreach(doc->sections, i, section) {
		const json_t *blocks = json_object_get(section, "blocks");
		const char *title = string_of(section, "title");

		if (!title && !json_array_size(blocks))
			continue;
		if (!first)
			fputc('\n', out);
		first = false;
		if (title)
			gp_text_wrap(out, "", title, GP_TEXT_COLUMNS);
		json_array_foreach(blocks, j, block)
			print_block(block, out);
	}
}
