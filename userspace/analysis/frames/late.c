// SPDX-License-Identifier: GPL-2.0
#include "analysis/frames/late.h"
#include "analysis/steps.h"

#define NEIGHBOURS 15 /* on each side */
#define LATE_FACTOR 1.5
#define LATE_BY_NS 4e6
/* One median stands for this many frames, unless one of them comes near to being late. */
#define SHARED_BY 16
#define NEAR_FACTOR 1.25
/* Frame generation presents its frames in bursts. The short ones say nothing of the pace. */
#define BURST_NS 1e6
#define BURST_FACTOR 8
#define PAUSE_NS 1e9
#define PAUSE_FACTOR 20

static void look_around(const struct gp_stream_report *stream, size_t index,
			struct gp_neighbours *neighbours)
{
	size_t first = index - MIN(index, NEIGHBOURS), count = 0, shortest = 0;
	size_t end = MIN(index + NEIGHBOURS + 1, stream->marks - 1);
	int64_t sorted_ns[2 * NEIGHBOURS + 1] = {};
	size_t high, middle;

	for (size_t i = first; i < end; i++) {
		int64_t ns = stream->marks_ns[i + 1] - stream->marks_ns[i];
		size_t at = count++;

		for (; at && sorted_ns[at - 1] > ns; at--)
			sorted_ns[at] = sorted_ns[at - 1];
		sorted_ns[at] = ns;
	}
	high = count * 4 / 5;
	neighbours->burst_ns = MIN(BURST_NS, (double)sorted_ns[high] / BURST_FACTOR);
	while (gp_is_burst(neighbours, sorted_ns[shortest]))
		shortest++;
	middle = (shortest + count - 1) / 2;
	neighbours->median_ns = sorted_ns[middle];
	neighbours->until = index + SHARED_BY;
}

void gp_find_lateness(const struct gp_stream_report *stream, struct gp_neighbours *neighbours,
		      struct gp_frame *frame)
{
	double length_ns = frame->end_ns - frame->start_ns, usual_ns;
	double period_ns = stream->variable_refresh ? 0 : stream->period_ns;
	double least_ns = period_ns ? MIN(LATE_BY_NS, period_ns / 2) : LATE_BY_NS;
	double near_ns = MIN(NEAR_FACTOR * neighbours->median_ns,
			     period_ns ? neighbours->median_ns + period_ns / 2 : INFINITY);

	if (frame->index >= neighbours->until || length_ns > MAX(near_ns, least_ns))
		look_around(stream, frame->index, neighbours);
	frame->usual_ns = usual_ns = neighbours->median_ns;
	frame->late = length_ns > LATE_FACTOR * usual_ns && length_ns > usual_ns + LATE_BY_NS;
	if (period_ns && length_ns > usual_ns + 0.75 * period_ns)
		frame->late = true;
}

bool gp_is_pause(const struct gp_frame *frame, const struct gp_mark *mark)
{
	/* An idle app may be woken by each refresh, and still draw nothing. */
	if (frame->late && mark && mark->flags & GP_MARK_AFTER_IDLE)
		return frame->cause == GP_CAUSE_UNKNOWN || frame->cause == GP_CAUSE_SLEEP ||
		       frame->cause == GP_CAUSE_DISPLAY;
	return frame->late && !frame->open &&
	       frame->end_ns - frame->start_ns >= MAX(PAUSE_NS, PAUSE_FACTOR * frame->usual_ns) &&
	       (frame->cause == GP_CAUSE_UNKNOWN || frame->cause == GP_CAUSE_SLEEP);
}
