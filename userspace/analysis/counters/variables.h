/* SPDX-License-Identifier: GPL-2.0 */
/* What the names in an expression stand for in one report, and their values over any times. */
#ifndef GP_ANALYSIS_VARIABLES_H
#define GP_ANALYSIS_VARIABLES_H

#include "analysis/report.h"
#include "catalogue/dictionary.h"
#include "analysis/counters/samples.h"

enum gp_term_kind {
	GP_TERM_CONSTANT,
	GP_TERM_SECONDS,
	GP_TERM_FRAMES,
	GP_TERM_BUSY_NS,
	GP_TERM_JOBS,
	GP_TERM_CYCLES,
	GP_TERM_AMBIGUOUS, /* engines of several devices have this name */
	GP_TERM_COUNTER,
	GP_TERM_EXPRESSION,
};

/* A variable, or an expression over others. */
struct gp_term {
	enum gp_term_kind kind;
	double constant;
	unsigned int engine;
	const struct gp_entry *entry; /* NULL unless the catalogue defines it */
	struct gp_expression *expression;
	GPtrArray *operands; /* a term for each of the expression's variables */

	/* Of it or of anything in it: */
	bool unrecorded;
	bool needs_frames;
	bool needs_resolution;
	bool estimated; /* known once it has been evaluated */

	double *values; /* during an evaluation */
};

struct gp_variables {
	struct gp_report *report;
	const struct gp_counter_options *options;
	struct gp_samples *samples; /* NULL if there are none to use */
	struct gp_dictionary *dictionary; /* NULL if nothing needs one */
	struct gp_catalogue *shipped; /* if the options had loaded none */
	int counted_device; /* the one that the samples are of, or GP_NONE */
	bool idle_before, idle_after; /* the GPU, around the window */
	GHashTable *builtins;
	GHashTable *by_entry;
	GPtrArray *terms;
	GStringChunk *strings;
};

/* Takes @samples and @dictionary. */
struct gp_variables *gp_variables_new(struct gp_report *report,
				      const struct gp_counter_options *options,
				      struct gp_samples *samples, struct gp_dictionary *dictionary);
void gp_variables_free(struct gp_variables *variables);

/* Takes @text, which may be NULL, and returns a copy that lasts as long as @variables. */
const char *gp_variables_keep(struct gp_variables *variables, char *text);

struct gp_term *gp_term_of_text(struct gp_variables *variables, const char *text, GError **error);
struct gp_term *gp_term_of_entry(struct gp_variables *variables, const struct gp_entry *entry,
				 GError **error);
struct gp_term *gp_term_of_engine(struct gp_variables *variables, unsigned int engine,
				  enum gp_term_kind kind);

/* The recorded counter, or expression of counters, that gives an engine's cycles. Or NULL. */
struct gp_term *gp_term_counting(struct gp_variables *variables, const char *engine);

/* Add the names of the counters in @term that were not recorded. */
void gp_term_list_unrecorded(const struct gp_term *term, GPtrArray *names);

/* Its value from each of @count + 1 rising times to the next. g_free() it. */
double *gp_term_values(struct gp_variables *variables, struct gp_term *term,
		       const int64_t *edges_ns, size_t count);

/* Over the window; or over the frames in it, if @term counts them. */
double gp_term_total(struct gp_variables *variables, struct gp_term *term);

/* Over the main stream's frames, divided by their number. */
double gp_term_per_frame(struct gp_variables *variables, struct gp_term *term);

/* The steps of gp_measure_counters(). */
bool gp_measure_series(struct gp_report *report, GError **error);
bool gp_give_advice(struct gp_report *report, GError **error);
void gp_measure_headroom(struct gp_report *report);

#endif
