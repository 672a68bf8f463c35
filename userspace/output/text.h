/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the text report. */
#ifndef GP_OUTPUT_TEXT_H
#define GP_OUTPUT_TEXT_H

#include <inttypes.h>

#include "output/output.h"
#include "util/array.h"

void gp_text_answer(struct gp_doc *doc, const struct gp_report *report);
void gp_text_device(struct gp_doc *doc, const struct gp_report *report, unsigned int device);
void gp_text_streams(struct gp_doc *doc, const struct gp_report *report);

void gp_text_counters(struct gp_doc *doc, const struct gp_report *report);

/* Whether the GPU times of @stream's frames are estimates. */
bool gp_stream_jobs_estimated(const struct gp_report *report,
			      const struct gp_stream_report *stream);

/* "swap of glmark2 (412)" */
char *gp_stream_title(const struct gp_stream_report *stream);

#endif
