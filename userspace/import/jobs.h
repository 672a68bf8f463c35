/* SPDX-License-Identifier: GPL-2.0 */
/* Jobs in flight, and the engine model that turns their events into runs. */
#ifndef GP_JOBS_H
#define GP_JOBS_H

#include "common/model.h"
#include "import/decoder.h"

/* Keeps the keys of different decoders apart. Its bits above the lowest 8 are the decoder's. */
enum gp_job_family {
	GP_JOBS_GPUPROF,
	GP_JOBS_AMDGPU,
	GP_JOBS_DRM_SCHED,
	GP_JOBS_I915,
	GP_JOBS_KBASE,
	GP_JOBS_REPLAY,
	GP_JOBS_UTGARD,
	GP_JOBS_VIRTIO,
};

struct gp_job_key {
	uint32_t family;
	uint64_t a;
	uint64_t b;
};

/**
 * struct gp_job - a job that has not finished
 * @model: the model's part
 * @key: what its events have in common
 * @next: in its hash bucket, or among the spare jobs
 * @seqno: for its runs
 * @task: who queued it
 * @tag: for its decoder's own use
 * @device: where it is counted if it never finishes
 * @engine: where it was last handed over
 * @handed_over: it has been, at least once
 * @filled_in: it was given time only because later jobs passed it
 * @uncounted: it is no stray if it never finishes
 */
struct gp_job {
	struct gpuprof_model_job model;
	struct gp_job_key key;
	struct gp_job *next;
	uint32_t seqno;
	uint32_t task;
	uint32_t tag;
	uint16_t device;
	uint16_t engine;
	bool handed_over;
	bool filled_in;
	bool uncounted;
};

/* A job whose times are all known, for gp_jobs_replay(). */
struct gp_whole_job {
	int64_t submit_ns;
	int64_t end_ns;
	int64_t queued_ns;
	uint32_t ctx;
	uint32_t seqno;
	uint32_t task;
	uint16_t engine;
	uint8_t flags;
};

/* Finds or adds an engine that jobs can be handed to. @flags go on each of its runs. */
uint32_t gp_jobs_engine(struct gp_decode *decode, uint32_t device, struct gp_text name,
			unsigned int width, enum gpuprof_order order, unsigned int flags);
/* Whether an engine came from gp_jobs_engine(). */
bool gp_jobs_drives(struct gp_decode *decode, uint32_t engine);
/* Its runs from now on are estimates. */
void gp_jobs_doubt_engine(struct gp_decode *decode, uint32_t engine);

struct gp_job *gp_job_lookup(struct gp_decode *decode, uint32_t family, uint64_t a, uint64_t b);

/* In parts, the key travels in registers. */
static inline struct gp_job *gp_job_find(struct gp_decode *decode, struct gp_job_key key)
{
	return gp_job_lookup(decode, key.family, key.a, key.b);
}

/* A job that @event's thread queued. One that held the key before is given up. */
struct gp_job *gp_job_queue(struct gp_decode *decode, struct gp_job_key key, uint32_t device,
			    uint64_t ctx, uint32_t seqno, const struct gp_event *event);
/* The same for a job first seen later in its life, so that its wait is unknown. */
struct gp_job *gp_job_adopt(struct gp_decode *decode, struct gp_job_key key, uint32_t device,
			    uint64_t ctx, uint32_t seqno, int64_t now_ns);
void gp_job_submit(struct gp_decode *decode, struct gp_job *job, uint32_t engine, int64_t now_ns);
/* Takes it off its engine, adding @flags to the run that this ends. */
void gp_job_take_back(struct gp_decode *decode, struct gp_job *job, int64_t now_ns,
		      unsigned int flags);
/* The same for one that proves not to have run. The next has the engine from its own hand-over. */
void gp_job_retract(struct gp_decode *decode, struct gp_job *job);
/* Frees the job. One that was never handed over is counted as unmatched. */
void gp_job_complete(struct gp_decode *decode, struct gp_job *job, int64_t now_ns);
/* Frees a job that no engine holds, and counts nothing. */
void gp_job_forget(struct gp_decode *decode, struct gp_job *job);

/* Runs an array of struct gp_whole_job through their engines' models. Sorts it. */
void gp_jobs_replay(struct gp_decode *decode, GArray *jobs);

struct gp_job_pool *gp_job_pool_new(struct gp_decode *decode);
/* Counts the jobs that are left. */
void gp_job_pool_close(struct gp_job_pool *pool);
void gp_job_pool_free(struct gp_job_pool *pool);

#endif
