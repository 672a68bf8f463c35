/* SPDX-License-Identifier: GPL-2.0 */
/* What changed between two sets of runs. Documentation/comparing.md gives the method. */
#ifndef GP_ANALYSIS_COMPARISON_H
#define GP_ANALYSIS_COMPARISON_H

#include "analysis/compare/headline.h"

struct gp_comparison {
	GPtrArray *sides[GP_SIDES]; /* struct gp_trial; only GP_AFTER has one in a plain --check */
	const struct gp_trial
		*medians[GP_SIDES]; /* by the leading figure; NULL for an empty side */
	GPtrArray *figures; /* struct gp_figure */
	char *incomplete; /* why no check can pass, or NULL */
	char *summary; /* "FPS fell by 20.0%, from 50.00 to 40.00." */
	const char
		*grown_cause; /* the name of the cause that lengthened the frames most, or NULL */
	char *explanation; /* a sentence on the cause that grew or shrank most, or NULL */
	GPtrArray *notes; /* sentences */
};

/* Add the trials to its sides, and then call gp_compare(). */
struct gp_comparison *gp_comparison_new(void);
void gp_comparison_free(struct gp_comparison *comparison);

/* Fails if the trials have no program in common, unless @any_program will do. */
bool gp_compare(struct gp_comparison *comparison, bool any_program, GError **error);

#endif
