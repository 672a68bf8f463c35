/* SPDX-License-Identifier: GPL-2.0 */
/* The counter samples in a recording, as sums over any stretch of time. */
#ifndef GP_COUNTERS_SAMPLES_H
#define GP_COUNTERS_SAMPLES_H

#include "util/block.h"
#include "timeline/timeline.h"

struct gp_samples {
	const struct gp_counted_gpu *gpu;
	struct gp_selection selection;
	const char *recorded_as[GP_BLOCKS][GP_BLOCK_WORDS];

	bool by_job; /* Utgard */
	uint64_t count;
	int64_t start_ns, end_ns; /* if count is not 0 */

	GArray *spans;
	GArray *columns[GP_BLOCKS][GP_BLOCK_WORDS];
	GArray *jobs[GP_BLOCKS];
	GArray *covered;
};

/* NULL if the timeline says nothing of counters. */
struct gp_samples *gp_samples_new(const struct gp_timeline *timeline);
void gp_samples_free(struct gp_samples *samples);

/*
 * A counter's sum from @from_ns up to @to_ns, or NAN. A sample that straddles either is shared by
 * time. Sets *@estimated if the sum was scaled up for time, or for jobs, that were not counted.
 */
double gp_samples_sum(const struct gp_samples *samples, struct gp_location at, int64_t from_ns,
		      int64_t to_ns, bool *estimated);

double gp_samples_total(const struct gp_samples *samples, struct gp_location at);

/* The start, or the end, of the sample that straddles a time; that time if none does. */
int64_t gp_samples_round(const struct gp_samples *samples, int64_t time_ns, bool up);

#endif
