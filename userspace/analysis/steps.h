/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of gp_report_new(), in order. Each passes over the runs a fixed number of times. */
#ifndef GP_ANALYSIS_STEPS_H
#define GP_ANALYSIS_STEPS_H

#include <math.h>
#include <string.h>

#include "analysis/report.h"
#include "common/rings.h"
#include "util/array.h"

bool gp_find_window(struct gp_report *report, const struct gp_report_options *options,
		    GError **error);
void gp_read_clocks(struct gp_report *report);
void gp_sum_runs(struct gp_report *report);
void gp_sweep_devices(struct gp_report *report);
void gp_read_pmu(struct gp_report *report);
bool gp_find_streams(struct gp_report *report, const struct gp_report_options *options,
		     GError **error);
void gp_rank_streams(struct gp_report *report);
void gp_measure_pace(struct gp_report *report, const struct gp_report_options *options);
void gp_measure_frames(struct gp_report *report, const struct gp_report_options *options);
void gp_explain_slow_frames(struct gp_report *report);
void gp_give_verdicts(struct gp_report *report);
void gp_add_caveats(struct gp_report *report);
bool gp_measure_counters(struct gp_report *report, const struct gp_counter_options *options,
			 GError **error);
void gp_free_counters(struct gp_report *report);

/* What the steps share. */

bool gp_mark_in_scope(const struct gp_report *report, const struct gp_mark *mark);

/* Whether no gap touched frame @index. */
bool gp_frame_counts(const struct gp_report *report, const struct gp_stream_report *stream,
		     size_t index);

/* Adds a stretch in which @device was busy to its time at each clock. */
void gp_clock_add_busy(struct gp_device_report *device, int64_t from_ns, int64_t to_ns);

/* For arrays of struct gp_engine_share: the busiest first. */
int gp_compare_shares(const void *a, const void *b);

/* What a stream and the jobs that it may own have in common. All with no pid count as one. */
static inline void *gp_owner_key(const struct gp_report *report, uint32_t process)
{
	int32_t tgid = gp_process_at(report->timeline, process)->tgid;

	return GINT_TO_POINTER(tgid > 0 ? (int32_t)process + 1 : tgid);
}

static inline void *gp_thread_owner(const struct gp_report *report, uint32_t thread)
{
	return gp_owner_key(report, gp_thread_at(report->timeline, thread)->process);
}

static inline struct gpuprof_ring gp_engine_kind(const char *name)
{
	struct gpuprof_ring ring;

	gpuprof_ring_of_engine(name, &ring);
	return ring;
}

/* Whether the engine of this name or label decodes or encodes. The media profiler's have no role. */
static inline bool gp_is_codec(const char *engine)
{
	const char *slash = strrchr(engine, '/');
	struct gpuprof_ring ring = gp_engine_kind(slash ? slash + 1 : engine);

	return ring.ends_frames && g_str_has_prefix(ring.role ?: "video", "video");
}

static inline bool gp_has_warning(const GArray *warnings, const char *kind)
{
	gp_array_for_each(const struct gp_warning, warning, warnings)
		if (!strcmp(warning->kind, kind))
			return true;
	return false;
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
