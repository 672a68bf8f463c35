/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_ANALYSIS_WALK_H
#define GP_ANALYSIS_WALK_H

#include "analysis/frames/index.h"

/**
 * DOC: The path of a frame
 *
 * Much happens during a frame, and only what the frame was waiting for can have made it long. A
 * walk finds that. It starts at the frame's closing mark and goes back in time along its thread.
 * Where the thread was blocked, the walk moves to whatever ended the wait: the thread that woke
 * it, the job whose fence signalled, or the display. It returns when it reaches the wait's start.
 *
 * Each step gives the time just before &gp_walk.now_ns one cause and moves that time back, so the
 * causes add up to the frame's length. Each function takes @from_ns, and never goes past it.
 *
 * walk_threads.c follows thread states, and walk_jobs.c the GPU's queues. walk_inferred.c covers
 * the time for which the recording has no thread states.
 */

/**
 * struct gp_walk - a walk in progress
 * @report: has the index
 * @timeline: the report's
 * @stream: the frame's
 * @frame: all but its path and what follows from that is filled in
 * @thread: the thread that made the closing mark, or GP_NO_ROW
 * @own_runs: those of the process that draws the stream
 * @path: struct gp_segment, the latest first
 * @now_ns: the path is known from here to the frame's end
 * @foreign_steps: those through other threads' and processes' rows
 */
struct gp_walk {
	const struct gp_report *report;
	const struct gp_timeline *timeline;
	const struct gp_stream_report *stream;
	const struct gp_frame *frame;
	uint32_t thread;
	struct gp_rows own_runs;
	GArray *path;
	int64_t now_ns;
	unsigned int foreign_steps;
};

/**
 * struct gp_chain - how the walk came to a thread
 * @depth: the threads that it passed through
 * @io: one of them waited uninterruptibly, as for storage
 * @woke: this thread woke the one before; else it queued a job that was waited for
 */
struct gp_chain {
	unsigned int depth;
	bool io, woke;
};

/* Fills @path with the segments of @frame, the latest first. */
void gp_walk_frame(const struct gp_report *report, const struct gp_stream_report *stream,
		   const struct gp_frame *frame, GArray *path);

/* Gives the time back to @from_ns, if any is left, to what @segment says. */
void gp_walk_add(struct gp_walk *walk, int64_t from_ns, struct gp_segment segment);

/* The same for a cause with no culprit. */
static inline void gp_walk_plain(struct gp_walk *walk, int64_t from_ns, enum gp_cause cause,
				 uint32_t thread)
{
	gp_walk_add(walk, from_ns,
		    (struct gp_segment){ .cause = cause, .thread = thread, .engine = GP_NONE });
}

/* The same for time of @thread itself, whose regions are the culprits. */
void gp_walk_regions(struct gp_walk *walk, int64_t from_ns, enum gp_cause cause, uint32_t thread);

/* Where a step through a foreign row that began at @start_ns stops. */
int64_t gp_walk_stride(struct gp_walk *walk, int64_t from_ns, int64_t start_ns);

/* These two walk all the way to @from_ns. */
void gp_walk_thread(struct gp_walk *walk, int64_t from_ns, uint32_t thread, struct gp_chain chain);
void gp_walk_inferred(struct gp_walk *walk, int64_t from_ns, uint32_t thread,
		      struct gp_chain chain);

/* The run, ending after @from_ns, whose fence woke @thread at @woken_ns; NULL if none ended then. */
const struct gp_run *gp_run_that_woke(const struct gp_walk *walk, int64_t from_ns, int64_t woken_ns,
				      uint32_t thread);

/* Walks @run and what it waited for. Returns the run at whose job's queueing it stopped. */
const struct gp_run *gp_walk_run(struct gp_walk *walk, int64_t from_ns, const struct gp_run *run);

/* The drawing process's last run, if its jobs were still at work at the refresh before @shown_ns. */
const struct gp_run *gp_run_that_missed(const struct gp_walk *walk, int64_t shown_ns,
					double period_ns);

/* The last wait of @thread that began before the walk's present time, or NULL. */
const struct gp_wait *gp_walk_last_wait(const struct gp_walk *walk, uint32_t thread);

/* Sets the stream's @follows and @job_gap_ns. */
void gp_test_following(const struct gp_report *report, struct gp_stream_report *stream);

#endif
