/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A phone records every thread, and in a long trace their states and regions would fill memory.
 * Only those that a frame's path can reach are of use, so the others go as the trace is read.
 */
#ifndef GP_EVENT_PRUNE_H
#define GP_EVENT_PRUNE_H

#include "timeline/timeline.h"

#define GP_PRUNE_FROM_ROWS (1 << 20)
/* Rows this recent all stay, since a thread that is still asleep may be waiting for any of them. */
#define GP_PRUNE_HORIZON_NS 5000000000

/* @kept is how many rows @table had after it was last pruned. */
static inline bool gp_prune_is_due(const struct gp_timeline *timeline, const GArray *table,
				   uint32_t kept)
{
	return table->len >= GP_PRUNE_FROM_ROWS && table->len - kept > kept / 2 &&
	       timeline->android;
}

/* For a thread whose marks are added only at the end. Those with a job or a mark need no call. */
static inline void gp_prune_spare(struct gp_timeline *timeline, uint32_t thread)
{
	g_array_index(timeline->threads, struct gp_thread, thread).draws = true;
}

/* Each thread's last state stays, and so does each region that is open. Rows keep their order. */
void gp_prune_states(struct gp_timeline *timeline, int64_t now_ns);
void gp_prune_regions(struct gp_timeline *timeline, int64_t now_ns);

#endif
