/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Whether what a scheduler's event hands over has the layout of the kernel's headers.
 * These follow no pointer that they have not found readable, and work in any context.
 */
#ifndef GPUPROF_DRM_SCHED_LAYOUT_H
#define GPUPROF_DRM_SCHED_LAYOUT_H

#include <drm/gpu_scheduler.h>

/* Also checks the job's fence and scheduler. */
bool gpuprof_sched_job_fits(const struct drm_sched_job *job);

#endif
