/* SPDX-License-Identifier: GPL-2.0 */
/* Copies of the accumulators, each taken at one instant, with the open runs added. */
#ifndef GPUPROF_VIEW_H
#define GPUPROF_VIEW_H

#include "figures.h"

/* When a copy was taken, and when its epoch began. */
struct gpuprof_instant {
	u64 since_ns;
	u64 now_ns;
	u64 epoch;
};

/* @counted_ns is the time in this epoch with accounting on. */
struct gpuprof_device_view {
	struct gpuprof_instant at;
	struct gpuprof_device_figures sum;
	u64 counted_ns;
	u64 busy_ns;
	u64 overlap_ns;
	u64 dropped;
	unsigned int in_flight;
	unsigned int engine_count;
	u32 khz;
	u32 max_khz;
	u32 top_khz;
	bool enabled;
};

/*
 * @estimated: how its time is split among jobs was not always seen. @metered: firmware
 * schedules it, and every context's time came from a meter. @guessed: some did not.
 */
struct gpuprof_engine_view {
	struct gpuprof_instant at;
	struct gpuprof_engine_desc desc;
	struct gpuprof_engine_figures sum;
	u64 counted_ns;
	unsigned int in_flight;
	unsigned int running;
	bool estimated;
	bool metered;
	bool guessed;
};

struct gpuprof_client_view {
	struct gpuprof_instant at;
	struct gpuprof_owner owner;
	struct gpuprof_client_figures sum;
	unsigned int in_flight;
	char cgroup[GPUPROF_CGROUP_LEN];
};

struct gpuprof_cgroup_view {
	struct gpuprof_instant at;
	struct gpuprof_client_figures sum;
	u64 id;
	unsigned int in_flight;
	char path[GPUPROF_CGROUP_LEN];
};

void gpuprof_view_device(struct gpuprof_device *dev, struct gpuprof_device_view *view);
/* These return false once @index is past the last. Client 0 is "(others)". */
bool gpuprof_view_engine(struct gpuprof_device *dev, unsigned int index,
			 struct gpuprof_engine_view *view);
bool gpuprof_view_client(struct gpuprof_device *dev, unsigned int index,
			 struct gpuprof_client_view *view);
bool gpuprof_view_cgroup(struct gpuprof_device *dev, unsigned int index,
			 struct gpuprof_cgroup_view *view);
/* How often a device found the table full. */
u64 gpuprof_view_devices_refused(void);

static inline bool gpuprof_client_idle(const struct gpuprof_client_view *view)
{
	return !view->sum.jobs && !view->sum.busy_ns && !view->in_flight;
}

#endif
