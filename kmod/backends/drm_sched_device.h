/* SPDX-License-Identifier: GPL-2.0 */
/* Which GPU a scheduler belongs to. */
#ifndef GPUPROF_DRM_SCHED_DEVICE_H
#define GPUPROF_DRM_SCHED_DEVICE_H

#include <drm/gpu_scheduler.h>

#include "hook/gpus.h"

/*
 * Sets the name and the driver in @gpu; the driver is "" if it is unknown, and may last only
 * as long as the scheduler. Called in a tracepoint's probe.
 */
void gpuprof_sched_find_gpu(const struct drm_gpu_scheduler *sched, struct gpuprof_gpu *gpu);
/* Frees the numbers of GPUs whose names were unknown. No probe may be running. */
void gpuprof_sched_forget_gpus(void);

#endif
