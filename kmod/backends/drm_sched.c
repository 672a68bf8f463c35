// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: drm_sched
 *
 * The DRM scheduler's three events give a job's queueing, hand-over and end, for
 * every driver that uses it. A job is known by its finished fence.
 *
 * Two kinds of job end at that fence's signal instead. A killed process's queued
 * jobs get no done event. A job with no hardware fence gets one before its error
 * is set: with an error it has failed, and with none it runs on unseen, as xe's
 * long-running jobs do. So the end of every job is seen, and none is ever given up
 * for being slow.
 *
 * A scheduler is not always an engine: the table in common/rings.c says what each
 * name stands for. The answer is kept under the scheduler's address.
 *
 * The events pass pointers to the scheduler's structs, and vendors ship copies of
 * the scheduler with other structs. So only the kernel's own is hooked, and no
 * pointer is followed until a job has passed the check in drm_sched_layout.c.
 */

#include "clocks.h"
#include "common/rings.h"
#include "compat/drm.h"
#include "compat/power.h"
#include "drm_sched.h"
#include "drm_sched_device.h"
#include "drm_sched_layout.h"
#include "table.h"

#define NAME "drm_sched"

/* The places in each hook set. */
enum {
	QUEUE_HOOK,
	RUN_HOOK,
	DONE_HOOK,
	SIGNAL_HOOK,
	FINI_HOOK,
	STOP_HOOK,
	POWER_HOOK,
};

/* The attached set's hook on drm_sched_fini(). */
static const struct gpuprof_hook *fini_hook;
/* A job has shown that the scheduler's structs are those of the kernel's headers. */
static bool layout_fits;
/* For how many more ticks a fence with no error may be one of ours. */
static atomic_t watch_signals;

static void look_up(const struct drm_gpu_scheduler *sched, const char *driver,
		    struct gpuprof_ring *ring)
{
	const char *name = sched->name ?: "unnamed";

	gpuprof_ring_of_scheduler(driver, name, strlen(name), ring);
	/* nouveau's schedulers for mapping memory differ only in taking one job at a time. */
	if (ring->cpu_jobs && gpuprof_sched_credits(sched) == 1)
		ring->kind = GPUPROF_RING_CPU;
}

/* Returns NULL for a scheduler whose jobs are not the GPU's, or that finds no room. */
static noinline struct gpuprof_engine *name_engine(const struct drm_gpu_scheduler *sched)
{
	struct gpuprof_engine_desc desc;
	struct gpuprof_device *dev;
	struct gpuprof_ring ring;
	struct gpuprof_gpu gpu;
	bool may_be_reused;

	/* CPU work comes here at every job, so it is told apart before the dearer steps. */
	look_up(sched, "", &ring);
	if (ring.kind == GPUPROF_RING_CPU)
		return NULL;
	gpuprof_sched_find_gpu(sched, &gpu);
	look_up(sched, gpu.driver, &ring);
	desc = (struct gpuprof_engine_desc){
		.role = ring.role,
		.width = ring.width,
		.order = ring.order,
		.estimate = ring.estimate,
		.timesliced = ring.kind == GPUPROF_RING_QUEUE,
		.reports_ends = true,
		.backend = NAME,
	};
	strscpy(desc.name, ring.engine, sizeof(desc.name));
	if (gpuprof_sched_name_xe(sched, gpu.driver, &desc) == GPUPROF_SCHED_IGNORED)
		return NULL;
	gpuprof_sched_name_panfrost(sched, &desc);

	dev = gpuprof_device_get(NULL, gpu.name);
	if (!dev)
		return NULL;
	gpuprof_clocks_poll_soon();
	/* With no hook to say that a queue has gone, its address may be another's by the next job. */
	may_be_reused = ring.kind == GPUPROF_RING_QUEUE && !READ_ONCE(fini_hook->attached);
	return gpuprof_engine_get(dev, may_be_reused ? NULL : sched, &desc);
}

static inline struct gpuprof_engine *engine_of(const struct drm_sched_fence *fence)
{
	return gpuprof_engine_find(fence->sched) ?: name_engine(fence->sched);
}

static struct gpuprof_key key_of(const struct dma_fence *fence)
{
	return (struct gpuprof_key){ fence->context, fence->seqno };
}

static noinline bool check_layout(const struct drm_sched_job *job)
{
	if (READ_ONCE(gpuprof_drm_sched_backend.refused))
		return false;
	if (!gpuprof_sched_job_fits(job)) {
		gpuprof_backend_refuse(
			&gpuprof_drm_sched_backend,
			"the scheduler's structs differ from the headers that gpuprof was built with; use the kernel's own gpu-sched, and build gpuprof for this kernel");
		return false;
	}
	WRITE_ONCE(layout_fits, true);
	return true;
}

static void on_queue(void *unused, struct drm_sched_job *job, struct drm_sched_entity *entity)
{
	struct gpuprof_engine *engine;

	if (unlikely(!READ_ONCE(layout_fits)) && !check_layout(job))
		return;
	engine = engine_of(job->s_fence);
	if (engine)
		gpuprof_fence_queue(engine, key_of(&job->s_fence->finished));
}

