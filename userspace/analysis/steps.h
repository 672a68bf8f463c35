/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of gp_report_new(), in order. Each passes over the runs a fixed number of times. */
#ifndef GP_ANALYSIS_STEPS_H
#define GP_ANALYSIS_STEPS_H

#include <math.h>
#include <string.h>

#include "analysis/report.h"
#include "util/array.h"

bool gp_find_window(struct gp_report *report, const struct gp_report_options *options,
		    GError **error);
void gp_read_clocks(struct gp_report *report);
void gp_sum_runs(struct gp_report *report);
void gp_sweep_devices(struct gp_report *report);
void gp_read_pmu(struct gp_report *report);
bool gp_find_streams(struct gp_report *report, const struct gp_report_options *options,
		     GError **error);
void gp_measure_pace(struct gp_report *report, const struct gp_report_options *options);
void gp_measure_frames(struct gp_report *report, const struct gp_report_options *options);
void gp_explain_slow_frames(struct gp_report *report);
void gp_give_verdicts(struct gp_report *report);
void gp_add_caveats(struct gp_report *report);

/* What the steps share. */

bool gp_mark_in_scope(const struct gp_report *report, const struct gp_mark *mark);

/* Adds a stretch in which @device was busy to its time at each clock. */
void gp_clock_add_busy(struct gp_device_report *device, int64_t from_ns, int64_t to_ns);

/* For arrays of struct gp_engine_share: the busiest first. */
int gp_compare_shares(const void *a, const void *b);

static inline const struct gp_task *gp_task_at(const struct gp_report *report, uint32_t task)
{
	return &g_array_index(report->timeline->tasks, struct gp_task, task);
}

static inline double gp_ratio(double part, double whole)
{
	return whole > 0 ? part / whole : NAN;
}

/* Whether @run is the first of a job whose wait is known. */
static inline bool gp_run_has_wait(const struct gp_run *run)
{
	return !(run->flags &
		 (GPUPROF_RUN_CONTINUED | GPUPROF_RUN_WAIT_UNKNOWN | GPUPROF_RUN_ACTIVITY));
}

#endif
