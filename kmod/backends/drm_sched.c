// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: drm_sched
 *
 * The scheduler's three events give a job's queueing, hand-over and end, for
 * every driver that uses it. A job is known by its finished fence.
 *
 * Two kinds of job end at that fence's signal instead. A killed process's queued
 * jobs get no done event. A job with no hardware fence gets one before its error
 * is set: with an error it has failed, and with none it runs on unseen, as xe's
 * long-running jobs do.
 *
 * A scheduler is an engine, unless a namer knows better.
 */

#include <linux/device.h>

#include "compat/drm.h"
#include "drm_sched.h"
#include "table.h"

#define NAME "drm_sched"

static gpuprof_sched_namer *const namers[] = {
	gpuprof_sched_name_xe,
	gpuprof_sched_name_mali,
	NULL,
};

/* For how many more ticks a fence with no error may be one of ours. */
static atomic_t watch_signals;

/*
 * A scheduler that does not know its device is grouped with those of its driver,
 * under a number. The slots are claimed in order and freed on detaching.
 */
static const void *nameless[16];

static struct gpuprof_device *device_of(const struct drm_gpu_scheduler *sched)
{
	struct device *parent = gpuprof_sched_device(sched);
	const void *handle = parent ?: (const void *)sched->ops;
	struct gpuprof_device *dev = gpuprof_device_find(handle);
	char name[GPUPROF_DEV_LEN];
	unsigned int i;

	if (dev)
		return dev;
	if (parent)
		return gpuprof_device_get(handle, dev_name(parent));
	for (i = 0; i < ARRAY_SIZE(nameless); i++)
		if ((cmpxchg(&nameless[i], NULL, handle) ?: handle) == handle)
			break;
	snprintf(name, sizeof(name), NAME ".%u", i);
	return gpuprof_device_get(handle, name);
}

static noinline struct gpuprof_engine *name_engine(const struct drm_gpu_scheduler *sched)
{
	struct gpuprof_engine_desc desc = { .width = 1, .backend = NAME };
	const struct device *parent = gpuprof_sched_device(sched);
	const struct device_driver *driver = parent ? READ_ONCE(parent->driver) : NULL;
	enum gpuprof_sched_kind kind = GPUPROF_SCHED_FOREIGN;
	gpuprof_sched_namer *const *namer;
	struct gpuprof_device *dev;

	strscpy(desc.name, sched->name ?: "unnamed", sizeof(desc.name));
	for (namer = namers; *namer && kind == GPUPROF_SCHED_FOREIGN; namer++)
		kind = (*namer)(sched, driver ? driver->name : "", &desc);
	if (kind == GPUPROF_SCHED_IGNORED)
		return NULL;
	dev = device_of(sched);
	if (!dev)
		return NULL;
	return gpuprof_engine_get(dev, kind == GPUPROF_SCHED_QUEUE ? NULL : sched, &desc);
}

static struct gpuprof_key key_of(const struct dma_fence *fence)
{
	return (struct gpuprof_key){ fence->context, fence->seqno };
}

typedef void step_fn(struct gpuprof_engine *engine, struct drm_sched_fence *fence);

static noinline void name_and_take(step_fn *step, struct drm_sched_fence *fence)
{
	struct gpuprof_engine *engine = name_engine(fence->sched);

	if (engine)
		step(engine, fence);
}

/* Both ways are tail calls, so a probe needs no stack frame. */
static __always_inline void take(step_fn *step, struct drm_sched_fence *fence)
{
	struct gpuprof_engine *engine = gpuprof_engine_find(fence->sched);

	if (likely(engine))
		step(engine, fence);
	else
		name_and_take(step, fence);
}

static void queue(struct gpuprof_engine *engine, struct drm_sched_fence *fence)
{
	gpuprof_fence_queue(engine, key_of(&fence->finished));
}

static void run(struct gpuprof_engine *engine, struct drm_sched_fence *fence)
{
	gpuprof_fence_submit(engine, key_of(&fence->finished));
}

static void done(struct gpuprof_engine *engine, struct drm_sched_fence *fence)
{
	const struct dma_fence *parent = READ_ONCE(fence->parent);

	if (likely(parent))
		gpuprof_fence_complete(gpuprof_engine_device(engine), key_of(&fence->finished),
				       likely(!fence->finished.error) ? parent->error :
									fence->finished.error);
	else
		atomic_set(&watch_signals, 2);
}

static void on_queue(void *unused, struct drm_sched_job *job, struct drm_sched_entity *entity)
{
	take(queue, job->s_fence);
}

static void on_run(void *unused, struct drm_sched_job *job, struct drm_sched_entity *entity)
{
	take(run, job->s_fence);
}

static void on_done(void *unused, struct drm_sched_fence *fence)
{
	take(done, fence);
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

static void tick(void)
{
	atomic_dec_if_positive(&watch_signals);
}

static void detach(void)
{
	memset(nameless, 0, sizeof(nameless));
}

static struct gpuprof_hook hooks[] = {
	GPUPROF_TRACEPOINT("drm_sched_job_queue", on_queue),
	GPUPROF_TRACEPOINT("drm_sched_job_run", on_run),
	GPUPROF_TRACEPOINT("drm_sched_job_done", on_done),
	GPUPROF_TRACEPOINT("dma_fence_signaled", on_signal),
	GPUPROF_KPROBE("drm_sched_fini", on_fini, .optional = true),
};

static struct gpuprof_hook old_hooks[] = {
	GPUPROF_TRACEPOINT("drm_sched_job", on_queue),
	GPUPROF_TRACEPOINT("drm_run_job", on_run),
	GPUPROF_TRACEPOINT("drm_sched_process_job", on_done),
	GPUPROF_TRACEPOINT("dma_fence_signaled", on_signal),
	GPUPROF_KPROBE("drm_sched_fini", on_fini, .optional = true),
};

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(hooks),
	GPUPROF_HOOK_SET(old_hooks),
};

struct gpuprof_backend gpuprof_drm_sched_backend = {
	.name = NAME,
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent =
		"gpu-sched is not loaded; it comes with amdgpu, xe, panfrost, panthor, lima and others",
	.detach = detach,
	.tick = tick,
};
