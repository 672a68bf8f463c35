/* SPDX-License-Identifier: GPL-2.0 */
/* Which frames are late, by the lengths of the frames around them. */
#ifndef GP_ANALYSIS_LATE_H
#define GP_ANALYSIS_LATE_H

#include "analysis/report.h"

/* What was last worked out of the frames around one. It starts as zeros. */
struct gp_neighbours {
	size_t until; /* the first frame that it does not stand for */
	double median_ns;
	double burst_ns; /* a frame shorter than this was presented together with the one before */
};

/* Sets the frame's usual_ns and late. Frames must come in order. */
void gp_find_lateness(const struct gp_stream_report *stream, struct gp_neighbours *neighbours,
		      struct gp_frame *frame);

static inline bool gp_is_burst(const struct gp_neighbours *neighbours, double length_ns)
{
	return length_ns < neighbours->burst_ns;
}

/* Whether the program stopped drawing for a while, and nothing is seen to have held it up. */
bool gp_is_pause(const struct gp_frame *frame, const struct gp_mark *mark);

#endif
