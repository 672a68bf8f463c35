/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The driver's side of drm_sched, for fixtures, on the kernels that tests boot.
 * Of those, only 5.10 lacks the arguments' struct, so that also tells whether jobs
 * are armed and carry their own dependencies.
 */
#ifndef GPUPROF_COMPAT_SCHED_DRIVER_H
#define GPUPROF_COMPAT_SCHED_DRIVER_H

#include <drm/gpu_scheduler.h>

struct gpuprof_sched_job {
	struct drm_sched_job base;
	struct dma_fence *dependency;
};

#ifdef GPUPROF_HAVE_SCHED_INIT_ARGS

/* A scheduler that hands over @depth jobs at a time, and never times out. */
static inline int gpuprof_sched_init(struct drm_gpu_scheduler *sched,
				     struct drm_sched_backend_ops *ops, unsigned int depth,
				     const char *name, struct device *dev)
{
	const struct drm_sched_init_args args = {
		.ops = ops,
#ifdef GPUPROF_HAVE_SCHED_NUM_RQS
		.num_rqs = DRM_SCHED_PRIORITY_COUNT,
#endif
		.credit_limit = depth,
		.timeout = MAX_SCHEDULE_TIMEOUT,
		.name = name,
		.dev = dev,
	};

	return drm_sched_init(sched, &args);
}

/* Makes @job ready to push, to run once @after (or NULL) has signalled. */
static inline int gpuprof_sched_job_init(struct gpuprof_sched_job *job,
					 struct drm_sched_entity *entity, struct dma_fence *after)
{
#ifdef GPUPROF_HAVE_SCHED_JOB_CLIENT_ID
	int err = drm_sched_job_init(&job->base, entity, 1, NULL, 0);
#else
	int err = drm_sched_job_init(&job->base, entity, NULL);
#endif

	if (err)
		return err;
	err = drm_sched_job_add_dependency(&job->base, dma_fence_get(after));
	if (err)
		drm_sched_job_cleanup(&job->base);
	else
		drm_sched_job_arm(&job->base);
	return err;
}

static inline void gpuprof_sched_job_push(struct gpuprof_sched_job *job)
{
	drm_sched_entity_push_job(&job->base);
}

#else

static inline struct dma_fence *gpuprof_sched_dependency(struct drm_sched_job *base,
							 struct drm_sched_entity *entity)
{
	return xchg(&container_of(base, struct gpuprof_sched_job, base)->dependency, NULL);
}

static inline int gpuprof_sched_init(struct drm_gpu_scheduler *sched,
				     struct drm_sched_backend_ops *ops, unsigned int depth,
				     const char *name, struct device *dev)
{
	ops->dependency = gpuprof_sched_dependency;
	return drm_sched_init(sched, ops, depth, 0, MAX_SCHEDULE_TIMEOUT, name);
}

static inline int gpuprof_sched_job_init(struct gpuprof_sched_job *job,
					 struct drm_sched_entity *entity, struct dma_fence *after)
{
	int err = drm_sched_job_init(&job->base, entity, NULL);

	job->dependency = err ? NULL : dma_fence_get(after);
	return err;
}

static inline void gpuprof_sched_job_push(struct gpuprof_sched_job *job)
{
	drm_sched_entity_push_job(&job->base, job->base.entity);
}

#endif

static inline void gpuprof_sched_job_cleanup(struct gpuprof_sched_job *job)
{
	dma_fence_put(job->dependency);
	drm_sched_job_cleanup(&job->base);
}

/* Undoes drm_sched_stop(). */
static inline void gpuprof_sched_start(struct drm_gpu_scheduler *sched)
{
#ifdef GPUPROF_HAVE_SCHED_START_BARE
	drm_sched_start(sched);
#else
	/* Either "full recovery", which must be true, or an errno, where 0 is the default. */
	drm_sched_start(sched,
			__same_type(drm_sched_start, void(struct drm_gpu_scheduler *, bool)));
#endif
}

#endif
