// SPDX-License-Identifier: GPL-2.0
/*
 * An event comes after the tick that it tells of, so the least offset between the two clocks is the
 * best. The GPU's counter drifts, and on some chips starts again after a power collapse.
 */

#include "import/events/adreno_ticks.h"

#define MAX_TICKS (1ULL << 54)
/* The offset may rise once in this time, to follow a drift of more than MIN_DRIFT_NS. */
#define DRIFT_WINDOW_NS 1000000000
#define MIN_DRIFT_NS 100000
/* An offset that rises by this much shows that the counter stopped or started again. */
#define FRESH_JUMP_NS 2000000
#define STALE_JUMP_NS 100000000
/* The events of a job may come this much closer together than its ticks. */
#define SLACK_NS 2000000

/* The counter runs at 19.2 MHz. */
static int64_t ns_of(uint64_t ticks)
{
	return ticks * 625 / 12;
}

void gp_adreno_tie(struct gp_adreno_clock *clock, uint64_t ticks, int64_t time_ns, bool fresh)
{
	int64_t own_ns, offset_ns;

	if (!ticks || ticks > MAX_TICKS)
		return;
	own_ns = ns_of(ticks);
	offset_ns = time_ns - own_ns;
	if (!clock->tied ||
	    offset_ns - clock->offset_ns > (fresh ? FRESH_JUMP_NS : STALE_JUMP_NS)) {
		/* The recent runs stay where they are unless the counter went back. */
		if (clock->count && clock->recent[clock->count - 1].end_ns > own_ns)
			clock->count = 0;
		clock->tied = true;
		clock->offset_ns = offset_ns;
		clock->least_ns = offset_ns;
		clock->since_ns = own_ns;
	}
	clock->offset_ns = MIN(clock->offset_ns, offset_ns);
	clock->least_ns = MIN(clock->least_ns, offset_ns);
	if (own_ns - clock->since_ns > DRIFT_WINDOW_NS) {
		if (clock->least_ns - clock->offset_ns > MIN_DRIFT_NS)
			clock->offset_ns = clock->least_ns;
		clock->least_ns = offset_ns;
		clock->since_ns = own_ns;
	}
}

bool gp_adreno_plausible(uint64_t start, uint64_t end, int64_t lifetime_ns)
{
	return end && start <= end && end <= MAX_TICKS &&
	       ns_of(end) - ns_of(start) - SLACK_NS <= lifetime_ns;
}

/* Puts @span in place of the recent ones from @first to before @end. */
static void remember(struct gp_adreno_clock *clock, size_t first, size_t end,
		     struct gp_adreno_span span)
{
	struct gp_adreno_span *recent = clock->recent;

	if (first < end) {
		span.start_ns = MIN(span.start_ns, recent[first].start_ns);
		span.end_ns = MAX(span.end_ns, recent[end - 1].end_ns);
	}
	memmove(&recent[first + 1], &recent[end], (clock->count - end) * sizeof(span));
	recent[first] = span;
	clock->count = clock->count + 1 + first - end;
	if (clock->count > GP_ADRENO_RECENT_RUNS)
		memmove(recent, &recent[1], --clock->count * sizeof(span));
}

static void add_run(struct gp_builder *builder, const struct gp_adreno_clock *clock,
		    struct gp_run run, int64_t start_ns, int64_t end_ns, unsigned int flags)
{
	run.start_ns = start_ns + clock->offset_ns;
	run.end_ns = end_ns + clock->offset_ns;
	run.flags |= flags;
	gp_build_run(builder, &run);
}

/* A job that preempts another lies within it and retires first, so each takes only what is free. */
static void add_runs(struct gp_builder *builder, struct gp_adreno_clock *clock, struct gp_run run,
		     struct gp_adreno_span span)
{
	int64_t from_ns = span.start_ns, to_ns = span.end_ns;
	size_t first = clock->count, end;

	while (first && clock->recent[first - 1].end_ns > span.start_ns)
		first--;
	for (end = first; end < clock->count && clock->recent[end].start_ns < span.end_ns; end++) {
		const struct gp_adreno_span *taken = &clock->recent[end];

		if (taken->end_ns >= span.end_ns) {
			to_ns = MAX(taken->start_ns, from_ns);
			continue;
		}
		if (taken->start_ns > from_ns) {
			add_run(builder, clock, run, from_ns, taken->start_ns,
				GPUPROF_RUN_PARTIAL | GPUPROF_RUN_PREEMPTED);
			run.flags |= GPUPROF_RUN_CONTINUED;
		}
		from_ns = taken->end_ns;
	}
	add_run(builder, clock, run, from_ns, to_ns, 0);
	if (span.start_ns < span.end_ns)
		remember(clock, first, end, span);
}

int64_t gp_adreno_add_runs(struct gp_builder *builder, struct gp_adreno_clock *clock,
			   struct gp_run job, uint64_t start, uint64_t end)
{
	add_runs(builder, clock, job, (struct gp_adreno_span){ ns_of(start), ns_of(end) });
	return ns_of(start) + clock->offset_ns;
}

void gp_adreno_add_estimate(struct gp_builder *builder, struct gp_adreno_clock *clock,
			    struct gp_run job)
{
	struct gp_adreno_span span = { job.start_ns - clock->offset_ns,
				       job.end_ns - clock->offset_ns };

	if (clock->count)
		span.start_ns = CLAMP(clock->recent[clock->count - 1].end_ns, span.start_ns,
				      span.end_ns);
	job.flags |= GPUPROF_RUN_ESTIMATE;
	add_runs(builder, clock, job, span);
}