static void on_run(void *unused, struct drm_sched_job *job, struct drm_sched_entity *entity)
{
	struct gpuprof_engine *engine;

	if (unlikely(!READ_ONCE(layout_fits)) && !check_layout(job))
		return;
	engine = engine_of(job->s_fence);
	if (engine)
		gpuprof_fence_run(engine, key_of(&job->s_fence->finished), job);
}

static noinline void end_without_hardware(struct gpuprof_engine *engine,
					  const struct drm_sched_fence *fence)
{
	struct gpuprof_device *dev = gpuprof_engine_device(engine);
	struct gpuprof_ring ring;

	look_up(fence->sched, "", &ring);
	if (!ring.cpu_jobs) {
		atomic_set(&watch_signals, 2);
		return;
	}
	/* It never reached the GPU, so the time since its hand-over is not its own. */
	gpuprof_job_evict(dev, key_of(&fence->finished));
	gpuprof_job_drop(dev, key_of(&fence->finished), GPUPROF_DROP_CANCELLED);
}

static void on_done(void *unused, struct drm_sched_fence *fence)
{
	struct gpuprof_engine *engine;
	const struct dma_fence *parent;

	/* Until the layout is known, no job is being followed. */
	if (unlikely(!READ_ONCE(layout_fits)))
		return;
	engine = engine_of(fence);
	if (!engine)
		return;
	/* The finished fence gets the hardware's error only after this event. */
	parent = READ_ONCE(fence->parent);
	if (likely(parent))
		gpuprof_fence_done(engine, key_of(&fence->finished),
				   fence->finished.error ?: parent->error);
	else
		end_without_hardware(engine, fence);
}

static noinline void end_by_signal(const struct dma_fence *fence)
{
	/* xe marks its long-running jobs with this error. */
	bool failed = fence->error && fence->error != -EOPNOTSUPP;
	struct gpuprof_device *dev = NULL;

	while ((dev = gpuprof_device_next(dev))) {
		if (!gpuprof_device_fed_by(dev, NAME))
			continue;
		if (failed ? gpuprof_job_complete(dev, key_of(fence), fence->error) :
			     gpuprof_job_unmeasured(dev, key_of(fence)))
			break;
	}
}

/* Every driver's fences pass through here. */
static void on_signal(void *unused, struct dma_fence *fence)
{
	if (unlikely(fence->error | atomic_read(&watch_signals)))
		end_by_signal(fence);
}

/* The next scheduler at this address may be another engine's, or another GPU's. */
static int on_fini(struct kprobe *probe, struct pt_regs *regs)
{
	gpuprof_engine_forget(gpuprof_arg_ptr(regs, 0));
	return 0;
}

/* After a reset, drivers hand the interrupted jobs over again with no event. */
static int on_stop(struct kprobe *probe, struct pt_regs *regs)
{
	struct gpuprof_engine *engine = gpuprof_engine_find(gpuprof_arg_ptr(regs, 0));

	if (engine)
		gpuprof_engine_stopped(engine);
	return 0;
}

/*
 * panfrost, lima and msm power the GPU up only after the event that hands a job over. Linux 6.9
 * and later announce each device's change of power state, while it still has the old one.
 */
static void on_power(void *unused, struct device *device, enum rpm_status status)
{
	struct gpuprof_device *dev;

	if (status != RPM_ACTIVE || !gpuprof_device_resuming(device))
		return;
	dev = gpuprof_device_named(dev_name(device));
	if (dev && gpuprof_device_fed_by(dev, NAME))
		gpuprof_device_woke(dev);
}

static void tick(void)
{
	atomic_dec_if_positive(&watch_signals);
}

static void attach(const struct gpuprof_hook_set *set)
{
	fini_hook = &set->hooks[FINI_HOOK];
	layout_fits = false;
}

#define HOOKS(queue, run, done)                                                              \
	{                                                                                    \
		[QUEUE_HOOK] = GPUPROF_TRACEPOINT(queue, on_queue),                          \
		[RUN_HOOK] = GPUPROF_TRACEPOINT(run, on_run),                                \
		[DONE_HOOK] = GPUPROF_TRACEPOINT(done, on_done),                             \
		[SIGNAL_HOOK] = GPUPROF_TRACEPOINT("dma_fence_signaled", on_signal),         \
		[FINI_HOOK] = GPUPROF_KPROBE("drm_sched_fini", on_fini, .optional = true,    \
					     .irqs_off = true),                              \
		[STOP_HOOK] = GPUPROF_KPROBE("drm_sched_stop", on_stop, .optional = true,    \
					     .irqs_off = true),                              \
		[POWER_HOOK] = GPUPROF_TRACEPOINT("rpm_status", on_power, .optional = true), \
	}

/* Linux 6.17 renamed the events. */
static struct gpuprof_hook hooks[] = HOOKS("drm_sched_job_queue", "drm_sched_job_run",
					   "drm_sched_job_done");
static struct gpuprof_hook old_hooks[] = HOOKS("drm_sched_job", "drm_run_job",
					       "drm_sched_process_job");

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(hooks, .kernel_layout = true),
	GPUPROF_HOOK_SET(old_hooks, .kernel_layout = true),
};

struct gpuprof_backend gpuprof_drm_sched_backend = {
	.name = NAME,
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent =
		"gpu-sched is not loaded; it comes with amdgpu, xe, panfrost, panthor, lima and others",
	.attach = attach,
	.detach = gpuprof_sched_forget_gpus,
	.tick = tick,
	.may_doze = true,
};
