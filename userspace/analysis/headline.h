/* SPDX-License-Identifier: GPL-2.0 */
/* The figures that --check tests and --compare shows, by name. */
#ifndef GP_ANALYSIS_HEADLINE_H
#define GP_ANALYSIS_HEADLINE_H

#include "analysis/report.h"

struct gp_figure {
	char *name;
	double value;
	bool brief; /* among the few that a comparison for people shows */
	bool count; /* a whole number */
	/* Only in a comparison: */
	double before;
	double change_pct;
};

/* An array of struct gp_figure. @before, the report to compare with, may be NULL. */
GArray *gp_headline(const struct gp_report *report, const struct gp_report *before);

struct gp_figure *gp_headline_find(const GArray *figures, const char *name);

#endif
