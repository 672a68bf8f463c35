/* SPDX-License-Identifier: GPL-2.0 */
/* A condition on a headline figure, such as "fps>=60". */
#ifndef GP_ANALYSIS_CHECK_H
#define GP_ANALYSIS_CHECK_H

#include "analysis/compare/comparison.h"

struct gp_check {
	char *text; /* as typed */
	char *name;
	unsigned int passing; /* the outcomes of the comparison that pass */
	double limit;
	bool on_change; /* NAME.change_pct */
	const char *word; /* in "bound==gpu" and "cause!=io" */

	bool passed;
	double value;
	char *found; /* "fps is 57.3" */
};

/* NULL, with a usage error, if @text is no condition. */
struct gp_check *gp_check_new(const char *text, GError **error);
void gp_check_free(void *check);

/* Fails with a usage error if there is no such figure. One that is unknown does not pass. */
bool gp_check_run(struct gp_check *check, const struct gp_comparison *comparison, GError **error);

#endif
