/* SPDX-License-Identifier: GPL-2.0 */
/* A table of a document, whose cells are text already. gp_doc_table() takes it over. */
#ifndef GP_OUTPUT_GRID_H
#define GP_OUTPUT_GRID_H

#include <stdbool.h>

#include "util/json.h"

struct gp_grid;

/* @headings are separated by '|'. One that starts with '<' heads text; the others head numbers. */
struct gp_grid *gp_grid_new(const char *headings);

/* These fill the cells row by row. An empty cell, or a NAN, shows as "-". */
void gp_grid_text(struct gp_grid *grid, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gp_grid_number(struct gp_grid *grid, int decimals, double value);

/* A number, with "~" before it if it is an estimate. */
void gp_grid_figure(struct gp_grid *grid, int decimals, double value, bool estimated);

/* Starts a row that is blank up to its last cell. */
void gp_grid_continue(struct gp_grid *grid);

/* As gp_doc_about(), for the row that is being filled. */
void gp_grid_about(struct gp_grid *grid, const char *topic, int64_t index);

/* The table without its empty columns, as a document's block; NULL if it has no row. Frees @grid. */
json_t *gp_grid_finish(struct gp_grid *grid);

/* What stands before a figure that is an estimate. */
static inline const char *gp_tilde(bool estimated)
{
	return estimated ? "~" : "";
}

#endif
