// SPDX-License-Identifier: GPL-2.0
/* The part of a path on the GPU: a job's runs, and the jobs that it stood behind or depended on. */

#include "analysis/frames/walk.h"
#include "analysis/steps.h"

/* From one job's end to the start of the next that was waiting for it. */
#define HAND_OVER_NS 300000
/* A job's end may be stamped this long after the wake-up that its fence caused. */
#define STAMP_NS 100000
/* From a job's end to its waiter's wake-up, which a kernel worker may have to pass on. */
#define SIGNAL_NS 2000000
#define MAX_DEPENDENCIES 64

static bool is_own(const struct gp_walk *walk, const struct gp_run *run)
{
	uint32_t owner = gp_thread_owner_index(walk->timeline, run->thread);

	return owner == walk->stream->drawer || owner == walk->stream->process;
}

static void add_run(struct gp_walk *walk, int64_t from_ns, const struct gp_run *run)
{
	const struct gp_process *process = gp_process_of(walk->timeline, run->thread);
	struct gp_segment segment = {
		.cause = GP_CAUSE_GPU,
		.culprit = { walk->report->engines[run->engine].label },
		.thread = GP_NO_ROW,
		.engine = run->engine,
		.run = run,
	};

	if (!is_own(walk, run)) {
		segment.cause = GP_CAUSE_GPU_OTHER;
		segment.culprit = (struct gp_culprit){ gp_process_name(process),
						       MAX(process->tgid, 0) };
	}
	gp_walk_add(walk, from_ns, segment);
}

/* Of the jobs that the recording says @run's job depended on, the last to end; or NULL. */
static const struct gp_run *last_dependency(const struct gp_walk *walk, const struct gp_run *run)
{
	const struct gp_dependency *rows = (void *)walk->timeline->dependencies->data;
	size_t count = walk->timeline->dependencies->len, low = 0, high = count;
	const struct gp_run *last = NULL;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (rows[middle].job < run->job)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t i = low; i < MIN(count, low + MAX_DEPENDENCIES) && rows[i].job == run->job;
	     i++) {
		uint32_t row = walk->report->index->last_run[rows[i].on];
		const struct gp_run *on;

		if (row == GP_NO_ROW)
			continue;
		on = &g_array_index(walk->timeline->runs, struct gp_run, row);
		if (on->start_ns < run->start_ns && on->end_ns <= run->start_ns + STAMP_NS &&
		    (!last || on->end_ns > last->end_ns))
			last = on;
	}
	return last;
}

/* The last of @runs that began before the walk's present time and ended by then, or just after. */
static const struct gp_run *run_before(const struct gp_walk *walk, struct gp_rows runs,
				       int64_t after_ns)
{
	size_t count = gp_runs_ended(walk->timeline, runs, walk->now_ns + after_ns);

	for (size_t i = count; i && count - i < 8; i--) {
		const struct gp_run *run = gp_run_in(walk->timeline, runs, i - 1);

		if (run->start_ns < walk->now_ns)
			return run;
	}
	return gp_last_ended(walk->timeline, runs, walk->now_ns - 1);
}

static bool just_ended(const struct gp_walk *walk, const struct gp_run *run)
{
	return run && run->end_ns >= walk->now_ns - HAND_OVER_NS;
}

/*
 * What kept @waiter from running just before the walk's present time. If its engine was idle, the
 * job that ended then on another is the one that it depended on. NULL if nothing ended then.
 */
static const struct gp_run *blocker(const struct gp_walk *walk, const struct gp_run *waiter)
{
	const struct gp_path_index *index = walk->report->index;
	struct gp_rows queue = gp_group(&index->engine_runs, waiter->engine);
	size_t ended = gp_runs_ended(walk->timeline, queue, walk->now_ns);
	const struct gp_run *run;

	if (ended < queue.count && walk->report->engines[waiter->engine].width <= 1 &&
	    gp_run_in(walk->timeline, queue, ended)->start_ns < walk->now_ns)
		return gp_run_in(walk->timeline, queue, ended);
	run = run_before(walk, queue, 0);
	if (!just_ended(walk, run))
		run = run_before(walk, walk->own_runs, STAMP_NS);
	if (!just_ended(walk, run))
		run = run_before(walk, gp_group(&index->runs, 0), 0);
	return just_ended(walk, run) ? run : NULL;
}

