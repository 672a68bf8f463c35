/* SPDX-License-Identifier: GPL-2.0 */
/* An ordinary job's way through the books, inline for speed. The device's lock is held. */
#ifndef GPUPROF_JOB_H
#define GPUPROF_JOB_H

#include "common/model_steps.h"
#include "run.h"

/* The rarer ways, in job.c. */
void gpuprof_job_report_queue(struct gpuprof_device *dev, const struct gpuprof_job *job);
void gpuprof_job_report_submit(struct gpuprof_device *dev, const struct gpuprof_job *job);
void gpuprof_job_discard(struct gpuprof_device *dev, struct gpuprof_job *job,
			 enum gpuprof_drop why);
void gpuprof_job_refuse(struct gpuprof_device *dev, const struct gpuprof_engine *engine, u64 ctx,
			u64 seqno, const struct gpuprof_owner *owner);
void gpuprof_job_finish_any(struct gpuprof_device *dev, struct gpuprof_job *job, int error);

/* A context's jobs take consecutive buckets, so a deep queue has no collisions. */
static __always_inline struct hlist_head *bucket(struct gpuprof_device *dev, struct gpuprof_key key)
{
	u32 index = hash_32(key.major, GPUPROF_JOB_HASH_BITS) + (u32)key.minor;

	return &dev->jobs[index % ARRAY_SIZE(dev->jobs)];
}

static __always_inline struct gpuprof_job *find(struct gpuprof_device *dev, struct gpuprof_key key)
{
	struct hlist_node *node;

	hlist_for_each(node, bucket(dev, key))
	{
		struct gpuprof_job *job = hlist_entry(node, struct gpuprof_job, node);

		if (likely(job->key.minor == key.minor && job->key.major == key.major))
			return job;
	}
	return NULL;
}

static __always_inline struct gpuprof_job *accept(struct gpuprof_device *dev,
						  struct gpuprof_engine *engine,
						  const struct gpuprof_job_desc *desc)
{
	struct gpuprof_key key = desc->key;
	struct gpuprof_job *job;

	if (unlikely(!dev->enabled))
		return NULL;
	job = find(dev, key);
	if (unlikely(job))
		gpuprof_job_discard(dev, job, GPUPROF_DROP_LOST);
	dev->sum.queued++;
	if (unlikely(!dev->free_jobs) && !gpuprof_pool_take(dev)) {
		gpuprof_job_refuse(dev, engine, desc->ctx, desc->seqno, desc->owner);
		return NULL;
	}

	job = dev->free_jobs;
	dev->free_jobs = job->next_free;
	dev->free_room++;
	dev->in_flight++;
	job->key = key;
	hlist_add_head(&job->node, bucket(dev, key));

	gpuprof_model_job_init(&job->model, desc->ctx, dev->now_ns, desc->flags);
	job->seqno = desc->seqno;
	job->run_ns = 0;
	job->error = 0;
	job->doomed = false;
	job->preempted = false;
	job->engine = engine;
	if (engine)
		engine->in_flight++;
	if (desc->owner)
		job->owner = *desc->owner;
	else
		gpuprof_owner_fill(&job->owner);
	job->client = gpuprof_client_get(dev, &job->owner);
	job->client->in_flight++;

	if (trace_gpuprof_job_queue_enabled())
		gpuprof_job_report_queue(dev, job);
	return job;
}

static __always_inline void hand_over(struct gpuprof_device *dev, struct gpuprof_job *job)
{
	struct gpuprof_engine *engine = job->engine;

	model_hand_over(&engine->model, &job->model, dev->now_ns);
	if (!engine->busy)
		gpuprof_engine_turn(dev, engine, true);
	if (trace_gpuprof_job_submit_enabled())
		gpuprof_job_report_submit(dev, job);
}

static __always_inline void submit(struct gpuprof_device *dev, struct gpuprof_engine *engine,
				   struct gpuprof_job *job)
{
	if (unlikely(job->model.state != GPUPROF_JOB_OFF) && gpuprof_model_holds(&job->model))
		return;
	if (unlikely(engine != job->engine)) {
		if (job->engine)
			job->engine->in_flight--;
		engine->in_flight++;
		job->engine = engine;
	}
	hand_over(dev, job);
}

static __always_inline void finish(struct gpuprof_device *dev, struct gpuprof_job *job, int error)
{
	struct gpuprof_engine *engine = job->engine;

	if (unlikely(job->model.state != GPUPROF_JOB_RUNNING)) {
		gpuprof_job_finish_any(dev, job, error);
		return;
	}
	job->error = error;
	model_complete_running(gpuprof_run_book, &engine->model, &job->model, dev->now_ns);
	if (!engine->model.running)
		gpuprof_engine_turn(dev, engine, false);
}

#endif
