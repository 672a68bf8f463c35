/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_TABLE_H
#define GPUPROF_TABLE_H

#include "hook/hook.h"

extern struct gpuprof_backend gpuprof_i915_backend;
extern struct gpuprof_backend gpuprof_kbase_backend;
extern struct gpuprof_backend gpuprof_utgard_backend;
extern struct gpuprof_backend gpuprof_drm_sched_backend;
extern struct gpuprof_backend gpuprof_virtio_backend;
extern struct gpuprof_backend gpuprof_kms_backend;
extern struct gpuprof_backend gpuprof_devfreq_backend;
extern struct gpuprof_backend gpuprof_processes_backend;
extern struct gpuprof_backend gpuprof_clocks_backend;
extern struct gpuprof_backend gpuprof_unseen_backend;

#endif