/* The engine stood idle for a reason that is not seen, since the end of its last run. */
static void walk_idle(struct gp_walk *walk, int64_t from_ns, const struct gp_run *waiter)
{
	const struct gp_run *last =
		gp_last_ended(walk->timeline,
			      gp_group(&walk->report->index->engine_runs, waiter->engine),
			      walk->now_ns - 1);
	const struct gp_run *own = gp_last_ended(walk->timeline, walk->own_runs, walk->now_ns - 1);
	int64_t start_ns = MAX(from_ns, MAX(last ? last->end_ns : 0, own ? own->end_ns : 0));

	if (walk->now_ns - start_ns <= HAND_OVER_NS)
		add_run(walk, start_ns, waiter);
	else
		gp_walk_plain(walk, start_ns, GP_CAUSE_UNKNOWN, GP_NO_ROW);
}

/* Walks the wait of @run's job. Returns the run that the path moves on to, or NULL. */
static const struct gp_run *walk_queue(struct gp_walk *walk, int64_t from_ns,
				       const struct gp_run *run)
{
	const struct gp_run *dependency = last_dependency(walk, run);
	/* A job whose queueing was not seen was waiting if it started as another ended. */
	bool queueing_seen = !(run->flags & GPUPROF_RUN_WAIT_UNKNOWN);

	if (queueing_seen)
		from_ns = MAX(from_ns, gp_queued_ns(walk->timeline, run));
	if (dependency && dependency->end_ns > from_ns)
		from_ns = dependency->end_ns;
	else
		dependency = NULL;

	while (walk->now_ns > from_ns) {
		const struct gp_run *ahead = blocker(walk, run);

		if (!queueing_seen && (!ahead || ahead->engine != run->engine))
			return NULL;
		if (ahead && ahead->end_ns > from_ns &&
		    (is_own(walk, ahead) || ahead->engine != run->engine))
			return ahead;
		if (!ahead)
			walk_idle(walk, from_ns, run);
		else if (ahead->end_ns <= from_ns)
			add_run(walk, from_ns, run);
		else
			add_run(walk, gp_walk_stride(walk, from_ns, ahead->start_ns), ahead);
	}
	return dependency;
}

const struct gp_run *gp_walk_run(struct gp_walk *walk, int64_t from_ns, const struct gp_run *run)
{
	for (;;) {
		const struct gp_run *earlier;
		int64_t start_ns = MAX(from_ns, run->start_ns);

		/* Many streams can share one drawer, whose runs are then as costly as another's. */
		if (!is_own(walk, run) || walk->report->streams->len > GP_FEW_STREAMS)
			start_ns = gp_walk_stride(walk, from_ns, start_ns);
		add_run(walk, start_ns, run);
		earlier = walk->now_ns > from_ns ? walk_queue(walk, from_ns, run) : NULL;
		if (!earlier)
			return run;
		run = earlier;
	}
}

/* Events name a fence differently from its job, so the job is found by when it ended. */
const struct gp_run *gp_run_that_woke(const struct gp_walk *walk, int64_t from_ns, int64_t woken_ns,
				      uint32_t thread)
{
	const struct gp_path_index *index = walk->report->index;
	const struct gp_rows choices[] = {
		gp_group(&index->owner_runs, gp_thread_owner_index(walk->timeline, thread)),
		walk->own_runs,
		gp_group(&index->runs, 0),
	};

	for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
		const struct gp_run *run = gp_last_ended(walk->timeline, choices[i], woken_ns);
		const struct gp_run *later = gp_last_ended(walk->timeline, choices[i],
							   woken_ns + STAMP_NS);

		if (!run || run->end_ns < woken_ns - STAMP_NS)
			run = later;
		if (run && run->end_ns > MAX(from_ns, woken_ns - SIGNAL_NS))
			return run;
	}
	return NULL;
}

const struct gp_run *gp_run_that_missed(const struct gp_walk *walk, int64_t shown_ns,
					double period_ns)
{
	/* A picture must be ready a little before the refresh that shows it. */
	int64_t missed_ns = shown_ns - period_ns, deadline_ns = missed_ns - period_ns / 16;
	size_t first = gp_runs_ended(walk->timeline, walk->own_runs, deadline_ns);
	size_t count = gp_runs_ended(walk->timeline, walk->own_runs, shown_ns);

	if (first == count || gp_queued_ns(walk->timeline, gp_run_in(walk->timeline, walk->own_runs,
								     first)) >= missed_ns)
		return NULL;
	return gp_run_in(walk->timeline, walk->own_runs, count - 1);
}
