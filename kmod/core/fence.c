// SPDX-License-Identifier: GPL-2.0
/* Jobs that are known by a fence, on an engine that is known from the start. */

#include "job.h"

void gpuprof_fence_queue(struct gpuprof_engine *engine, struct gpuprof_key fence)
{
	struct gpuprof_job_desc desc = { .key = fence, .ctx = fence.major, .seqno = fence.minor };
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);

	accept(dev, engine, &desc);
	gpuprof_unlock(dev, flags);
}

/* A job queued before gpuprof looked still takes the engine's time. */
static noinline void adopt(struct gpuprof_engine *engine, struct gpuprof_key fence)
{
	struct gpuprof_job_desc desc = {
		.key = fence,
		.ctx = fence.major,
		.seqno = fence.minor,
		.owner = &gpuprof_owner_unknown,
		.flags = GPUPROF_RUN_WAIT_UNKNOWN,
	};
	struct gpuprof_job *job = accept(engine->dev, engine, &desc);

	if (job)
		hand_over(engine->dev, job);
}

void gpuprof_fence_submit(struct gpuprof_engine *engine, struct gpuprof_key fence)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, fence);

	if (likely(job))
		submit(dev, engine, job);
	else
		adopt(engine, fence);
	gpuprof_unlock(dev, flags);
}

void gpuprof_fence_complete(struct gpuprof_device *dev, struct gpuprof_key fence, int error)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, fence);

	if (likely(job))
		finish(dev, job, error);
	else
		dev->sum.unmatched += dev->enabled;
	gpuprof_unlock(dev, flags);
}

void gpuprof_fence_run(struct gpuprof_engine *engine, struct gpuprof_key fence, const void *handle)
{
	gpuprof_fence_submit(engine, fence);
}

void gpuprof_fence_done(struct gpuprof_engine *engine, struct gpuprof_key fence, int error)
{
	gpuprof_fence_complete(engine->dev, fence, error);
}
