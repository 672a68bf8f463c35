/* SPDX-License-Identifier: GPL-2.0 */
/* Which processes are programs and which compositors, and whose frames lead the report. */
#ifndef GP_ANALYSIS_PROGRAMS_H
#define GP_ANALYSIS_PROGRAMS_H

#include "analysis/report.h"

/* Sets the report's program and is_compositor. */
void gp_find_programs(struct gp_report *report, const struct gp_report_options *options);

/* The process with the most GPU time, a program before a compositor; NULL if none has any. */
const struct gp_process_report *gp_top_process(const struct gp_report *report);

#endif
