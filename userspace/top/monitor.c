// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>

#include "capture/uprobes/frame_meter.h"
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
	struct gp_frame_meter *meter;
	GArray *frames; /* struct gp_frame_count, at the last reading */
	int64_t frames_ns;
};

static void add_pmu_counter(json_t *device, const struct gp_pmu_counter *counter, double time_ns)
{
	json_t *engines = json_object_get(device, "engines"), *engine;

	if (counter->kind == GP_PMU_MEGACYCLES) {
		json_object_set_new(device, "pmu_mhz",
				    gp_json_real(counter->delta * 1e9 / time_ns));
		return;
	}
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
	gp_i915_pmu_read(pmu);
	gp_array_for_each(struct gp_pmu_counter, counter, pmu->counters) {
		json_t *device = gp_json_named(json_object_get(view, "devices"), counter->dev);

		if (device)
			add_pmu_counter(device, counter, pmu->delta_ns);
	}
}

static struct gp_frame_count earlier_count(const GArray *counts, const struct gp_frame_count *now)
{
	gp_array_for_each(struct gp_frame_count, count, counts)
		if (count->stream == now->stream && g_str_equal(count->source, now->source))
			return *count;
	return (struct gp_frame_count){};
}

static json_t *program_name(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/comm", pid);
	g_autofree char *comm = NULL;
	size_t length;

	if (!g_file_get_contents(path, &comm, &length, NULL) || !length)
		return json_string("");
	comm[length - 1] = '\0';
	return gp_json_text(comm);
}

static void add_streams(struct gp_monitor *monitor, json_t *view)
{
	g_autoptr(GArray) before = monitor->frames;
	int64_t from_ns = monitor->frames_ns;

	monitor->frames = gp_frame_meter_read(monitor->meter);
	monitor->frames_ns = g_get_monotonic_time() * 1000;
	gp_array_for_each(struct gp_frame_count, now, monitor->frames) {
		struct gp_frame_count then = earlier_count(before, now);
		/* clang-format off */
		json_t *stream = json_pack("{si, so, ss, ss?, sI, so, s{sI}}",
			"tgid", monitor->pid,
			"comm", program_name(monitor->pid),
			"source", now->source,
			"label", now->label,
			"stream", (json_int_t)now->stream,
			"fps", gp_top_fps(now->marks - then.marks, then.last_ns, now->last_ns,
					  from_ns, monitor->frames_ns),
			"totals", "marks", (json_int_t)now->marks);
		/* clang-format on */

		json_array_append_new(json_object_get(view, "streams"), stream);
	}
	if (!monitor->frames->len)
		gp_top_warn(view, "no-frames",
			    "process %d has made no EGL, GLX, Vulkan or VA-API frame yet",
			    monitor->pid);
}

bool gp_monitor_program_ended(const struct gp_monitor *monitor)
{
	return monitor->pid && kill(monitor->pid, 0) && errno == ESRCH;
}

static bool start(struct gp_monitor *monitor, GError **error)
{
	if (gp_monitor_program_ended(monitor))
		return gp_fail(error, "there is no process %d", monitor->pid);
	/* Before the probes too, so that a missing module is named first. */
	monitor->snapshot = gp_top_snapshot(monitor->debugfs, error);
	if (!monitor->snapshot)
		return false;
	if (monitor->pid) {
		monitor->meter = gp_frame_meter_start(monitor->pid, error);
		if (!monitor->meter)
			return false;
		monitor->frames = gp_frame_meter_read(monitor->meter);
		monitor->frames_ns = g_get_monotonic_time() * 1000;
		json_decref(monitor->snapshot);
		monitor->snapshot = gp_top_snapshot(monitor->debugfs, error);
	}
	monitor->pmu = gp_i915_pmu_open(GP_PMU_SYSFS, &monitor->pmu_error);
	return monitor->snapshot;
}

struct gp_monitor *gp_monitor_start(const char *debugfs, pid_t pid, GError **error)
{
	struct gp_monitor *monitor = g_new0(struct gp_monitor, 1);

	monitor->debugfs = debugfs;
	monitor->pid = pid;
	if (start(monitor, error))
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
	view = gp_top_rates(before, monitor->snapshot);
	if (monitor->pmu)
		add_pmu(monitor->pmu, view);
	if (monitor->pmu_error)
		gp_top_warn(view, "no-pmu", "%s", monitor->pmu_error->message);
	if (monitor->meter)
		add_streams(monitor, view);
	return view;
}

void gp_monitor_stop(struct gp_monitor *monitor)
{
	if (monitor->frames)
		g_array_unref(monitor->frames);
	if (monitor->meter)
		gp_frame_meter_stop(monitor->meter);
	gp_i915_pmu_close(monitor->pmu);
	g_clear_error(&monitor->pmu_error);
	json_decref(monitor->snapshot);
	g_free(monitor);
}
