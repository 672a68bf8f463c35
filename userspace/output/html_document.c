// SPDX-License-Identifier: GPL-2.0
#include "output/html_document.h"

#include "analysis/report.h"
#include "output/html_assets.h"
#include "util/text.h"

static const char *string_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static char *escape(const char *text)
{
	g_autofree char *printable = gp_text_printable(text);

	return g_markup_escape_text(printable, -1);
}

/* A document's text is printable already. */
static void append_text(GString *html, const char *before, const char *text, const char *after)
{
	g_autofree char *escaped = g_markup_escape_text(text, -1);

	g_string_append_printf(html, "%s%s%s", before, escaped, after);
}

/* Opens an element with what gp_doc_about() said of @item, for the style and the script. */
static void open_about(GString *html, const char *tag, const json_t *item)
{
	const json_t *cause = json_object_get(item, "cause");
	const json_t *process = json_object_get(item, "process");
	const json_t *stream = json_object_get(item, "stream");
	const json_t *frame = json_object_get(item, "frame");

	g_string_append_printf(html, "<%s", tag);
	if (cause)
		g_string_append_printf(html, " data-swatch style=\"--swatch: var(--cause-%s)\"",
				       gp_cause_name(json_integer_value(cause)));
	else if (process)
		g_string_append_printf(html, " data-swatch style=\"--swatch: var(--process-%d)\"",
				       (int)MIN(json_integer_value(process), GP_PROCESS_COLOURS));
	if (frame)
		g_string_append_printf(html, " data-stream=\"%lld\" data-frame=\"%lld\"",
				       json_integer_value(stream), json_integer_value(frame));
	g_string_append_c(html, '>');
}

static bool is_text(const json_t *columns, size_t index)
{
	return json_is_true(json_object_get(json_array_get(columns, index), "text"));
}

static void append_table(GString *html, const json_t *table)
{
	const json_t *columns = json_object_get(table, "columns");
	json_t *column, *row, *cell;
	size_t i, j;

	g_string_append(html, "<div class=\"scroll\"><table><thead><tr>");
	json_array_foreach(columns, i, column)
		append_text(html, is_text(columns, i) ? "<th class=\"text\">" : "<th>",
			    string_of(column, "title"), "</th>");
	g_string_append(html, "</tr></thead><tbody>\n");
	json_array_foreach(json_object_get(table, "rows"), i, row) {
		open_about(html, "tr", row);
		json_array_foreach(json_object_get(row, "cells"), j, cell)
			append_text(html, is_text(columns, j) ? "<td class=\"text\">" : "<td>",
				    json_string_value(cell), "</td>");
		g_string_append(html, "</tr>\n");
	}
	g_string_append(html, "</tbody></table></div>\n");
}

static void append_paragraph(GString *html, const json_t *paragraph)
{
	g_autofree char *label = g_strstrip(g_strdup(string_of(paragraph, "prefix")));

	open_about(html, strcmp(label, "-") ? "p" : "p class=\"bullet\"", paragraph);
	if (*label && strcmp(label, "-")) {
		append_text(html, "<b data-label=\"", label, "\">");
		append_text(html, "", label, "</b> ");
	}
	append_text(html, "<span>", string_of(paragraph, "text"), "</span></p>\n");
}

static void append_section(GString *html, const json_t *section)
{
	const json_t *blocks = json_object_get(section, "blocks");
	const char *title = string_of(section, "title");
	json_t *block;
	size_t i;

	if (!title && !json_array_size(blocks))
		return;
	append_text(html, "<section class=\"", string_of(section, "id"), "\">\n");
	if (title)
		append_text(html, "<h2>", title, "</h2>\n");
	json_array_foreach(blocks, i, block) {
		if (json_object_get(block, "rows"))
			append_table(html, block);
		else if (string_of(block, "text"))
			append_paragraph(html, block);
		else
			g_string_append(html, "<hr>\n");
	}
	g_string_append(html, "</section>\n");
}

/* A reader must not have to scroll to learn that the figures are in doubt. */
static void append_warnings(GString *html, const json_t *section)
{
	json_t *block;
	size_t i;

	json_array_foreach(json_object_get(section, "blocks"), i, block)
		if (json_object_get(block, "warning"))
			append_text(html, "<p class=\"warning\">", string_of(block, "text"),
				    "</p>\n");
}

void gp_html_fill(GString *html, const char *markup, const char *const *fillings)
{
	/* Only the template is searched, so no name can pass for a placeholder. */
	g_auto(GStrv) parts = g_regex_split_simple("@[A-Z]+@", markup, 0, 0);

	for (char **part = parts; *part; part++) {
		g_string_append(html, *part);
		if (*fillings)
			g_string_append(html, *fillings++);
	}
}

GString *gp_html_page(const struct gp_html_page *page)
{
	g_autoptr(GString) answer = g_string_new(NULL), rest = g_string_new(NULL);
	g_autofree char *heading = escape(page->heading ?: page->title);
	g_autofree char *title = escape(page->title);
	GString *html = g_string_new(NULL);
	json_t *section;
	size_t i;

	json_array_foreach(gp_doc_json(page->doc), i, section) {
		const char *id = string_of(section, "id");
		bool leads = !rest->len && (!strcmp(id, "answer") || !strcmp(id, "late"));

		append_section(leads ? answer : rest, section);
		append_warnings(answer, section);
	}
	gp_html_fill(html, gp_page_html,
		     (const char *[]){ title, gp_page_style, page->style ?: "",
				       page->heading ? title : "", heading, answer->str,
				       page->picture ?: "", rest->str, page->ending ?: "", NULL });
	return html;
}

void gp_write_html_document(FILE *out, const char *title, const struct gp_doc *doc)
{
	g_autoptr(GString) html = gp_html_page(&(struct gp_html_page){ title, .doc = doc });

	fputs(html->str, out);
}
