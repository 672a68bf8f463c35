/* SPDX-License-Identifier: GPL-2.0 */
/* The counter samples in a recording, as sums over any stretch of time. */
#ifndef GP_COUNTERS_SAMPLES_H
#define GP_COUNTERS_SAMPLES_H

#include "catalogue/block.h"
#include "timeline/timeline.h"

struct gp_samples {
	/* From the line on the GPU; the strings may be NULL. */
	char *dev, *name, *interface;
	uint32_t id;
	unsigned int cores, l2_slices, bus_bytes;
	struct gp_selection selection;
	char *recorded_as[GP_BLOCKS][GP_BLOCK_WORDS];

	bool described; /* else the samples cannot be used */
	bool by_job; /* Utgard */
	uint64_t count, dropped;
	int64_t start_ns, end_ns; /* if count is not 0 */

	GArray *spans;
	GArray *columns[GP_BLOCKS][GP_BLOCK_WORDS];
	GArray *jobs[GP_BLOCKS];
	GArray *covered;
};

/* NULL if @notes, which are struct gp_note, say nothing of counters. */
struct gp_samples *gp_samples_read(const GArray *notes);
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
