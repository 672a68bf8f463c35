/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_DRM_H
#define GPUPROF_COMPAT_DRM_H

#include <drm/drm_atomic.h>
#include <drm/gpu_scheduler.h>

#ifdef GPUPROF_HAVE_STRUCT_ATOMIC_COMMIT
#define gpuprof_atomic_commit drm_atomic_commit
#else
#define gpuprof_atomic_commit drm_atomic_state
#endif

/* NULL on kernels whose schedulers do not know their device. */
static inline struct device *gpuprof_sched_device(const struct drm_gpu_scheduler *sched)
{
#ifdef GPUPROF_HAVE_SCHED_DEV
	return sched->dev;
#else
	return NULL;
#endif
}

/* How much a scheduler hands over at a time; 0 on kernels that do not count it in credits. */
static inline u32 gpuprof_sched_credits(const struct drm_gpu_scheduler *sched)
{
#ifdef GPUPROF_HAVE_SCHED_CREDIT_LIMIT
	return sched->credit_limit;
#else
	return 0;
#endif
}

#endif
