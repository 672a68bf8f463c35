// SPDX-License-Identifier: GPL-2.0
/* A device's clock. Open runs are cut when it changes, so a run has one clock. */

#include "clock.h"
#include "gpuprof_events.h"
#include "state.h"

void gpuprof_device_advance(struct gpuprof_device *dev)
{
	u64 busy_ns = 0, time_ns;
	unsigned int level;

	if (!dev->enabled)
		dev->level_since_ns = dev->now_ns;
	gpuprof_level_advance(dev);
	for (level = 1; level <= dev->engine_count; level++)
		busy_ns += dev->sum.level_ns[level];
	time_ns = dev->sum.level_ns[0] + busy_ns;
	if (dev->clock) {
		dev->clock->time_ns += time_ns - dev->clocked.time_ns;
		dev->clock->busy_ns += busy_ns - dev->clocked.busy_ns;
	}
	dev->clocked.time_ns = time_ns;
	dev->clocked.busy_ns = busy_ns;
}

void gpuprof_clock_find_row(struct gpuprof_device *dev)
{
	struct gpuprof_clock_figures *row = dev->sum.clocks;
	struct gpuprof_clock_figures *rest = row + GPUPROF_MAX_CLOCKS - 1;

	while (row < rest && row->khz && row->khz != dev->khz)
		row++;
	if (row < rest)
		row->khz = dev->khz;
	dev->clock = dev->khz ? row : NULL;
}

void gpuprof_clock_announce(struct gpuprof_device *dev)
{
	if (dev->enabled && dev->khz)
		trace_gpuprof_freq(dev->name, dev->khz, dev->max_khz, dev->top_khz);
}

void gpuprof_clock_set(struct gpuprof_device *dev, u32 khz, u32 max_khz, u32 top_khz)
{
	bool changed = (max_khz && max_khz != dev->max_khz) || (top_khz && top_khz != dev->top_khz);

	if (khz && khz != dev->khz) {
		gpuprof_runs_flush(dev, 0);
		gpuprof_device_advance(dev);
		dev->khz = khz;
		gpuprof_clock_find_row(dev);
		changed = true;
	}
	dev->max_khz = max_khz ?: dev->max_khz;
	dev->top_khz = top_khz ?: dev->top_khz;
	if (changed)
		gpuprof_clock_announce(dev);
}

void gpuprof_clock(struct gpuprof_device *dev, u32 khz, u32 max_khz, u32 top_khz)
{
	unsigned long flags = gpuprof_lock(dev);

	gpuprof_clock_set(dev, khz, max_khz, top_khz);
	gpuprof_unlock(dev, flags);
}

struct gpuprof_clock_need gpuprof_clock_need(struct gpuprof_device *dev)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_clock_need need = {
		.jobs = dev->sum.queued,
		.busy = dev->level,
		.known = dev->khz,
	};

	gpuprof_unlock(dev, flags);
	return need;
}
