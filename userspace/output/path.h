/* SPDX-License-Identifier: GPL-2.0 */
/* A frame's path as the page and the Perfetto trace draw it: steps, each in one place. */
#ifndef GP_OUTPUT_PATH_H
#define GP_OUTPUT_PATH_H

#include "analysis/report.h"

/* Fills @path with struct gp_segment, in order. Neighbours that differ only in their run are one. */
void gp_path_steps(const struct gp_report *report, const struct gp_stream_report *stream,
		   size_t index, GArray *path);

/* Where @step lies: an engine's label, a thread's title, "display" or "not seen". */
char *gp_step_place(const struct gp_report *report, const struct gp_segment *step);

/* "gpu-rival (189)", or "" if it has none. */
char *gp_step_culprit(const struct gp_segment *step);

/* "thread asset-loader (192)" */
char *gp_thread_title(const struct gp_timeline *timeline, uint32_t thread);

/* "gpu-rival (189)" */
char *gp_process_title(const struct gp_process *process);

/* The title of the process whose job it was. */
char *gp_stall_owner(const struct gp_timeline *timeline, const struct gp_stall *stall);

#endif
