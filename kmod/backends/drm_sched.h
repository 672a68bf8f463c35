/* SPDX-License-Identifier: GPL-2.0 */
/* How the drm_sched backend learns what a driver's schedulers stand for. */
#ifndef GPUPROF_DRM_SCHED_H
#define GPUPROF_DRM_SCHED_H

#include <drm/gpu_scheduler.h>

#include "core/core.h"

/**
 * enum gpuprof_sched_kind - what a scheduler stands for
 * @GPUPROF_SCHED_FOREIGN: it is another driver's
 * @GPUPROF_SCHED_ENGINE: an engine, for as long as its device lives
 * @GPUPROF_SCHED_QUEUE: one of many queues, which come and go, on an engine or class
 * @GPUPROF_SCHED_IGNORED: no work of the GPU's
 */
enum gpuprof_sched_kind {
	GPUPROF_SCHED_FOREIGN,
	GPUPROF_SCHED_ENGINE,
	GPUPROF_SCHED_QUEUE,
	GPUPROF_SCHED_IGNORED,
};

/*
 * Called in a probe, for a queue at every job. @driver is the name of the device's
 * driver, or "" on kernels whose schedulers do not know their device. @desc holds
 * the scheduler's name, width 1 and GPUPROF_ORDER_ENGINE, to be corrected unless
 * the scheduler is foreign.
 */
typedef enum gpuprof_sched_kind gpuprof_sched_namer(const struct drm_gpu_scheduler *sched,
						    const char *driver,
						    struct gpuprof_engine_desc *desc);

gpuprof_sched_namer gpuprof_sched_name_xe;
gpuprof_sched_namer gpuprof_sched_name_mali;

#endif
