/* SPDX-License-Identifier: GPL-2.0 */
/* When each frame reached the screen, and which never did. */
#ifndef GP_ANALYSIS_SHOWN_H
#define GP_ANALYSIS_SHOWN_H

#include "analysis/stats.h"

struct gp_shown {
	const struct gp_report *report;
	struct gp_stream_report *stream;
	const struct gp_stream_report *flips; /* that show its frames, or NULL */
	size_t next_flip;
	int64_t taken_ns; /* when that flip took its picture, or 0 if that is not worked out yet */
	struct gp_durations latency;
	size_t known, unshown;
};

void gp_shown_start(struct gp_shown *shown, const struct gp_report *report,
		    struct gp_stream_report *stream);
/* Sets the frame's shown_ns. Frames must come in order. */
void gp_find_shown(struct gp_shown *shown, struct gp_frame *frame);
/* Gives the stream its display_latency and unshown_frames. */
void gp_shown_finish(struct gp_shown *shown);

#endif
