// SPDX-License-Identifier: GPL-2.0
#include "import/events/table.h"

#include "import/state.h"

/* They finish in this order: the last three look at what the others found. */
const struct gp_decoder *const gp_decoders[] = {
	&gp_record_decoder,
	&gp_marker_decoder,
	&gp_frame_decoder,
	&gp_i915_decoder,
	&gp_drm_sched_decoder,
	&gp_amdgpu_decoder,
	&gp_virtio_decoder,
	&gp_kbase_decoder,
	&gp_utgard_decoder,
	&gp_gpuprof_decoder,
	&gp_work_period_decoder,
	&gp_clock_decoder,
	NULL,
};

const struct gp_field gp_fence_fields[] = {
	[GP_FENCE_CONTEXT] = { "context" },
	[GP_FENCE_SEQNO] = { "seqno" },
	{},
};
