/* SPDX-License-Identifier: GPL-2.0 */
/* Sums up the counters that came with names and units of their own. */
#ifndef GP_ANALYSIS_GAUGES_H
#define GP_ANALYSIS_GAUGES_H

#include "timeline/timeline.h"

struct gp_gauge_report {
	const char *name, *unit; /* the timeline's */
	uint64_t samples;
	double mean, min, max;
};

/* An array of struct gp_gauge_report, for the gauges that have samples in that time. */
GArray *gp_sum_gauges(const struct gp_timeline *timeline, int64_t from_ns, int64_t to_ns);

#endif
