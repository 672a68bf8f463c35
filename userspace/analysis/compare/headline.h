/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The figures that --check tests and --compare shows, by name. They are read from a report's JSON,
 * so that a saved report serves as well as its recording.
 */
#ifndef GP_ANALYSIS_HEADLINE_H
#define GP_ANALYSIS_HEADLINE_H

#include "analysis/compare/change.h"
#include "util/json.h"

/* One run of the program. Elsewhere in the source, a run is a job's time on an engine. */
struct gp_trial {
	char *name; /* of its file */
	json_t *report;
	const json_t *stream; /* the one whose frames count, or NULL */
};

struct gp_figure {
	char *name;
	char *alias; /* another name for it, or NULL */
	bool brief; /* among the few that a comparison for people shows */
	bool count; /* a whole number */
	struct gp_tally tallies[GP_SIDES];
	double means[GP_SIDES]; /* NAN unless every trial of that side has the figure */
	struct gp_change change;
};

/* Takes @report over, and chooses its main stream. */
struct gp_trial *gp_trial_new(const char *name, json_t *report);
void gp_trial_free(void *trial);

/* The verdict on the trial's stream, or on its engines if it has none. */
const json_t *gp_trial_verdict(const struct gp_trial *trial);

/* An array of struct gp_figure, from two arrays of trials. That of GP_BEFORE may be empty. */
GPtrArray *gp_headline(GPtrArray *const sides[GP_SIDES]);

const struct gp_figure *gp_headline_find(const GPtrArray *figures, const char *name);

#endif
