// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>

#include "capture/module.h"
#include "top/frames.h"
#include "top/monitor.h"
#include "top/rates.h"
#include "top/snapshot.h"
#include "util/array.h"
#include "util/error.h"
#include "util/i915_pmu.h"

struct gp_monitor {
	const char *debugfs;
	json_t *snapshot;
	struct gp_i915_pmu *pmu;
	GError *pmu_error;

	pid_t pid;
	const char *cgroup;
	struct gp_top_frames *frames;
};

static void add_pmu_clock(json_t *device, const struct gp_pmu_counter *clock,
			  const struct gp_pmu_counter *awake)
{
	/* The clock counts 0 while the GT sleeps. */
	json_object_set_new(device, clock->gt ? "pmu_media_mhz" : "pmu_mhz",
			    awake && awake->delta ?
				    gp_json_real(clock->delta * 1e9 / awake->delta) :
				    json_null());
}

/* The mean of its instances, for each class that the module knows as one engine. */
static void add_pmu_classes(json_t *device, const struct gp_i915_pmu *pmu)
{
	json_t *engine;
	size_t i;

	json_array_foreach(json_object_get(device, "engines"), i, engine) {
		double busy_ns = 0, time_ns = 0;

		gp_array_for_each(const struct gp_pmu_counter, counter, pmu->counters) {
			if (counter->kind != GP_PMU_BUSY_NS ||
			    !g_str_equal(counter->dev, gp_top_text(device, "name")) ||
			    !gp_i915_is_class_of(gp_top_text(engine, "name"), counter->engine))
				continue;
			busy_ns += counter->delta;
			time_ns += pmu->delta_ns;
		}
		if (time_ns > 0)
			json_object_set_new(engine, "pmu_busy_pct",
					    gp_json_real(MIN(busy_ns * 100 / time_ns, 100)));
	}
}

static void add_pmu_engine(json_t *device, const struct gp_pmu_counter *counter, double time_ns)
{
	json_t *engines = json_object_get(device, "engines"), *engine;

	engine = gp_json_named(engines, counter->engine);
	if (!engine && !counter->value)
		return;
	/* Under GuC gpuprof sees a class, and the PMU its instances: show both. */
	if (!engine) {
		engine = json_pack("{so}", "name", gp_json_text(counter->engine));
		json_array_append_new(engines, engine);
	}
	json_object_set_new(engine,
			    counter->kind == GP_PMU_BUSY_NS ? "pmu_busy_pct" : "pmu_sema_pct",
			    gp_json_real(MIN(counter->delta * 100 / time_ns, 100)));
}

static void add_pmu(struct gp_i915_pmu *pmu, json_t *view)
{
	json_t *devices = json_object_get(view, "devices"), *device;
	size_t i;

	gp_i915_pmu_read(pmu);
	json_array_foreach(devices, i, device)
		add_pmu_classes(device, pmu);
	gp_array_for_each(struct gp_pmu_counter, counter, pmu->counters) {
		device = gp_json_named(devices, counter->dev);
		if (device && counter->engine)
			add_pmu_engine(device, counter, pmu->delta_ns);
		else if (device && counter->kind == GP_PMU_MEGACYCLES)
			add_pmu_clock(device, counter,
				      gp_i915_pmu_sibling(pmu, counter, GP_PMU_AWAKE_NS));
	}
}

bool gp_monitor_program_ended(const struct gp_monitor *monitor)
{
	return monitor->pid && kill(monitor->pid, 0) && errno == ESRCH;
}

static bool start(struct gp_monitor *monitor, const struct gp_monitor_options *options,
		  GError **error)
{
	if (gp_monitor_program_ended(monitor))
		return gp_fail(error, "there is no process %d", monitor->pid);
	/* Before the probes too, so that a missing module is named first. */
	monitor->snapshot = gp_top_snapshot(monitor->debugfs, error);
	if (!monitor->snapshot)
		return false;
	if (monitor->pid || (!options->debugfs && (options->cgroup || options->time_flips))) {
		/* The other figures are worth having where nothing can be traced. */
		monitor->frames = gp_top_frames_start(monitor->pid, monitor->cgroup,
						      monitor->pid ? error : NULL);
		if (!monitor->frames && monitor->pid)
			return false;
		json_decref(monitor->snapshot);
		monitor->snapshot = gp_top_snapshot(monitor->debugfs, error);
	}
	monitor->pmu = gp_i915_pmu_open(GP_PMU_SYSFS, &monitor->pmu_error);
	return monitor->snapshot;
}

struct gp_monitor *gp_monitor_start(const struct gp_monitor_options *options, GError **error)
{
	struct gp_monitor *monitor = g_new0(struct gp_monitor, 1);

	monitor->debugfs = options->debugfs ?: GP_MODULE_DEBUGFS;
	monitor->pid = options->pid;
	monitor->cgroup = options->cgroup;
	if (start(monitor, options, error))
		return monitor;
	gp_monitor_stop(monitor);
	return NULL;
}

json_t *gp_monitor_read(struct gp_monitor *monitor, GError **error)
{
	g_autoptr(json_t) before = monitor->snapshot;
	json_t *view;

	monitor->snapshot = gp_top_snapshot(monitor->debugfs, error);
	if (!monitor->snapshot)
		return NULL;
	view = gp_top_rates(before, monitor->snapshot, monitor->cgroup);
	if (monitor->pmu)
		add_pmu(monitor->pmu, view);
	if (monitor->pmu_error)
		gp_top_warn(view, "no-pmu", "%s", monitor->pmu_error->message);
	if (monitor->frames)
		gp_top_frames_add(monitor->frames, view);
	return view;
}

void gp_monitor_stop(struct gp_monitor *monitor)
{
	gp_top_frames_stop(monitor->frames);
	gp_i915_pmu_close(monitor->pmu);
	g_clear_error(&monitor->pmu_error);
	json_decref(monitor->snapshot);
	g_free(monitor);
}
