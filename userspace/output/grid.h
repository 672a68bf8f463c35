/* SPDX-License-Identifier: GPL-2.0 */
/* Tables and paragraphs that fit the text report's width, whatever names they hold. */
#ifndef GP_OUTPUT_GRID_H
#define GP_OUTPUT_GRID_H

#include <glib.h>
#include <stdio.h>

struct gp_grid;

/* @headings are separated by '|'. One that starts with '<' heads text; the others head numbers. */
struct gp_grid *gp_grid_new(const char *headings);

/* These fill the cells row by row. An empty cell, or a NAN, shows as "-". */
void gp_grid_text(struct gp_grid *grid, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gp_grid_number(struct gp_grid *grid, int decimals, double value);

/* Starts a row that is blank up to its last cell. */
void gp_grid_continue(struct gp_grid *grid);

/* Prints the rows, if there are any, and the columns that are not empty. Frees @grid. */
void gp_grid_print(struct gp_grid *grid, FILE *out);

/* A paragraph, whose later lines are indented as far as @prefix reaches. */
void gp_paragraph(FILE *out, const char *prefix, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
