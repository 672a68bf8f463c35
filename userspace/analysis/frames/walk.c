// SPDX-License-Identifier: GPL-2.0
/* Collects the segments of a walk. walk.h has the model. */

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

const struct gp_wait *gp_walk_last_wait(const struct gp_walk *walk, uint32_t thread)
{
	struct gp_rows rows = gp_group(&walk->report->index->waits, thread);
	size_t count = gp_rows_before(walk->timeline->waits, rows, walk->now_ns);

	return count ? &g_array_index(walk->timeline->waits, struct gp_wait, rows.at[count - 1]) :
		       NULL;
}
