// SPDX-License-Identifier: GPL-2.0
#include <libsmartcols.h>
#include <stdlib.h>

#include "output/grid.h"
#include "output/output.h"
#include "util/text.h"

#define INDENT "  "
#define SEPARATOR "  "

struct gp_grid {
	struct libscols_table *table;
	struct libscols_line *line;
	size_t cells;
};

struct gp_grid *gp_grid_new(const char *headings)
{
	g_auto(GStrv) names = g_strsplit(headings, "|", -1);
	struct gp_grid *grid = g_new0(struct gp_grid, 1);

	grid->table = scols_new_table();
	scols_table_enable_noencoding(grid->table, true);
	scols_table_set_column_separator(grid->table, SEPARATOR);
	scols_table_set_termforce(grid->table, SCOLS_TERMFORCE_ALWAYS);
	scols_table_set_termwidth(grid->table, GP_TEXT_COLUMNS - strlen(INDENT));
	for (char **name = names; *name; name++) {
		bool text = **name == '<';

		scols_table_new_column(grid->table, *name + text, 0,
				       SCOLS_FL_HIDDEN | (text ? SCOLS_FL_WRAP : SCOLS_FL_RIGHT));
	}
	return grid;
}

void gp_grid_text(struct gp_grid *grid, const char *format, ...)
{
	size_t index = grid->cells++ % scols_table_get_ncols(grid->table);
	struct libscols_column *column = scols_table_get_column(grid->table, index);
	g_autofree char *text = NULL, *printable = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	printable = gp_text_printable(text);

	if (!index)
		grid->line = scols_table_new_line(grid->table, NULL);
	scols_line_set_data(grid->line, index, *printable ? printable : "-");
	if (*printable)
		scols_column_set_flags(column, scols_column_get_flags(column) & ~SCOLS_FL_HIDDEN);
}

void gp_grid_number(struct gp_grid *grid, int decimals, double value)
{
	if (isnan(value))
		gp_grid_text(grid, "%s", "");
	else if (fabs(value) >= 1e12)
		gp_grid_text(grid, "%.3g", value);
	else
		gp_grid_text(grid, "%.*f", decimals, value);
}

void gp_grid_continue(struct gp_grid *grid)
{
	grid->line = scols_table_new_line(grid->table, NULL);
	grid->cells += scols_table_get_ncols(grid->table) - 1;
}

void gp_grid_print(struct gp_grid *grid, FILE *out)
{
	g_auto(GStrv) lines = NULL;
	char *text = NULL;

	if (grid->cells && !scols_print_table_to_string(grid->table, &text)) {
		lines = g_strsplit(text, "\n", -1);
		for (char **line = lines; *line; line++)
			fprintf(out, INDENT "%s\n", g_strchomp(*line));
	}
	free(text);
	scols_unref_table(grid->table);
	g_free(grid);
}

void gp_paragraph(FILE *out, const char *prefix, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	gp_text_wrap(out, prefix, text, GP_TEXT_COLUMNS);
}
