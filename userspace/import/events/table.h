/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_DECODER_TABLE_H
#define GP_DECODER_TABLE_H

#include "import/decoder.h"

extern const struct gp_decoder gp_amdgpu_decoder;
extern const struct gp_decoder gp_clock_decoder;
extern const struct gp_decoder gp_drm_sched_decoder;
extern const struct gp_decoder gp_frame_decoder;
extern const struct gp_decoder gp_gpuprof_decoder;
extern const struct gp_decoder gp_i915_decoder;
extern const struct gp_decoder gp_kbase_decoder;
extern const struct gp_decoder gp_marker_decoder;
extern const struct gp_decoder gp_record_decoder;
extern const struct gp_decoder gp_utgard_decoder;
extern const struct gp_decoder gp_virtio_decoder;
extern const struct gp_decoder gp_work_period_decoder;

/* The fields of dma_fence_signaled, which two decoders read. */
enum {
	GP_FENCE_CONTEXT,
	GP_FENCE_SEQNO
};
extern const struct gp_field gp_fence_fields[];

#endif
