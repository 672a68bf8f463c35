/* SPDX-License-Identifier: GPL-2.0 */
/* Runs from the times that an Adreno takes itself, at the start and the end of each job. */
#ifndef GP_EVENT_ADRENO_TICKS_H
#define GP_EVENT_ADRENO_TICKS_H

#include "timeline/builder.h"

#define GP_ADRENO_RECENT_RUNS 64

/* All zero at first. Times in ns are on the GPU's clock. */
struct gp_adreno_clock {
	bool tied;
	int64_t offset_ns; /* to the trace's clock */
	int64_t least_ns; /* the least offset that an event has shown since @since_ns */
	int64_t since_ns;
	size_t count;
	struct gp_adreno_span {
		int64_t start_ns, end_ns;
	} recent[GP_ADRENO_RECENT_RUNS + 1]; /* the latest runs, in order and apart */
};

/* An event at @time_ns read @ticks: just before it if @fresh, and else at some time before. */
void gp_adreno_tie(struct gp_adreno_clock *clock, uint64_t ticks, int64_t time_ns, bool fresh);

/* Whether a job that the trace saw for @lifetime_ns can have run from tick @start to tick @end. */
bool gp_adreno_plausible(uint64_t start, uint64_t end, int64_t lifetime_ns);

/*
 * Adds the runs of @job, after @end has been tied. Returns its start on the trace's clock.
 * @job has the engine, the job's row and the flags for every run.
 */
int64_t gp_adreno_add_runs(struct gp_builder *builder, struct gp_adreno_clock *clock,
			   struct gp_run job, uint64_t start, uint64_t end);
/* The same for a job with no ticks, which ran at most from the start in @job to its end. */
void gp_adreno_add_estimate(struct gp_builder *builder, struct gp_adreno_clock *clock,
			    struct gp_run job);

#endif
