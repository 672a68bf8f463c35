// SPDX-License-Identifier: GPL-2.0
/*
 * A path starts in a thread that draws, and where that slept goes on in the thread that woke it.
 * One pass from the last state to the first finds how far back each thread is so needed.
 */

#include "import/events/prune.h"

#include "util/array.h"

enum fate {
	DROPPED,
	KEPT,
	ENDS_KEPT, /* it is not needed itself, but tells how the state before it ended */
};

struct thread {
	int64_t needed_from_ns;
	uint32_t later; /* its row that was last looked at, or GP_NO_ROW */
	uint8_t last_fate;
};

/* By thread. FrameTimeline's frames are given to RenderThread only once the trace has been read. */
static bool *find_drawers(const struct gp_timeline *timeline)
{
	bool *draws = g_new(bool, timeline->threads->len);

	for (uint32_t row = 0; row < timeline->threads->len; row++) {
		const struct gp_thread *thread = gp_thread_at(timeline, row);

		draws[row] = thread->draws || !g_strcmp0(thread->name, "RenderThread");
	}
	gp_array_for_each(const struct gp_job, job, timeline->jobs)
		if (job->thread < timeline->threads->len)
			draws[job->thread] = true;
	gp_array_for_each(const struct gp_mark, mark, timeline->marks)
		draws[mark->thread] = true;
	return draws;
}

/* For each state, its thread's one before, or GP_NO_ROW. */
static uint32_t *link_states(const GArray *table, struct thread *threads)
{
	const struct gp_thread_state *states = (void *)table->data;
	uint32_t *earlier = g_new(uint32_t, table->len);

	for (uint32_t row = 0; row < table->len; row++) {
		earlier[row] = threads[states[row].thread].later;
		threads[states[row].thread].later = row;
	}
	return earlier;
}

static void decide(const GArray *table, struct thread *threads, uint8_t *fates)
{
	g_autofree uint32_t *earlier = link_states(table, threads);
	const struct gp_thread_state *states = (void *)table->data;

	for (uint32_t row = table->len; row--;) {
		const struct gp_thread_state *state = &states[row];
		struct thread *thread = &threads[state->thread];
		uint32_t later = thread->later;
		int64_t from_ns;

		thread->later = row;
		if (later != row && thread->needed_from_ns >= states[later].time_ns)
			continue;
		fates[row] = KEPT;
		fates[later] = fates[later] ?: ENDS_KEPT;
		if (state->wakeup != GP_WAKEUP_THREAD || state->by == GP_NO_ROW ||
		    earlier[row] == GP_NO_ROW)
			continue;
		from_ns = MAX(states[earlier[row]].time_ns, state->time_ns - GP_PRUNE_HORIZON_NS);
		from_ns = MAX(from_ns, thread->needed_from_ns);
		threads[state->by].needed_from_ns = MIN(threads[state->by].needed_from_ns, from_ns);
	}
}

void gp_prune_states(struct gp_timeline *timeline, int64_t now_ns)
{
	g_autofree struct thread *threads = g_new(struct thread, timeline->threads->len);
	g_autofree bool *draws = find_drawers(timeline);
	GArray *table = timeline->thread_states;
	g_autofree uint8_t *fates = g_malloc0(table->len);
	struct gp_thread_state *states = (void *)table->data;
	uint32_t count = 0;

	/* The module's own states come out of order, and are only of threads that draw. */
	gp_array_for_each(const struct gp_thread_state, state, table)
		if (state->cpu == GP_NO_CPU)
			return;
	for (uint32_t row = 0; row < timeline->threads->len; row++)
		threads[row] = (struct thread){ draws[row] ? INT64_MIN :
							     now_ns - GP_PRUNE_HORIZON_NS,
						GP_NO_ROW };
	decide(table, threads, fates);
	for (uint32_t row = 0; row < table->len; row++) {
		struct gp_thread_state state = states[row];
		uint8_t *last_fate = &threads[state.thread].last_fate;

		/* What the thread did from the first state that goes is no longer known. */
		if (!fates[row])
			state = (struct gp_thread_state){ state.time_ns, state.thread, GP_NO_ROW,
							  state.cpu };
		if (fates[row] || *last_fate)
			states[count++] = state;
		*last_fate = fates[row];
	}
	g_array_set_size(table, count);
}

void gp_prune_regions(struct gp_timeline *timeline, int64_t now_ns)
{
	g_autofree bool *process_draws = g_new0(bool, timeline->processes->len);
	g_autofree bool *draws = find_drawers(timeline);
	struct gp_region *kept = (void *)timeline->regions->data;

	for (uint32_t row = 0; row < timeline->threads->len; row++)
		process_draws[gp_thread_at(timeline, row)->process] |= draws[row];
	gp_array_for_each(const struct gp_region, region, timeline->regions)
		if (region->end_ns == GP_NO_TIME ||
		    region->end_ns >= now_ns - GP_PRUNE_HORIZON_NS ||
		    process_draws[gp_thread_at(timeline, region->thread)->process])
			*kept++ = *region;
	g_array_set_size(timeline->regions, kept - (struct gp_region *)timeline->regions->data);
}
