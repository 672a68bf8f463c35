// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/events.h"

#include "capture/files.h"
#include "capture/procfs.h"
#include "util/error.h"

#define MODULE_EVENTS "gpuprof/gpuprof_*"
#define TASK_EVENTS "{task/task_{newtask,rename},sched/sched_process_exit}"
#define DEPENDENCY_EVENTS "gpu_scheduler/drm_sched_job_{wait_dep,add_dep,unschedulable}"
#define FENCE_EVENTS "{dma_fence/dma_,fence/}fence_signaled"
#define COMMON_EVENTS \
	"{drm/drm_vblank_event{,_delivered},devfreq/devfreq_{frequency,monitor},power/gpu_frequency}"
#define WAIT_EVENTS \
	"{sched/sched_{switch,waking},dma_fence/dma_fence_wait_{start,end},i915/i915_request_wait_{begin,end}}"
#define TIMER_SYMBOL " hrtimer_wakeup\n"

static const struct driver {
	const char *events;
	const char *limit;
	bool needs_fences;
	bool with_module; /* they show what the module cannot */
} drivers[] = {
	{ "i915/{i915_{,gem_}request_{add,submit,execute,in,out,notify,wait_end,retire},intel_engine_notify,intel_gpu_freq_change}",
	  "i915: with no low-level tracepoints a job's start is unknown and its end can be late, so job times are estimates",
	  .needs_fences = true },
	{ "gpu_scheduler/drm_{sched_job,run_job,sched_process_job,sched_job_{queue,run,done}}",
	  "drm_sched: errors and cancelled jobs are unseen, and before 6.17 so is a job's GPU" },
	{ "amdgpu/amdgpu_{cs_ioctl,sched_run_job}", "amdgpu: errors and cancelled jobs are unseen",
	  .needs_fences = true },
	{ "virtio_gpu/virtio_gpu_cmd_{queue,response}",
	  "virtio_gpu: job times are estimates, as they are with the module" },
	{ "mali/mali_job_slots_event",
	  "kbase: waits are unknown, and the split among processes is an estimate" },
	{ "mali/mali_timeline_event", "utgard: waits are unknown" },
	{ "kgsl/{adreno_cmdbatch_{queued,submitted,retired,sync,fault},kgsl_{pwrlevel,waittimestamp_{entry,exit}}}",
	  "kgsl: on an old driver that gives no ticks, job times are estimates",
	  .with_module = true },
	{ "drm_msm_gpu/msm_gpu_{submit{,_flush,_retired},freq_change}",
	  "msm: before the Adreno 600 series, job times are estimates", .with_module = true },
	{ "power/gpu_work_period", "gpu_work_period: time is per user, on no known engine" },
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
static unsigned int enable_but(struct gp_tracing *tracing, const char *pattern,
			       const char *unwanted)
{
	g_auto(GStrv) formats = find(tracing->dir, pattern);
	unsigned int count = 0;

	for (char **format = formats; *format; format++) {
		g_auto(GStrv) parts = g_strsplit(*format + strlen(tracing->dir), "/", -1);

		count += g_strcmp0(parts[3], unwanted) &&
			 gp_tracing_enable(tracing, parts[2], parts[3]);
	}
	return count;
}

static unsigned int enable(struct gp_tracing *tracing, const char *pattern)
{
	return enable_but(tracing, pattern, NULL);
}

bool gp_events_module_follows_threads(const char *root)
{
	return exists(root, "gpuprof/gpuprof_thread");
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
	enable(tracing, DEPENDENCY_EVENTS);
	/* A job's completion says when it was queued. */
	if (use_module)
		enable_but(tracing, MODULE_EVENTS, "gpuprof_job_queue");
	else
		enable(tracing, COMMON_EVENTS);
	for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++)
		if ((!use_module || drivers[i].with_module) && enable(tracing, drivers[i].events) &&
		    drivers[i].needs_fences)
			enable(tracing, FENCE_EVENTS);
}

/* Of all timers, only those that wake a sleeper. kptr_restrict can hide their function. */
static void enable_timers(struct gp_tracing *tracing)
{
	const char *symbols = gp_proc_kernel_symbols(), *line = strstr(symbols, TIMER_SYMBOL);
	g_autofree char *filter = NULL;
	guint64 address;

	while (line && line > symbols && line[-1] != '\n')
		line--;
	address = line ? g_ascii_strtoull(line, NULL, 16) : 0;
	filter = g_strdup_printf("function == 0x%" G_GINT64_MODIFIER "x", address);
	if (address && gp_tracing_set(tracing, "events/timer/hrtimer_expire_entry/filter", filter))
		enable(tracing, "timer/hrtimer_expire_entry");
}

void gp_events_enable_scheduler(struct gp_tracing *tracing)
{
	enable(tracing, WAIT_EVENTS);
	/* The wake-up that follows a signal shows a wait on a syncobj or a sync file too. */
	enable(tracing, FENCE_EVENTS);
	/* Kernels before 4.3 have no sched_waking. */
	if (!exists(tracing->dir, "sched/sched_waking"))
		enable(tracing, "sched/sched_wakeup");
	enable_timers(tracing);
}

bool gp_events_enable_more(struct gp_tracing *tracing, const char *pattern, GError **error)
{
	g_autofree char *path = g_strconcat(pattern, strchr(pattern, ':') ? "" : ":*", NULL);

	return (!strchr(pattern, '/') && enable(tracing, g_strdelimit(path, ":", '/'))) ||
	       gp_fail(error, "--event %s: no such SYSTEM or SYSTEM:EVENT; see 'trace-cmd list -e'",
		       pattern);
}
