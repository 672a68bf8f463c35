// SPDX-License-Identifier: GPL-2.0
/* The decoders. Their order plays no part. */
#include "import/decode.h"

/* clang-format off */
#define DECODERS(row) \
	row(adreno) \
	row(amdgpu) \
	row(android) \
	row(clock) \
	row(counter) \
	row(drm_sched) \
	row(frame) \
	row(frame_marker) \
	row(gpuprof) \
	row(gpuprof_shown) \
	row(gpuprof_thread) \
	row(i915) \
	row(kbase) \
	row(marker) \
	row(probe) \
	row(process) \
	row(record) \
	row(region) \
	row(scheduler) \
	row(status) \
	row(utgard) \
	row(vblank) \
	row(virtio) \
	row(wait) \
	row(work_period)
/* clang-format on */

#define DECLARE(name) extern const struct gp_decoder gp_##name##_decoder;
#define LIST(name) &gp_##name##_decoder,

DECODERS(DECLARE)

const struct gp_decoder *const gp_decoders[] = { DECODERS(LIST) NULL };
