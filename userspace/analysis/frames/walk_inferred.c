// SPDX-License-Identifier: GPL-2.0
/*
 * The part of a path for which there are no thread states. A job is on it only if the frame's end
 * followed from the job's end: work that ran beside a busy CPU is not. The rest is unknown.
 */

#include "analysis/frames/judge.h"
#include "analysis/frames/walk.h"
#include "analysis/stats.h"
#include "analysis/steps.h"

/* The time between a chain's jobs and after its last, as a share of the frame. */
#define CLOSE 0.15
/* The same where the stream's frames do not usually wait for their jobs. */
#define TIGHT 0.03
#define SAMPLED_FRAMES 1024

/* How far a count of @yes against @no is from chance, in standard deviations. */
static double sign_test(size_t yes, size_t no)
{
	return yes + no ? ((double)yes - no) / sqrt(yes + no) : 0;
}

/*
 * One frame cannot tell a thread that waited for its job and then computed from one that computed
 * beside the job. Many can: if it waited, a job that ends 1 ms later ends its frame 1 ms later.
 */
void gp_test_following(const struct gp_report *report, struct gp_stream_report *stream)
{
	const struct gp_timeline *timeline = report->timeline;
	struct gp_rows runs = gp_group(&report->index->owner_runs, stream->drawer);
	size_t step = stream->marks / SAMPLED_FRAMES + 1, with = 0, apart = 0, more = 0, less = 0;
	struct gp_durations gaps = { g_new(float, MIN(stream->marks, SAMPLED_FRAMES + 1)) };
	int64_t last_gap_ns = -1, last_span_ns = 0;

	for (size_t i = 1; i < stream->marks && !stream->by_load; i += step) {
		const struct gp_run *run = gp_last_ended(timeline, runs, stream->marks_ns[i]);
		int64_t gap_ns, span_ns;

		if (!run || run->end_ns <= stream->marks_ns[i - 1])
			continue;
		gap_ns = stream->marks_ns[i] - run->end_ns;
		span_ns = stream->marks_ns[i] - gp_queued_ns(timeline, run);
		if (last_gap_ns >= 0) {
			int64_t gap_change = gap_ns - last_gap_ns, change = span_ns - last_span_ns;

			/* Text traces round to a microsecond. */
			with += llabs(gap_change) + 2000 < llabs(change);
			apart += llabs(gap_change) > llabs(change) + 2000;
			more += (double)gap_change * (change - gap_change) > 0;
			less += (double)gap_change * (change - gap_change) < 0;
		}
		gp_durations_add(&gaps, gap_ns);
		last_gap_ns = gap_ns;
		last_span_ns = span_ns;
	}
	stream->job_gap_ns = gp_durations_finish(&gaps).p50_ns;
	/* A scene that loads the CPU and the GPU alike makes the gap grow with the job. */
	if (sign_test(with, apart) >= 3 && sign_test(more, less) < 3)
		stream->follows = GP_FOLLOWS_JOBS;
	else if (sign_test(apart, with) >= 2)
		stream->follows = GP_FOLLOWS_NOT;
}

static double length_ns(const struct gp_walk *walk)
{
	return walk->frame->end_ns - walk->frame->start_ns;
}

/* Walks back through own jobs for as long as the time between them stays within @spare_ns. */
static void walk_chain(struct gp_walk *walk, int64_t from_ns, uint32_t thread, double spare_ns)
{
	while (walk->now_ns > from_ns) {
		const struct gp_run *run = gp_last_ended(walk->timeline, walk->own_runs,
							 walk->now_ns);
		int64_t before_ns = walk->now_ns;

		if (run && run->start_ns == walk->now_ns)
			run = gp_last_ended(walk->timeline, walk->own_runs, walk->now_ns - 1);
		if (!run || run->end_ns <= from_ns || walk->now_ns - run->end_ns > spare_ns)
			return;
		spare_ns -= walk->now_ns - run->end_ns;
		gp_walk_regions(walk, run->end_ns, GP_CAUSE_UNKNOWN, thread);
		gp_walk_run(walk, from_ns, run);
		if (walk->now_ns == before_ns)
			return;
	}
}

/* The GPU had no rest, so it sets the pace wherever in the frame the thread waits for it. */
static void walk_saturated(struct gp_walk *walk, int64_t from_ns, uint32_t thread)
{
	/* Jobs on other engines merely follow those of the one that has no rest. */
	struct gp_rows runs = walk->frame->saturated && walk->frame->engine != GP_NONE ?
				      gp_group(&walk->report->index->engine_runs,
					       walk->frame->engine) :
				      walk->own_runs;
	size_t ended = gp_runs_ended(walk->timeline, runs, walk->now_ns - 1);

	if (ended < runs.count) {
		const struct gp_run *run = gp_run_in(walk->timeline, runs, ended);

		if (run->start_ns < walk->now_ns)
			gp_walk_run(walk, from_ns, run);
	}
	walk_chain(walk, from_ns, thread, INFINITY);
}

