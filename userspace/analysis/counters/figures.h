/* SPDX-License-Identifier: GPL-2.0 */
/* The figures of counters, expressions, headroom and advice: a part of report.h. */
#ifndef GP_ANALYSIS_COUNTER_FIGURES_H
#define GP_ANALYSIS_COUNTER_FIGURES_H

#include <glib.h>
#include <stdint.h>

#include "catalogue/catalogue.h"

/* Bins times series. */
#define GP_MAX_BINNED_VALUES 4000000

struct gp_counter_options {
	char **expressions; /* [NAME=]EXPR */
	char **catalogues;
	int64_t bin_ns; /* 0 for a second */
	double target_khz; /* 0 if none */
	bool target_top; /* --target-mhz max */
	double target_fps; /* 0 if none */
	unsigned int width, height; /* 0 if unknown */
	struct gp_catalogue *catalogue; /* loaded by gp_counter_options_check() */
};

/* A counter or an expression. A value that cannot be known is NAN. */
struct gp_series {
	const char *name;
	const char *expr; /* NULL for a counter */
	const char *unit; /* this and the next two may be NULL */
	const char *note;
	const char *recorded_as;
	struct gp_location at; /* of a counter */
	bool estimated;
	bool amount; /* it adds up over time, as a count does, so a shorter bin holds less */
	double total; /* over the window */
	double recording_total; /* of a counter, in the window or not */
	double frame_mean;
	double *bins;
	double *frames; /* of the main stream; NULL for a counter */
};

/* An engine's figures, or those of the time in which any engine was active. */
struct gp_load {
	const char *name;
	const char *counter; /* that gave its cycles, or NULL if they are busy time x clock */
	bool estimated;
	double cycles;
	double active_share_pct;
	double target_load_pct;
	double frame_budget_pct;
	double min_khz;
};

struct gp_headroom {
	const char *dev;
	double target_khz;
	double ceiling_khz; /* the lowest, if throttled */
	double min_step_khz; /* the lowest of the device's steps that holds the frame rate */
	double top_khz;
	struct gp_load active;
	GArray *engines; /* struct gp_load */
};

enum gp_grade {
	GP_GRADE_UNKNOWN,
	GP_GRADE_GOOD,
	GP_GRADE_FAIR,
	GP_GRADE_BAD
};

struct gp_advice {
	const char *rule, *title, *unit, *expr;
	const char *threshold; /* in words */
	const char *message;
	enum gp_grade grade;
	double value;
	bool estimated;
	GPtrArray *missing; /* the names of counters to record */
};

/* A main group with the options above, which gp_counter_options_clear() frees. */
GOptionGroup *gp_counter_option_group(struct gp_counter_options *options);
void gp_counter_options_clear(struct gp_counter_options *options);
/* Finds what mistakes it can before a long recording is read. */
bool gp_counter_options_check(struct gp_counter_options *options, GError **error);
/* The expression in NAME=EXPR. *@name is NULL if there is none. */
const char *gp_split_expression(const char *text, char **name);

/* The highest load at the target clock: that of any activity, where that is known. */
double gp_headroom_load_pct(const struct gp_headroom *headroom);

/* "unknown", "good", "fair" or "bad" */
const char *gp_grade_name(enum gp_grade grade);

#endif
