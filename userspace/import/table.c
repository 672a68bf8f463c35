// SPDX-License-Identifier: GPL-2.0
/* The decoders. Their order plays no part. */
#include "import/decode.h"
#include "import/table.h"

/* clang-format off */
const struct gp_decoder *const gp_decoders[] = {
	&gp_adreno_decoder,
	&gp_amdgpu_decoder,
	&gp_android_decoder,
	&gp_clock_decoder,
	&gp_counter_decoder,
	&gp_drm_sched_decoder,
	&gp_frame_decoder,
	&gp_frame_marker_decoder,
	&gp_gpuprof_decoder,
	&gp_gpuprof_shown_decoder,
	&gp_gpuprof_thread_decoder,
	&gp_i915_decoder,
	&gp_kbase_decoder,
	&gp_marker_decoder,
	&gp_probe_decoder,
	&gp_process_decoder,
	&gp_record_decoder,
	&gp_region_decoder,
	&gp_scheduler_decoder,
	&gp_status_decoder,
	&gp_utgard_decoder,
	&gp_vblank_decoder,
	&gp_virtio_decoder,
	&gp_wait_decoder,
	&gp_work_period_decoder,
	NULL,
};
/* clang-format on */
