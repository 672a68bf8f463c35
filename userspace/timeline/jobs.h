/* SPDX-License-Identifier: GPL-2.0 */
/* Jobs in flight, and the engine model that turns their events into runs. */
#ifndef GP_JOBS_H
#define GP_JOBS_H

#include "common/rings.h"
#include "timeline/builder.h"

/* Keeps the keys of different decoders apart. Its bits above the lowest 8 are the decoder's. */
enum gp_job_family {
	GP_JOBS_GPUPROF,
	GP_JOBS_ADRENO,
	GP_JOBS_AMDGPU,
	GP_JOBS_DRM_SCHED,
	GP_JOBS_I915,
	GP_JOBS_KBASE,
	GP_JOBS_REPLAY,
	GP_JOBS_UTGARD,
	GP_JOBS_VIRTIO,
};

#define GP_NO_ENGINE UINT16_MAX

struct gp_job_key {
	uint32_t family;
	uint64_t a;
	uint64_t b;
};

/**
 * struct gp_open_job - a job that has not finished
 * @model: the model's part
 * @key: what its events have in common
 * @next: in its hash bucket, or among the spare jobs
 * @row: in the timeline's jobs
 * @ran_until_ns: the end of its last run, or its hand-over
 * @signalled_ns: its completion, if that came before its hand-over; else 0
 * @tag: for its decoder's own use
 * @device: where it is counted if it never finishes
 * @engine: where it was last handed over, or GP_NO_ENGINE
 * @handed_over: it has been, at least once
 * @filled_in: it was given time only because later jobs passed it
 * @uncounted: it is no stray if it never finishes
 */
struct gp_open_job {
	struct gpuprof_model_job model;
	struct gp_job_key key;
	struct gp_open_job *next;
	uint32_t row;
	int64_t ran_until_ns;
	int64_t signalled_ns;
	uint32_t tag;
	uint32_t device;
	uint16_t engine;
	bool handed_over;
	bool filled_in;
	bool uncounted;
};

/* A job whose times are all known, for gp_jobs_replay(). */
struct gp_whole_job {
	int64_t submit_ns;
	int64_t end_ns;
	uint32_t row;
	uint16_t engine;
	uint8_t flags;
};

/* Finds or adds an engine that jobs can be handed to. @flags go on each of its runs. */
uint32_t gp_build_modelled_engine(struct gp_builder *builder, enum gp_witness witness,
				  uint32_t device, struct gp_text name, unsigned int width,
				  enum gpuprof_order order, unsigned int flags);
/* What common/rings.h says of a scheduler's name. Valid until the next call. */
const struct gpuprof_ring *gp_build_ring(struct gp_builder *builder, struct gp_text name);
/* Finds or adds the engine that a ring feeds. */
uint32_t gp_build_ring_engine(struct gp_builder *builder, enum gp_witness witness, uint32_t device,
			      const struct gpuprof_ring *ring);
/* Its runs from now on are estimates. */
void gp_jobs_doubt_engine(struct gp_builder *builder, uint32_t engine);

struct gp_open_job *gp_job_find(struct gp_builder *builder, struct gp_job_key key);

/* A job that @thread queued. One that held the key before is given up. */
struct gp_open_job *gp_job_queue(struct gp_builder *builder, struct gp_job_key key, uint32_t device,
				 uint64_t ctx, uint64_t seqno, uint32_t thread, int64_t now_ns);
/* The same for a job first seen later in its life, so that its wait is unknown. */
struct gp_open_job *gp_job_adopt(struct gp_builder *builder, struct gp_job_key key, uint32_t device,
				 uint64_t ctx, uint64_t seqno, int64_t now_ns);
void gp_job_submit(struct gp_builder *builder, struct gp_open_job *job, uint32_t engine,
		   int64_t now_ns);
/* Takes it off its engine, adding @flags to the run that this ends. */
void gp_job_take_back(struct gp_builder *builder, struct gp_open_job *job, int64_t now_ns,
		      unsigned int flags);
/* The same for one that proves not to have run. The next has the engine from its own hand-over. */
void gp_job_retract(struct gp_builder *builder, struct gp_open_job *job);
/* Frees the job. One that was never handed over is counted as unmatched. */
void gp_job_complete(struct gp_builder *builder, struct gp_open_job *job, int64_t now_ns);
/* The same where a completion, written on another CPU, may come just before the hand-over. */
void gp_job_signal(struct gp_builder *builder, struct gp_open_job *job, int64_t now_ns);
/* Frees a job that no engine holds, and counts nothing. */
void gp_job_forget(struct gp_builder *builder, struct gp_open_job *job);

/* Runs an array of struct gp_whole_job through their engines' models. Sorts it. */
void gp_jobs_replay(struct gp_builder *builder, GArray *jobs);

struct gp_job_pool *gp_job_pool_new(struct gp_builder *builder);
/* Counts the jobs that are left. */
void gp_job_pool_close(struct gp_job_pool *pool);
void gp_job_pool_free(struct gp_job_pool *pool);

#endif
