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
	GP_PMU_AWAKE_NS,
};

struct gp_pmu_counter {
	char *dev; /* the name in sysfs, as gpuprof gives it */
	char *engine; /* NULL for the kinds that are a whole GT's */
	unsigned int gt; /* of those: 1 is the media GT, where there are two */
	enum gp_pmu_kind kind;
	uint64_t value; /* since the PMU was opened */
	uint64_t delta; /* between the last two reads */
	int fd;
	int group_fd; /* that of its device's first counter, which reads them all at once */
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
/* The counter of @kind for the same engine or GT as @counter; NULL if there is none. */
const struct gp_pmu_counter *gp_i915_pmu_sibling(const struct gp_i915_pmu *pmu,
						 const struct gp_pmu_counter *counter,
						 enum gp_pmu_kind kind);

/*
 * Under GuC the module knows only a job's class, and the PMU only instances. This
 * tells whether the module's @engine, such as "vcs", is the class of @instance, "vcs1".
 */
gboolean gp_i915_is_class_of(const char *engine, const char *instance);

void gp_i915_pmu_close(struct gp_i915_pmu *pmu);

#endif
