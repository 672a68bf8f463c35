// SPDX-License-Identifier: GPL-2.0
/* The backends, in the order of the "backends" file. */

#include "table.h"

struct gpuprof_backend *const gpuprof_backends[] = {
	&gpuprof_i915_backend,	  &gpuprof_kbase_backend,
	&gpuprof_utgard_backend,  &gpuprof_drm_sched_backend,
	&gpuprof_virtio_backend,  &gpuprof_kms_backend,
	&gpuprof_devfreq_backend, NULL,
};
