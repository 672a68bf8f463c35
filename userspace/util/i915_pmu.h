/* SPDX-License-Identifier: GPL-2.0 */
/* i915's own count of busy time and clock, to check gpuprof's figures against. */
#ifndef GP_I915_PMU_H
#define GP_I915_PMU_H

#include <glib.h>
#include <stdint.h>

#define GP_PMU_SYSFS "/sys/bus/event_source/devices"

enum gp_pmu_kind {
	GP_PMU_BUSY_NS,
	GP_PMU_SEMA_NS, /* the part of busy time that was spent waiting on a semaphore */
	GP_PMU_MEGACYCLES, /* of the actual clock, which reads 0 while the GPU sleeps */
};

struct gp_pmu_counter {
	char *dev; /* the name in sysfs, as gpuprof gives it */
	char *engine; /* NULL for GP_PMU_MEGACYCLES */
	enum gp_pmu_kind kind;
	uint64_t value; /* since the PMU was opened */
	uint64_t delta; /* between the last two reads */
	int fd;
};

struct gp_i915_pmu {
	GArray *counters; /* struct gp_pmu_counter, by device and then by engine */
	int64_t read_ns; /* CLOCK_MONOTONIC */
	int64_t delta_ns; /* between the last two reads */
};

/*
 * Opens the PMU of every i915 device under @sysfs, normally GP_PMU_SYSFS.
 * Returns NULL if there is none, and sets @error only if one could not be opened.
 */
struct gp_i915_pmu *gp_i915_pmu_open(const char *sysfs, GError **error);
void gp_i915_pmu_read(struct gp_i915_pmu *pmu);
/* NULL if there is no such counter. */
const struct gp_pmu_counter *gp_i915_pmu_find(const struct gp_i915_pmu *pmu, const char *dev,
					      const char *engine, enum gp_pmu_kind kind);
void gp_i915_pmu_close(struct gp_i915_pmu *pmu);

#endif
