/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the page's timeline draws: the Lanes type of page/types.js. Its tables are flat arrays of
 * whole numbers, with times counted from the window's start and text as an index into one list.
 */
#ifndef GP_OUTPUT_HTML_DATA_H
#define GP_OUTPUT_HTML_DATA_H

#include "output/path.h"
#include "output/pictures.h"
#include "util/array.h"

/**
 * struct gp_html_data - the timeline's data, while it is gathered
 * @report: what it draws
 * @max_rows: about this many runs are kept, and other things in proportion
 * @json: the result
 * @names: its list of texts
 * @name_index: from a text to its place in @names, plus one
 * @runs: the struct gp_run that are not merged, in order
 */
struct gp_html_data {
	const struct gp_report *report;
	size_t max_rows;
	json_t *json, *names;
	GHashTable *name_index;
	GPtrArray *runs;
};

/* The parts. Frames need the runs. */
void gp_html_add_runs(struct gp_html_data *data);
void gp_html_add_frames(struct gp_html_data *data);
void gp_html_add_spans(struct gp_html_data *data);
void gp_html_add_levels(struct gp_html_data *data);

/* @text may be any bytes. The page gets it printable. */
json_t *gp_html_text(const char *text);
int64_t gp_html_name(struct gp_html_data *data, const char *text);

void gp_html_append(json_t *table, const int64_t *values, size_t count);

#define gp_html_row(table, ...)                                 \
	gp_html_append(table, (const int64_t[]){ __VA_ARGS__ }, \
		       sizeof((const int64_t[]){ __VA_ARGS__ }) / sizeof(int64_t))

#endif
