/* SPDX-License-Identifier: GPL-2.0 */
/* Judges a stream's frames in order: whether each is late, its cause, and what bounds it. */
#ifndef GP_ANALYSIS_JUDGE_H
#define GP_ANALYSIS_JUDGE_H

#include "analysis/report.h"

/* The load from which the GPU is the bound, where a path cannot show more. */
#define GP_GPU_BOUND_PCT 85
/* A frame this close to a whole number of refresh periods ended at a refresh. */
#define GP_ON_REFRESH_WITHIN 0.25

/* One engine's part in one frame. */
struct gp_frame_column {
	int64_t own_ns; /* running the frame's jobs */
	int64_t all_ns; /* busy between its marks, for any process */
	bool used;
};

struct gp_judge *gp_judge_new(const struct gp_report *report, struct gp_stream_report *stream);

/* Fills in the frame from load_pct on. Earlier frames' jobs ended by @earlier_end_ns. */
void gp_judge_frame(struct gp_judge *judge, const struct gp_frame_column *columns,
		    int64_t earlier_end_ns, struct gp_frame *frame);

/* Gives the stream its mean path, and its verdict but for the words. Frees @judge. */
void gp_judge_finish(struct gp_judge *judge);

/* How many refreshes the frame lasted, or 0 if a display did not pace it. */
static inline unsigned int gp_frame_refreshes(const struct gp_stream_report *stream,
					      const struct gp_frame *frame)
{
	double periods = stream->period_ns ? (frame->end_ns - frame->start_ns) / stream->period_ns :
					     0;

	if (fabs(periods - round(periods)) > GP_ON_REFRESH_WITHIN ||
	    (stream->variable_refresh && periods > 1.5))
		return 0;
	return MIN(round(periods), UINT16_MAX);
}

#endif
