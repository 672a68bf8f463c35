// SPDX-License-Identifier: GPL-2.0
/* Starts a walk, and collects its segments. walk.h has the model. */

#include "analysis/frames/walk.h"
#include "analysis/steps.h"

/*
 * Many streams can wait behind the same crowd, so following all of it for each would take
 * quadratic time. After this many steps through others' rows, a frame samples that many more.
 */
#define EXACT_STEPS 128
#define MINOR_STEPS 8 /* for all but the first GP_FEW_STREAMS streams */

void gp_walk_add(struct gp_walk *walk, int64_t from_ns, struct gp_segment segment)
{
	GArray *path = walk->path;
	struct gp_segment *later = path->len ?
					   &g_array_index(path, struct gp_segment, path->len - 1) :
					   NULL;

	if (from_ns >= walk->now_ns)
		return;
	segment.start_ns = from_ns;
	segment.end_ns = walk->now_ns;
	walk->now_ns = from_ns;
	if (later && later->cause == segment.cause && later->thread == segment.thread &&
	    later->run == segment.run && later->culprit.name == segment.culprit.name)
		later->start_ns = from_ns;
	else
		g_array_append_val(path, segment);
}

void gp_walk_regions(struct gp_walk *walk, int64_t from_ns, enum gp_cause cause, uint32_t thread)
{
	const struct gp_path_index *index = walk->report->index;
	const struct gp_region *regions = (void *)walk->timeline->regions->data;
	struct gp_rows rows = gp_group(&index->regions, thread);

	while (walk->now_ns > from_ns) {
		size_t count = gp_rows_before(walk->timeline->regions, rows, walk->now_ns);
		struct gp_segment segment = { .cause = cause, .thread = thread, .engine = GP_NONE };
		uint32_t row = count ? rows.at[count - 1] : GP_NO_ROW;
		int64_t start_ns = from_ns;

		for (; row != GP_NO_ROW && regions[row].end_ns < walk->now_ns;
		     row = index->outer_region[row])
			start_ns = MAX(start_ns, regions[row].end_ns);
		if (row != GP_NO_ROW) {
			start_ns = MAX(start_ns, regions[row].start_ns);
			segment.culprit.name = g_array_index(walk->timeline->labels, char *,
							     regions[row].name);
		}
		gp_walk_add(walk, start_ns, segment);
	}
}

int64_t gp_walk_stride(struct gp_walk *walk, int64_t from_ns, int64_t start_ns)
{
	const struct gp_stream_report *first = (void *)walk->report->streams->data;
	unsigned int steps = walk->stream - first < GP_FEW_STREAMS ? EXACT_STEPS : MINOR_STEPS;
	int64_t grain_ns = (walk->frame->end_ns - walk->frame->start_ns) / steps + 1;

	if (++walk->foreign_steps > steps)
		start_ns = MIN(start_ns, walk->now_ns - grain_ns);
	return MAX(start_ns, from_ns);
}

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
