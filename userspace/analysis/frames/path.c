// SPDX-License-Identifier: GPL-2.0
/* Starts the walk of a frame. walk.h has the model. */

#include "analysis/frames/walk.h"
#include "analysis/steps.h"

void gp_walk_frame(const struct gp_report *report, const struct gp_stream_report *stream,
		   const struct gp_frame *frame, GArray *path)
{
	const struct gp_mark *mark = gp_stream_mark(report, stream, frame->index + 1);
	struct gp_walk walk = {
		.report = report,
		.timeline = report->timeline,
		.stream = stream,
		.frame = frame,
		.thread = mark ? mark->thread : GP_NO_ROW,
		.own_runs = gp_group(&report->index->owner_runs, stream->drawer),
		.path = g_array_set_size(path, 0),
		.now_ns = frame->end_ns,
	};

	/* Where no known thread makes the marks, the one that queues the jobs stands for it. */
	if ((!mark || stream->tgid <= 0) && report->timeline->thread_states->len) {
		const struct gp_run *run = gp_last_ended(walk.timeline, walk.own_runs, walk.now_ns);

		if (run)
			walk.thread = run->thread;
	}
	if (frame->left_out)
		gp_walk_plain(&walk, frame->start_ns, GP_CAUSE_UNKNOWN, walk.thread);
	gp_walk_thread(&walk, frame->start_ns, walk.thread, (struct gp_chain){});
}

void gp_frame_path(const struct gp_report *report, const struct gp_stream_report *stream,
		   size_t index, GArray *path)
{
	struct gp_segment *segments;

	gp_walk_frame(report, stream, &stream->frames[index], path);
	segments = (void *)path->data;
	for (size_t i = 0; i < path->len / 2; i++) {
		struct gp_segment segment = segments[i];

		segments[i] = segments[path->len - 1 - i];
		segments[path->len - 1 - i] = segment;
	}
}
