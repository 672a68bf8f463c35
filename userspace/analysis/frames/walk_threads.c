// SPDX-License-Identifier: GPL-2.0
/* The part of a path that thread states show: running, starved, or blocked until something. */

#include "analysis/frames/walk.h"
#include "analysis/steps.h"
#include "timeline/sort.h"

#define MAX_DEPTH 16
/* An idle CPU takes a moment to start a thread. A longer delay has a reason that is not seen. */
#define START_UP_NS 500000
/* A wake-up that does not say its reason has that of an event this close before it. */
#define SAME_INTERRUPT_NS 100000
/* A refresh is stamped with the start of scan-out, which may be a blanking after its interrupt. */
#define BLANKING_NS 700000

static struct gp_culprit task_of(const struct gp_timeline *timeline, uint32_t row)
{
	const struct gp_thread *thread = gp_thread_at(timeline, row);

	return (struct gp_culprit){ thread->name ?: gp_process_name(gp_process_of(timeline, row)),
				    MAX(thread->pid, 0) };
}

static void blame_task(struct gp_walk *walk, int64_t from_ns, enum gp_cause cause, uint32_t thread,
		       uint32_t culprit)
{
	gp_walk_add(walk, from_ns,
		    (struct gp_segment){ .cause = cause,
					 .culprit = task_of(walk->timeline, culprit),
					 .thread = thread,
					 .engine = GP_NONE });
}

static void walk_running(struct gp_walk *walk, int64_t from_ns, uint32_t thread)
{
	if (thread == walk->thread)
		gp_walk_regions(walk, from_ns, GP_CAUSE_CPU, thread);
	else
		blame_task(walk, from_ns, GP_CAUSE_THREAD, thread, thread);
}

static void walk_runnable(struct gp_walk *walk, int64_t from_ns, const struct gp_thread_state *row,
			  const struct gp_thread_state *next)
{
	if (next && next->state == GP_STATE_RUNNING && next->by != GP_NO_ROW)
		blame_task(walk, from_ns, GP_CAUSE_CPU_OTHER, row->thread, next->by);
	else if (next && next->time_ns - row->time_ns <= START_UP_NS)
		walk_running(walk, from_ns, row->thread);
	else
		gp_walk_plain(walk, from_ns, GP_CAUSE_UNKNOWN, row->thread);
}

/* A compositor times its work by the display, so its timers are the display's pace. */
static bool is_compositor(const struct gp_walk *walk, uint32_t thread)
{
	uint32_t process = gp_thread_at(walk->timeline, thread)->process;

	return walk->report->is_compositor[process] && process != walk->stream->process;
}

static void walk_timer(struct gp_walk *walk, int64_t from_ns, uint32_t thread,
		       struct gp_chain chain)
{
	if (chain.io)
		gp_walk_plain(walk, from_ns, GP_CAUSE_IO, thread);
	else if (is_compositor(walk, thread))
		gp_walk_plain(walk, from_ns, GP_CAUSE_DISPLAY, GP_NO_ROW);
	else if (thread == walk->thread)
		gp_walk_plain(walk, from_ns, GP_CAUSE_SLEEP, thread);
	else
		blame_task(walk, from_ns, GP_CAUSE_SLEEP, thread, thread);
}

/* Walks @run and what it waited for, and then on along the thread that queued that. */
static void walk_run_and_thread(struct gp_walk *walk, int64_t from_ns, const struct gp_run *run,
				struct gp_chain chain)
{
	run = gp_walk_run(walk, from_ns, run);
	gp_walk_thread(walk, from_ns, run->thread, (struct gp_chain){ chain.depth + 1 });
}

/*
 * A flip waits for the jobs that draw its picture, and then for a refresh. Those jobs are on the
 * path only if they made it miss one: otherwise, faster jobs would not have shortened the wait.
 */
static void walk_display(struct gp_walk *walk, int64_t from_ns, int64_t woken_ns,
			 struct gp_chain chain)
{
	double period_ns = walk->stream->measured_period_ns;
	const struct gp_run *run = NULL;

	if (!period_ns)
		run = gp_last_ended(walk->timeline, walk->own_runs, woken_ns);
	else if (woken_ns - period_ns > MAX(from_ns, walk->frame->start_ns + period_ns / 2) ||
		 walk->frame->end_ns - walk->frame->start_ns > 1.5 * period_ns)
		run = gp_run_that_missed(walk, woken_ns, period_ns);
	if (run && run->end_ns > from_ns) {
		gp_walk_plain(walk, run->end_ns, GP_CAUSE_DISPLAY, GP_NO_ROW);
		walk_run_and_thread(walk, from_ns, run, chain);
	}
	gp_walk_plain(walk, from_ns, GP_CAUSE_DISPLAY, GP_NO_ROW);
}

static bool refresh_near(const struct gp_timeline *timeline, int64_t time_ns)
{
	size_t at = gp_first_from(timeline->refreshes, time_ns - BLANKING_NS);

	return at < timeline->refreshes->len &&
	       g_array_index(timeline->refreshes, struct gp_refresh, at).time_ns <=
		       time_ns + BLANKING_NS;
}

