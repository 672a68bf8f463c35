/* SPDX-License-Identifier: GPL-2.0 */
/* The mean, percentiles and maximum of some durations. */
#ifndef GP_ANALYSIS_STATS_H
#define GP_ANALYSIS_STATS_H

#include <math.h>

#include "analysis/report.h"

/* Floats halve the memory, and cost a percentile at most one part in 16 million. */
struct gp_durations {
	float *values_ns; /* room for all, or NULL to go without percentiles */
	size_t count;
	double sum_ns;
	double max_ns;
};

static inline void gp_durations_add(struct gp_durations *samples, double ns)
{
	if (isnan(ns))
		return;
	if (samples->values_ns)
		samples->values_ns[samples->count] = ns;
	samples->count++;
	samples->sum_ns += ns;
	samples->max_ns = MAX(samples->max_ns, ns);
}

/* The value that would be at @rank, from 0, if @values were sorted. Reorders them. */
float gp_select_rank(float *values, size_t count, size_t rank);

/* Percentiles are by nearest rank. Frees the values. */
struct gp_stats gp_durations_finish(struct gp_durations *samples);

#endif
