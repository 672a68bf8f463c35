/* SPDX-License-Identifier: GPL-2.0 */
/* The pictures of a report, which must have been made with keep_frames. */
#ifndef GP_OUTPUT_PICTURES_H
#define GP_OUTPUT_PICTURES_H

#include <stdio.h>

#include "output/output.h"

bool gp_write_html(FILE *out, const struct gp_report *report, GError **error);
bool gp_write_perfetto(FILE *out, const struct gp_report *report, GError **error);

/* Whether a picture shows @run. Unlike the figures, pictures show every process. */
static inline bool gp_run_drawn(const struct gp_report *report, const struct gp_run *run,
				int64_t *from_ns, int64_t *to_ns)
{
	gp_run_clip(report, run, from_ns, to_ns);
	return *from_ns <= *to_ns;
}

/* Whether a picture shows a region, a stall or a gap. */
static inline bool gp_span_drawn(const struct gp_report *report, int64_t start_ns, int64_t end_ns)
{
	return end_ns > report->start_ns && start_ns < report->end_ns;
}

#endif