/* What ended the sleep @row: by the call that it was in, by its waker, or by what came just then. */
static enum gp_wakeup reason_of(const struct gp_walk *walk, const struct gp_thread_state *row,
				const struct gp_thread_state *next)
{
	static const uint8_t of_wait[] = {
		[GP_WAIT_FENCE] = GP_WAKEUP_FENCE, [GP_WAIT_DISPLAY] = GP_WAKEUP_DISPLAY,
		[GP_WAIT_TIMER] = GP_WAKEUP_TIMER, [GP_WAIT_LOCK] = GP_WAKEUP_THREAD,
		[GP_WAIT_IO] = GP_WAKEUP_IO,
	};
	const struct gp_wait *wait = gp_walk_last_wait(walk, row->thread);
	enum gp_wakeup wakeup = next ? next->wakeup : GP_WAKEUP_UNKNOWN;
	const struct gp_run *run;

	if (row->state == GP_STATE_IO)
		return GP_WAKEUP_IO;
	if (row->cpu == GP_NO_CPU)
		return wakeup;
	if (wait && wait->end_ns >= walk->now_ns && wait->kind != GP_WAIT_LOCK)
		return of_wait[wait->kind];
	if (!next || (wakeup != GP_WAKEUP_UNKNOWN && wakeup != GP_WAKEUP_INTERRUPT))
		return wakeup;

	run = gp_last_ended(walk->timeline, walk->own_runs, next->time_ns + SAME_INTERRUPT_NS / 4);
	if (run && run->end_ns >= MAX(next->time_ns - SAME_INTERRUPT_NS, row->time_ns))
		return GP_WAKEUP_FENCE;
	if (wakeup == GP_WAKEUP_INTERRUPT && refresh_near(walk->timeline, next->time_ns))
		return GP_WAKEUP_DISPLAY;
	/* With no timer events, a sleep that an interrupt of neither of those ended is a timer's. */
	if (wakeup == GP_WAKEUP_INTERRUPT && row->state == GP_STATE_SLEEPING &&
	    row->thread == walk->thread && !walk->report->index->timers_seen &&
	    !walk->stream->blind)
		return GP_WAKEUP_TIMER;
	return wakeup;
}

/* If the thread is the program's own, it is at least known in which region it slept. */
static void walk_unexplained(struct gp_walk *walk, int64_t from_ns, uint32_t thread)
{
	if (gp_thread_at(walk->timeline, thread)->process == walk->stream->process)
		gp_walk_regions(walk, from_ns, GP_CAUSE_UNKNOWN, thread);
	else
		gp_walk_plain(walk, from_ns, GP_CAUSE_UNKNOWN, thread);
}

static void walk_blocked(struct gp_walk *walk, int64_t from_ns, const struct gp_thread_state *row,
			 const struct gp_thread_state *next, struct gp_chain chain)
{
	int64_t woken_ns = next ? next->time_ns : walk->now_ns;
	const struct gp_run *run;

	chain.io |= row->state == GP_STATE_BLOCKED;
	switch (reason_of(walk, row, next)) {
	case GP_WAKEUP_FENCE:
		run = gp_run_that_woke(walk, from_ns, woken_ns, row->thread);
		if (run)
			walk_run_and_thread(walk, from_ns, run, chain);
		gp_walk_plain(walk, from_ns, GP_CAUSE_UNKNOWN, row->thread);
		break;
	case GP_WAKEUP_DISPLAY:
		walk_display(walk, from_ns, woken_ns, chain);
		break;
	case GP_WAKEUP_TIMER:
		walk_timer(walk, from_ns, row->thread, chain);
		break;
	case GP_WAKEUP_IO:
		gp_walk_plain(walk, from_ns, GP_CAUSE_IO, row->thread);
		break;
	case GP_WAKEUP_THREAD:
		if (next && next->by != GP_NO_ROW) {
			gp_walk_thread(walk, from_ns, next->by,
				       (struct gp_chain){ chain.depth + 1, chain.io, true });
			break;
		}
		G_GNUC_FALLTHROUGH;
	default:
		if (chain.io)
			gp_walk_plain(walk, from_ns, GP_CAUSE_IO, row->thread);
		else
			walk_unexplained(walk, from_ns, row->thread);
	}
}

/* Of a waker with no states, it is known only that the frame waited for it. */
static void walk_unseen(struct gp_walk *walk, int64_t from_ns, uint32_t thread,
			struct gp_chain chain)
{
	if (!chain.woke)
		gp_walk_inferred(walk, from_ns, thread, chain);
	else if (chain.io)
		gp_walk_plain(walk, from_ns, GP_CAUSE_IO, thread);
	else
		blame_task(walk, from_ns, GP_CAUSE_UNKNOWN, thread, thread);
}

void gp_walk_thread(struct gp_walk *walk, int64_t from_ns, uint32_t thread, struct gp_chain chain)
{
	const struct gp_thread_state *states = (void *)walk->timeline->thread_states->data;
	struct gp_rows rows = gp_group(&walk->report->index->states, thread);
	size_t count = gp_rows_before(walk->timeline->thread_states, rows, walk->now_ns);

	if (chain.depth > MAX_DEPTH)
		gp_walk_plain(walk, from_ns, GP_CAUSE_UNKNOWN, thread);
	while (walk->now_ns > from_ns) {
		const struct gp_thread_state *row, *next;
		int64_t start_ns;

		if (count && states[rows.at[count - 1]].time_ns >= walk->now_ns)
			count--;
		if (count && states[rows.at[count - 1]].time_ns >= walk->now_ns)
			count = gp_rows_before(walk->timeline->thread_states, rows, walk->now_ns);
		row = count ? &states[rows.at[count - 1]] : NULL;
		next = count < rows.count ? &states[rows.at[count]] : NULL;
		start_ns = row ? MAX(row->time_ns, from_ns) : from_ns;
		if (chain.depth)
			start_ns = gp_walk_stride(walk, from_ns, start_ns);

		if (!row || row->state == GP_STATE_UNKNOWN)
			walk_unseen(walk, start_ns, thread, chain);
		else if (row->state == GP_STATE_RUNNING)
			walk_running(walk, start_ns, thread);
		else if (row->state == GP_STATE_RUNNABLE)
			walk_runnable(walk, start_ns, row, next);
		else
			walk_blocked(walk, start_ns, row, next, chain);
	}
}