/* The frame ended at a refresh. Returns false if it could have made an earlier one. */
static bool walk_to_refresh(struct gp_walk *walk, int64_t from_ns, uint32_t thread)
{
	const struct gp_mark *mark = gp_stream_mark(walk->report, walk->stream,
						    walk->frame->index + 1);
	const struct gp_run *run = gp_last_ended(walk->timeline, walk->own_runs, walk->now_ns);
	int64_t submitted_ns = mark ? mark->begin_ns : walk->now_ns;

	if (gp_frame_refreshes(walk->stream, walk->frame) > 1) {
		run = gp_run_that_missed(walk, walk->now_ns, walk->stream->period_ns);
		if (!run)
			return false;
		gp_walk_plain(walk, MAX(run->end_ns, from_ns), GP_CAUSE_DISPLAY, GP_NO_ROW);
		walk_chain(walk, from_ns, thread, CLOSE * walk->stream->period_ns);
		return true;
	}
	/* A rate that only even flips suggest may just as well be the GPU's. */
	if (run && !walk->stream->measured_period_ns &&
	    walk->now_ns - run->end_ns <= TIGHT * length_ns(walk))
		return false;
	if (run && run->end_ns > from_ns)
		submitted_ns = MIN(submitted_ns, gp_queued_ns(walk->timeline, run));
	gp_walk_plain(walk, MAX(submitted_ns, from_ns), GP_CAUSE_DISPLAY, GP_NO_ROW);
	return true;
}

static void walk_from_end(struct gp_walk *walk, int64_t from_ns, uint32_t thread)
{
	const struct gp_stream_report *stream = walk->stream;
	const struct gp_frame *frame = walk->frame;
	double spare_ns = (stream->follows == GP_FOLLOWS_NOT ? TIGHT : CLOSE) * length_ns(walk);

	if (frame->saturated || (stream->by_load && frame->load_pct >= GP_GPU_BOUND_PCT)) {
		walk_saturated(walk, from_ns, thread);
		return;
	}
	if (gp_frame_refreshes(stream, frame) && walk_to_refresh(walk, from_ns, thread))
		return;
	if (stream->by_load) {
		const struct gp_run *run = gp_last_ended(walk->timeline, walk->own_runs,
							 walk->now_ns);

		/* A job's end is the mark, so only a job that took most of the frame made it long. */
		if (run && run->end_ns - gp_queued_ns(walk->timeline, run) >=
				   (frame->late ? length_ns(walk) - frame->usual_ns :
						  (1 - CLOSE) * length_ns(walk)))
			walk_chain(walk, from_ns, thread, TIGHT * length_ns(walk));
		return;
	}
	if (stream->follows == GP_FOLLOWS_JOBS)
		spare_ns += 1.5 * stream->job_gap_ns;
	walk_chain(walk, from_ns, thread, spare_ns);

	/* Jobs that outlast a whole frame hold up even a thread that usually works beside them. */
	if (frame->late && walk->now_ns == frame->end_ns) {
		const struct gp_run *run = gp_last_ended(walk->timeline, walk->own_runs,
							 walk->now_ns);

		if (run && run->end_ns - gp_queued_ns(walk->timeline, run) > frame->usual_ns)
			walk_chain(walk, from_ns, thread, 1.25 * frame->usual_ns);
	}
}

void gp_walk_inferred(struct gp_walk *walk, int64_t from_ns, uint32_t thread, struct gp_chain chain)
{
	static const enum gp_cause of_wait[] = {
		[GP_WAIT_DISPLAY] = GP_CAUSE_DISPLAY,
		[GP_WAIT_TIMER] = GP_CAUSE_SLEEP,
		[GP_WAIT_IO] = GP_CAUSE_IO,
	};
	const struct gp_wait *wait = gp_walk_last_wait(walk, thread);

	if (!chain.depth && walk->now_ns == walk->frame->end_ns &&
	    !(wait && wait->end_ns > from_ns && wait->kind == GP_WAIT_FENCE))
		walk_from_end(walk, from_ns, thread);
	else if (!wait || wait->end_ns <= from_ns)
		walk_chain(walk, from_ns, thread, TIGHT * length_ns(walk));

	/* The calls that wait are evidence even without the scheduler's events. */
	while (walk->now_ns > from_ns && (wait = gp_walk_last_wait(walk, thread)) &&
	       wait->end_ns > from_ns) {
		int64_t start_ns = MAX(wait->start_ns, from_ns);
		const struct gp_run *run = NULL;

		gp_walk_regions(walk, wait->end_ns, GP_CAUSE_UNKNOWN, thread);
		if (wait->kind == GP_WAIT_FENCE)
			run = gp_run_that_woke(walk, start_ns, wait->end_ns, thread);
		if (run)
			gp_walk_run(walk, start_ns, run);
		gp_walk_plain(walk, start_ns, of_wait[wait->kind], thread);
	}
	gp_walk_regions(walk, from_ns, GP_CAUSE_UNKNOWN, thread);
}
