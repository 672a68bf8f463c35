/* SPDX-License-Identifier: GPL-2.0 */
/* What xe's and panfrost's schedulers stand for, beyond what their names tell. */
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
 * These are called in a tracepoint's probe when a scheduler is first met, and may be
 * called again. @desc holds what common/rings.c says of its name, to be corrected.
 * @driver is the name of the GPU's driver, or "" if that is unknown.
 */
enum gpuprof_sched_kind gpuprof_sched_name_xe(const struct drm_gpu_scheduler *sched,
					      const char *driver, struct gpuprof_engine_desc *desc);
void gpuprof_sched_name_panfrost(const struct drm_gpu_scheduler *sched,
				 struct gpuprof_engine_desc *desc);

#endif
