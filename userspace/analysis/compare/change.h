/* SPDX-License-Identifier: GPL-2.0 */
/* How much a figure changed between two sets of repeated runs, and how sure that is. */
#ifndef GP_ANALYSIS_CHANGE_H
#define GP_ANALYSIS_CHANGE_H

#include <stdbool.h>
#include <stddef.h>

enum gp_side {
	GP_BEFORE,
	GP_AFTER,
	GP_SIDES
};

/* The values of one figure over runs. All zero is empty. */
struct gp_tally {
	size_t count;
	double mean;
	double squares; /* the sum of the squared distances from the mean */
};

/**
 * struct gp_change - the change in a figure's mean
 * @pct: NAN if a mean is unknown, or changed from one that is not above 0
 * @low_pct: the start of its 95% interval; NAN if there is none, and may be infinite
 * @high_pct: the end of it
 * @tested: one side or both have several runs, so the noise is known
 * @clear: the means differ by more than that noise explains
 */
struct gp_change {
	double pct;
	double low_pct, high_pct;
	bool tested;
	bool clear;
};

void gp_tally_add(struct gp_tally *tally, double value);

struct gp_change gp_change_between(struct gp_tally before, struct gp_tally after);

#endif
