/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_ANALYSIS_VERDICT_H
#define GP_ANALYSIS_VERDICT_H

#include "analysis/report.h"

/* One engine's part in one frame. */
struct gp_frame_column {
	int64_t own_ns; /* running the frame's jobs */
	int64_t all_ns; /* busy between its marks, for any process */
	bool used;
};

/* Sets the frame's load_pct, engine and bound. Earlier frames' jobs ended by @earlier_end_ns. */
void gp_judge_frame(const struct gp_report *report, const struct gp_stream_report *stream,
		    const struct gp_frame_column *columns, int64_t earlier_end_ns,
		    struct gp_frame *frame);

#endif
