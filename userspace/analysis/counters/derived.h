/* SPDX-License-Identifier: GPL-2.0 */
/* What is worked out on top of a report: counters, expressions, headroom and advice. */
#ifndef GP_ANALYSIS_DERIVED_H
#define GP_ANALYSIS_DERIVED_H

#include "analysis/report.h"
#include "catalogue/catalogue.h"

/* Bins times series. */
#define GP_MAX_BINNED_VALUES 4000000

struct gp_derived_options {
	char **expressions; /* [NAME=]EXPR */
	char **catalogues;
	int64_t bin_ns; /* 0 for a second */
	double target_khz; /* 0 if none */
	bool target_top; /* --target-mhz max */
	double target_fps; /* 0 if none */
	unsigned int width, height; /* 0 if unknown */
	struct gp_catalogue *catalogue; /* loaded by gp_derived_options_check() */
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

struct gp_derived {
	int64_t start_ns, bin_ns;
	size_t bin_count; /* the last may be shorter */
	const int64_t *marks_ns; /* one more than there are frames */
	size_t frame_count;
	bool has_target;
	double target_fps; /* NAN if none */

	const char *gpu; /* NULL if the recording has no counters */
	const struct gp_samples *samples;

	GPtrArray *series; /* struct gp_series */
	GPtrArray *counters; /* struct gp_series */
	GArray *headroom; /* struct gp_headroom */
	GArray *advice; /* struct gp_advice */

	struct gp_variables *variables; /* owns what the strings above point into */
};

/* A main group with the options above, which gp_derived_options_clear() frees. */
GOptionGroup *gp_derived_option_group(struct gp_derived_options *options);
void gp_derived_options_clear(struct gp_derived_options *options);

/* Finds what mistakes it can before a long recording is read. */
bool gp_derived_options_check(struct gp_derived_options *options, GError **error);

/* Sets report->derived, which is freed with the report. @options must outlive it. */
bool gp_derive(struct gp_report *report, struct gp_derived_options *options, GError **error);
void gp_derived_free(struct gp_derived *derived);

/* The highest load at the target clock: that of any activity, where that is known. */
double gp_headroom_load_pct(const struct gp_headroom *headroom);

/* "unknown", "good", "fair" or "bad" */
const char *gp_grade_name(enum gp_grade grade);

/* The steps of gp_derive(): */
bool gp_derive_series(struct gp_derived *derived, GError **error);
void gp_derive_headroom(struct gp_derived *derived);
bool gp_derive_advice(struct gp_derived *derived, GError **error);

/* The expression in NAME=EXPR. *@name is NULL if there is none. */
const char *gp_split_expression(const char *text, char **name);

#endif
