// SPDX-License-Identifier: GPL-2.0
/*
 * The backends, in the order in which they are attached, detached and shown. Those that
 * time jobs call "clocks", and "unseen" asks how they fare, so these two come after them.
 */

#include "table.h"

struct gpuprof_backend *const gpuprof_backends[] = {
	&gpuprof_i915_backend,
	&gpuprof_kbase_backend,
	&gpuprof_utgard_backend,
	&gpuprof_drm_sched_backend,
	&gpuprof_virtio_backend,
	&gpuprof_kms_backend,
	&gpuprof_devfreq_backend,
	&gpuprof_clocks_backend,
	&gpuprof_unseen_backend,
	&gpuprof_processes_backend,
	NULL,
};
