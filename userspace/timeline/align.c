// SPDX-License-Identifier: GPL-2.0
/*
 * Moves runs from the clock that their events name to the trace's.
 *
 * Placing each run by its own event would make neighbours overlap by the events'
 * jitter. So the smallest offset between the clocks in each second is an anchor,
 * and one map that never goes backwards moves all runs. Unless the clocks drift
 * apart, it is a single offset, which keeps every duration exact.
 */

#include "timeline/sort.h"
#include "timeline/state.h"

#define ANCHOR_NS 1000000000
/* Anchors this close together show jitter, not drift. */
#define JITTER_NS 200000
/* NTP slews a clock by at most one part in this many. */
#define SLEW_PARTS 2000
/* An offset that changes by more than this shows a suspend, or traces that were joined. */
#define JUMP_NS 2000000000LL

struct anchor {
	int64_t own_ns;
	int64_t offset_ns;
};

static void lower_to(struct anchor *anchor, const struct anchor *neighbour)
{
	int64_t slew_ns = ABS(anchor->own_ns - neighbour->own_ns) / SLEW_PARTS;

	anchor->offset_ns = MIN(anchor->offset_ns, neighbour->offset_ns + slew_ns);
}

/* A second whose events were all late would else bend the map. */
static void smooth(GArray *array)
{
	struct anchor *anchors = (void *)array->data;
	int64_t least_ns = INT64_MAX, most_ns = INT64_MIN;

	for (uint32_t i = 1; i < array->len; i++)
		lower_to(&anchors[i], &anchors[i - 1]);
	for (uint32_t i = array->len - 1; i > 0; i--)
		lower_to(&anchors[i - 1], &anchors[i]);
	for (uint32_t i = 0; i < array->len; i++) {
		least_ns = MIN(least_ns, anchors[i].offset_ns);
		most_ns = MAX(most_ns, anchors[i].offset_ns);
	}
	if (most_ns - least_ns <= JITTER_NS) {
		anchors[0].offset_ns = least_ns;
		g_array_set_size(array, 1);
	}
}

static inline int64_t place(GArray *array, int64_t own_ns)
{
	const struct anchor *anchors = (void *)array->data;
	size_t next = array->len > 1 ? gp_first_from(array, own_ns) : 0;
	const struct anchor *left = &anchors[next ? next - 1 : 0];

	if (!next || next == array->len)
		return own_ns + left->offset_ns;
	return own_ns + left->offset_ns +
	       (int64_t)((double)(left[1].offset_ns - left->offset_ns) * (own_ns - left->own_ns) /
			 (left[1].own_ns - left->own_ns));
}

void gp_finish_alignment(struct gp_builder *builder, enum gp_witness witness)
{
	struct gp_alignment *alignment = &builder->alignments[witness];
	GArray *anchors = alignment->anchors, *runs = builder->timeline->runs;

	if (!anchors || !anchors->len)
		return;
	smooth(anchors);
	for (; alignment->moved < runs->len; alignment->moved++) {
		struct gp_run *run = &g_array_index(runs, struct gp_run, alignment->moved);
		struct gp_job *job = &g_array_index(builder->timeline->jobs, struct gp_job,
						    run->job);

		gp_read_ahead(run);
		if (builder->engines[run->engine].witness != witness)
			continue;
		if (!(job->flags & GP_JOB_ALIGNED))
			job->queued_ns = place(anchors, job->queued_ns);
		job->flags |= GP_JOB_ALIGNED;
		run->start_ns = place(anchors, run->start_ns);
		run->end_ns = place(anchors, run->end_ns);
	}
	g_array_set_size(anchors, 0);
}

void gp_build_align(struct gp_builder *builder, enum gp_witness witness, int64_t own_ns,
		    int64_t trace_ns)
{
	struct gp_alignment *alignment = &builder->alignments[witness];
	struct anchor anchor = { own_ns, trace_ns - own_ns }, *last;

	if (!alignment->anchors)
		alignment->anchors = g_array_new(FALSE, FALSE, sizeof(anchor));
	if (alignment->anchors->len) {
		last = &g_array_index(alignment->anchors, struct anchor,
				      alignment->anchors->len - 1);
		if (ABS(anchor.offset_ns - last->offset_ns) > JUMP_NS) {
			gp_finish_alignment(builder, witness);
		} else if (own_ns - alignment->second_from_ns < ANCHOR_NS) {
			last->offset_ns = MIN(last->offset_ns, anchor.offset_ns);
			return;
		}
	}
	alignment->second_from_ns = own_ns;
	g_array_append_val(alignment->anchors, anchor);
}
