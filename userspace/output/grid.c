// SPDX-License-Identifier: GPL-2.0
#include "output/grid.h"
#include "util/text.h"

struct gp_grid {
	json_t *columns, *rows;
	json_t *row; /* the last */
	bool *filled; /* by column */
	size_t cells;
};

struct gp_grid *gp_grid_new(const char *headings)
{
	g_auto(GStrv) names = g_strsplit(headings, "|", -1);
	struct gp_grid *grid = g_new0(struct gp_grid, 1);

	grid->columns = json_array();
	grid->rows = json_array();
	grid->filled = g_new0(bool, g_strv_length(names));
	for (char **name = names; *name; name++) {
		bool text = **name == '<';

		json_array_append_new(grid->columns,
				      json_pack("{so, sb}", "title", gp_json_text(*name + text),
						"text", text));
	}
	return grid;
}

static void add_cell(struct gp_grid *grid, const char *text)
{
	if (grid->cells++ % json_array_size(grid->columns) == 0) {
		grid->row = json_pack("{s[]}", "cells");
		json_array_append_new(grid->rows, grid->row);
	}
	json_array_append_new(json_object_get(grid->row, "cells"), json_string(text));
}

void gp_grid_text(struct gp_grid *grid, const char *format, ...)
{
	g_autofree char *text = NULL, *printable = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	printable = gp_text_printable(text);

	if (*printable)
		grid->filled[grid->cells % json_array_size(grid->columns)] = true;
	add_cell(grid, *printable ? printable : "-");
}

void gp_grid_figure(struct gp_grid *grid, int decimals, double value, bool estimated)
{
	if (isnan(value))
		gp_grid_text(grid, "%s", "");
	else if (fabs(value) >= 1e12)
		gp_grid_text(grid, "%s%.3g", gp_tilde(estimated), value);
	else
		gp_grid_text(grid, "%s%.*f", gp_tilde(estimated), decimals, value);
}

void gp_grid_number(struct gp_grid *grid, int decimals, double value)
{
	gp_grid_figure(grid, decimals, value, false);
}

void gp_grid_continue(struct gp_grid *grid)
{
	for (size_t i = 1; i < json_array_size(grid->columns); i++)
		add_cell(grid, "");
}

void gp_grid_about(struct gp_grid *grid, const char *topic, int64_t index)
{
	json_object_set_new(grid->row, topic, json_integer(index));
}

static void remove_column(struct gp_grid *grid, size_t column)
{
	json_t *row;
	size_t i;

	json_array_remove(grid->columns, column);
	json_array_foreach(grid->rows, i, row)
		json_array_remove(json_object_get(row, "cells"), column);
}

json_t *gp_grid_finish(struct gp_grid *grid)
{
	json_t *block = NULL;

	for (size_t column = json_array_size(grid->columns); column--;) {
		if (!grid->filled[column])
			remove_column(grid, column);
	}
	if (json_array_size(grid->columns))
		block = json_pack("{sO, sO}", "columns", grid->columns, "rows", grid->rows);
	json_decref(grid->columns);
	json_decref(grid->rows);
	g_free(grid->filled);
	g_free(grid);
	return block;
}
