/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the text report. */
#ifndef GP_OUTPUT_TEXT_H
#define GP_OUTPUT_TEXT_H

#include <inttypes.h>

#include "output/grid.h"
#include "output/output.h"
#include "util/array.h"

void gp_text_device(FILE *out, const struct gp_report *report, unsigned int device);
void gp_text_streams(FILE *out, const struct gp_report *report);

void gp_text_counters(FILE *out, const struct gp_report *report);

/* "swap of glmark2 (412)" */
char *gp_stream_title(const struct gp_stream_report *stream);

/* Says how many of @total rows were left out, if any. */
static inline void gp_text_more(FILE *out, size_t total, size_t shown, const char *what)
{
	if (total > shown)
		fprintf(out, "  ... and %zu more %s, which --json lists\n", total - shown, what);
}

/* What stands before a figure that is an estimate. */
static inline const char *gp_tilde(bool estimated)
{
	return estimated ? "~" : "";
}

#endif
