/* SPDX-License-Identifier: GPL-2.0 */
/* The decoders that table.c lists. */
#ifndef GP_IMPORT_TABLE_H
#define GP_IMPORT_TABLE_H

#include "import/decoder.h"

extern const struct gp_decoder gp_adreno_decoder;
extern const struct gp_decoder gp_amdgpu_decoder;
extern const struct gp_decoder gp_android_decoder;
extern const struct gp_decoder gp_clock_decoder;
extern const struct gp_decoder gp_counter_decoder;
extern const struct gp_decoder gp_drm_sched_decoder;
extern const struct gp_decoder gp_frame_decoder;
extern const struct gp_decoder gp_frame_marker_decoder;
extern const struct gp_decoder gp_gpuprof_decoder;
extern const struct gp_decoder gp_gpuprof_shown_decoder;
extern const struct gp_decoder gp_gpuprof_thread_decoder;
extern const struct gp_decoder gp_i915_decoder;
extern const struct gp_decoder gp_kbase_decoder;
extern const struct gp_decoder gp_marker_decoder;
extern const struct gp_decoder gp_probe_decoder;
extern const struct gp_decoder gp_process_decoder;
extern const struct gp_decoder gp_record_decoder;
extern const struct gp_decoder gp_region_decoder;
extern const struct gp_decoder gp_scheduler_decoder;
extern const struct gp_decoder gp_status_decoder;
extern const struct gp_decoder gp_utgard_decoder;
extern const struct gp_decoder gp_vblank_decoder;
extern const struct gp_decoder gp_virtio_decoder;
extern const struct gp_decoder gp_wait_decoder;
extern const struct gp_decoder gp_work_period_decoder;

#endif
