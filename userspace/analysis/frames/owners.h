/* SPDX-License-Identifier: GPL-2.0 */
/* Which frames own a run. */
#ifndef GP_ANALYSIS_OWNERS_H
#define GP_ANALYSIS_OWNERS_H

#include "analysis/report.h"

/* Streams that share out jobs among them: those of one process and one source. */
struct gp_stream_group;

struct gp_owners *gp_owners_new(const struct gp_report *report);
void gp_owners_free(struct gp_owners *owners);

/* The groups that may own the runs of @thread, displays aside; NULL if there is none. */
const GPtrArray *gp_thread_groups(const struct gp_report *report, uint32_t thread);

/* The index of the stream of @group that may own @run, or GP_NONE. */
int gp_group_stream(const struct gp_report *report, const struct gp_stream_group *group,
		    const struct gp_run *run);

/* The first stream with a frame that owns @run, a process's before a display's; or NULL. */
const struct gp_stream_report *gp_run_stream(const struct gp_report *report,
					     const struct gp_run *run, ssize_t *frame);

/* The frame that ends at the first mark from @time_ns on, or GP_NONE. @hint is tried first. */
ssize_t gp_frame_at(const struct gp_stream_report *stream, int64_t time_ns, size_t hint);

/* The place of @engine among the stream's columns, or GP_NONE. */
int gp_stream_column(const struct gp_stream_report *stream, unsigned int engine);

/* Whether its frames own the runs within them, and not the jobs queued within them. */
static inline bool gp_owns_by_time(const struct gp_stream_report *stream)
{
	return stream->display || stream->by_jobs;
}

/* The time whose frame is the first to own @run. */
static inline int64_t gp_owning_time(const struct gp_timeline *timeline,
				     const struct gp_stream_report *stream,
				     const struct gp_run *run)
{
	int64_t from_ns = MAX(run->start_ns, stream->marks_ns[0]);

	if (!gp_owns_by_time(stream))
		return gp_queued_ns(timeline, run);
	return from_ns < run->end_ns ? from_ns + 1 : run->end_ns;
}

#endif
