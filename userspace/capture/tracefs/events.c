// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/events.h"

#include "capture/files.h"
#include "util/error.h"

#define MODULE_EVENTS "gpuprof/gpuprof_{job_complete,job_drop,frame,freq}"
#define TASK_EVENTS "task/task_{newtask,rename}"
#define FENCE_EVENTS "{dma_fence/dma_,fence/}fence_signaled"
#define COMMON_EVENTS \
	"{drm/drm_vblank_event_delivered,devfreq/devfreq_{frequency,monitor},power/gpu_frequency}"

static const struct driver {
	const char *events;
	bool needs_fences;
	const char *limit;
} drivers[] = {
	{ "i915/{i915_{,gem_}request_{add,submit,execute,in,out,notify,wait_end,retire},intel_engine_notify,intel_gpu_freq_change}",
	  true,
	  "i915: with no low-level tracepoints a job's start is unknown and its end can be late, so job times are estimates" },
	{ "gpu_scheduler/drm_{sched_job,run_job,sched_process_job,sched_job_{queue,run,done}}",
	  false,
	  "drm_sched: errors and cancelled jobs are unseen, and before 6.17 so is a job's GPU" },
	{ "amdgpu/amdgpu_{cs_ioctl,sched_run_job}", true,
	  "amdgpu: errors and cancelled jobs are unseen" },
	{ "virtio_gpu/virtio_gpu_cmd_{queue,response}", false,
	  "virtio_gpu: job times are estimates, as they are with the module" },
	{ "mali/mali_job_slots_event", false,
	  "kbase: waits are unknown, and the split among processes is an estimate" },
	{ "mali/mali_timeline_event", false, "utgard: waits are unknown" },
	{ "power/gpu_work_period", false, "gpu_work_period: time is per user, on no known engine" },
};

static char **find(const char *dir, const char *pattern)
{
	return gp_glob("%s/events/%s/format", dir, pattern);
}

static bool exists(const char *dir, const char *pattern)
{
	g_auto(GStrv) formats = find(dir, pattern);

	return *formats;
}

/* Returns how many it enabled. */
static unsigned int enable(struct gp_tracing *tracing, const char *pattern)
{
	g_auto(GStrv) formats = find(tracing->dir, pattern);
	unsigned int count = 0;

	for (char **format = formats; *format; format++) {
		g_auto(GStrv) parts = g_strsplit(*format + strlen(tracing->dir), "/", -1);

		count += gp_tracing_enable(tracing, parts[2], parts[3]);
	}
	return count;
}

bool gp_events_module_loaded(const char *root)
{
	return exists(root, MODULE_EVENTS);
}

char **gp_events_driver_limits(const char *root)
{
	g_autoptr(GStrvBuilder) limits = g_strv_builder_new();

	for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++)
		if (exists(root, drivers[i].events))
			g_strv_builder_add(limits, drivers[i].limit);
	return g_strv_builder_end(limits);
}

void gp_events_enable(struct gp_tracing *tracing, bool use_module)
{
	enable(tracing, TASK_EVENTS);
	if (use_module) {
		enable(tracing, MODULE_EVENTS);
		return;
	}
	enable(tracing, COMMON_EVENTS);
	for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++)
		if (enable(tracing, drivers[i].events) && drivers[i].needs_fences)
			enable(tracing, FENCE_EVENTS);
}

bool gp_events_enable_more(struct gp_tracing *tracing, const char *pattern, GError **error)
{
	g_autofree char *path = g_strconcat(pattern, strchr(pattern, ':') ? "" : ":*", NULL);

	return (!strchr(pattern, '/') && enable(tracing, g_strdelimit(path, ":", '/'))) ||
	       gp_fail(error, "--event %s: no such SYSTEM or SYSTEM:EVENT; see 'trace-cmd list -e'",
		       pattern);
}
