// SPDX-License-Identifier: GPL-2.0
/* A job's life, from queueing until it finishes or is dropped. */

#include "model_steps.h"
#include "run.h"

/* A sweep lets go of the lock after this many buckets. */
#define SWEEP_BUCKETS 32

const char *const gpuprof_drop_names[GPUPROF_DROP_COUNT] = {
	[GPUPROF_DROP_CANCELLED] = "cancelled",	  [GPUPROF_DROP_LOST] = "lost",
	[GPUPROF_DROP_TABLE_FULL] = "table_full", [GPUPROF_DROP_TIMEOUT] = "timeout",
	[GPUPROF_DROP_DETACHED] = "detached",	  [GPUPROF_DROP_DISABLED] = "disabled",
};

static const char *engine_name(const struct gpuprof_engine *engine)
{
	static const char none[GPUPROF_ENGINE_LEN];

	return engine ? engine->desc.name : none;
}

/* A context's jobs take consecutive buckets, so a deep queue has no collisions. */
static __always_inline struct hlist_head *bucket(struct gpuprof_device *dev, struct gpuprof_key key)
{
	u32 index = hash_32(key.major, GPUPROF_JOB_HASH_BITS) + (u32)key.minor;

	return &dev->jobs[index % ARRAY_SIZE(dev->jobs)];
}

static __always_inline struct gpuprof_job *find(struct gpuprof_device *dev, struct gpuprof_key key)
{
	struct gpuprof_job *job;

	hlist_for_each_entry(job, bucket(dev, key), node)
		if (job->key.minor == key.minor && job->key.major == key.major)
			break;
	return job;
}

static void take_off(struct gpuprof_device *dev, struct gpuprof_job *job, unsigned int flags)
{
	if (!gpuprof_model_holds(&job->model))
		return;
	gpuprof_model_remove(&job->engine->model, &job->model, dev->now_ns, flags);
	gpuprof_engine_settle(dev, job->engine);
}

static void drop(struct gpuprof_device *dev, struct gpuprof_job *job, enum gpuprof_drop why)
{
	/* Only stopping the accounts leaves no doubt that the job ran until now. */
	take_off(dev, job, why == GPUPROF_DROP_DISABLED ? 0 : GPUPROF_RUN_ESTIMATE);
	trace_gpuprof_job_drop(dev->name, engine_name(job->engine), job->model.ctx, job->seqno,
			       job->owner.tgid, gpuprof_drop_names[why]);
	dev->sum.dropped[why]++;
	gpuprof_job_free(dev, job);
}

static noinline void refuse(struct gpuprof_device *dev, const struct gpuprof_engine *engine,
			    const struct gpuprof_job_desc *desc)
{
	struct gpuprof_owner owner;

	gpuprof_owner_fill(&owner);
	trace_gpuprof_job_drop(dev->name, engine_name(engine), desc->ctx, desc->seqno,
			       (desc->owner ?: &owner)->tgid,
			       gpuprof_drop_names[GPUPROF_DROP_TABLE_FULL]);
	dev->sum.dropped[GPUPROF_DROP_TABLE_FULL]++;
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
		drop(dev, job, GPUPROF_DROP_LOST);
	dev->sum.queued++;
	if (unlikely(!dev->free_jobs) && !gpuprof_pool_take(dev)) {
		refuse(dev, engine, desc);
		return NULL;
	}

	job = dev->free_jobs;
	dev->free_jobs = job->next_free;
	dev->free_count--;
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
		trace_gpuprof_job_queue(dev->name, engine_name(engine), job->model.ctx, job->seqno,
					job->owner.tgid);
	return job;
}

static __always_inline void hand_over(struct gpuprof_device *dev, struct gpuprof_job *job)
{
	struct gpuprof_engine *engine = job->engine;

	model_hand_over(&engine->model, &job->model, dev->now_ns);
	gpuprof_engine_settle(dev, engine);
	trace_gpuprof_job_submit(dev->name, engine->desc.name, job->model.ctx, job->seqno,
				 job->owner.tgid);
}

void gpuprof_job_queue(struct gpuprof_device *dev, struct gpuprof_engine *engine,
		       const struct gpuprof_job_desc *desc)
{
	unsigned long flags = gpuprof_lock(dev);

	accept(dev, engine, desc);
	gpuprof_unlock(dev, flags);
}

bool gpuprof_job_queue_once(struct gpuprof_device *dev, const struct gpuprof_job_desc *desc)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, desc->key);
	bool repeat = job && !job->engine && job->model.ctx == desc->ctx;

	if (!repeat)
		accept(dev, NULL, desc);
	gpuprof_unlock(dev, flags);
	return !repeat;
}

void gpuprof_job_start(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = accept(dev, engine, desc);

	if (job)
		hand_over(dev, job);
	gpuprof_unlock(dev, flags);
}

void gpuprof_job_start_part(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc,
			    u64 queued_ns)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = accept(dev, engine, desc);

	if (job) {
		job->model.queued_ns = min(queued_ns, dev->now_ns);
		hand_over(dev, job);
	}
	gpuprof_unlock(dev, flags);
}

bool gpuprof_job_submit(struct gpuprof_device *dev, struct gpuprof_engine *engine,
			struct gpuprof_key key)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job && !gpuprof_model_holds(&job->model)) {
		if (engine && engine != job->engine) {
			if (job->engine)
				job->engine->in_flight--;
			engine->in_flight++;
			job->engine = engine;
		}
		if (job->engine)
			hand_over(dev, job);
	}
	gpuprof_unlock(dev, flags);
	return job;
}

static bool take_back(struct gpuprof_device *dev, struct gpuprof_key key, unsigned int run_flags)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job) {
		job->preempted |= run_flags && gpuprof_model_holds(&job->model);
		take_off(dev, job, run_flags);
		/* One that was overtaken has now been heard of. */
		job->model.state = GPUPROF_JOB_OFF;
	}
	gpuprof_unlock(dev, flags);
	return job;
}

bool gpuprof_job_preempt(struct gpuprof_device *dev, struct gpuprof_key key)
{
	return take_back(dev, key, GPUPROF_RUN_PREEMPTED);
}

bool gpuprof_job_withdraw(struct gpuprof_device *dev, struct gpuprof_key key)
{
	return take_back(dev, key, 0);
}

bool gpuprof_job_evict(struct gpuprof_device *dev, struct gpuprof_key key)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job && gpuprof_model_holds(&job->model)) {
		struct gpuprof_model *model = &job->engine->model;
		bool running = job->model.state == GPUPROF_JOB_RUNNING;

		gpuprof_model_retract(model, &job->model);
		/* If the engine is idle, it has been since the job seemed to begin. */
		if (running)
			dev->now_ns = max(model->lane[job->model.lane].cursor_ns,
					  dev->level_since_ns);
		gpuprof_engine_settle(dev, job->engine);
	}
	gpuprof_unlock(dev, flags);
	return job;
}

/* Any job's end; gpuprof_job_complete() has a short way for one that is running. */
static noinline void finish(struct gpuprof_device *dev, struct gpuprof_job *job, int error)
{
	struct gpuprof_engine *engine = job->engine;

	/* Hardware runs on until it sees a preemption, and may finish a job that seemed to wait. */
	if (unlikely(job->model.state == GPUPROF_JOB_OFF) &&
	    !(job->model.flags & GPUPROF_RUN_CONTINUED) && (error || !job->preempted)) {
		drop(dev, job, error ? GPUPROF_DROP_CANCELLED : GPUPROF_DROP_LOST);
		return;
	}
	job->error = error;
	gpuprof_model_complete(&engine->model, &job->model, dev->now_ns);
	gpuprof_engine_settle(dev, engine);
}

bool gpuprof_job_complete(struct gpuprof_device *dev, struct gpuprof_key key, int error)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (likely(job && job->model.state == GPUPROF_JOB_RUNNING)) {
		struct gpuprof_engine *engine = job->engine;

		job->error = error;
		model_complete_running(gpuprof_run_book, &engine->model, &job->model, dev->now_ns);
		gpuprof_engine_settle(dev, engine);
	} else if (job) {
		finish(dev, job, error);
	}
	gpuprof_unlock(dev, flags);
	return job;
}

bool gpuprof_job_unmeasured(struct gpuprof_device *dev, struct gpuprof_key key)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job) {
		job->model.flags |= GPUPROF_RUN_UNMEASURED | GPUPROF_RUN_ESTIMATE;
		/* Its early end says nothing of the jobs ahead of it, and takes none of their time. */
		if (job->model.state == GPUPROF_JOB_WAITING) {
			take_off(dev, job, 0);
			job->model.state = GPUPROF_JOB_OVERTAKEN;
		}
		finish(dev, job, 0);
	}
	gpuprof_unlock(dev, flags);
	return job;
}

bool gpuprof_job_drop(struct gpuprof_device *dev, struct gpuprof_key key, enum gpuprof_drop why)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job)
		drop(dev, job, why);
	gpuprof_unlock(dev, flags);
	return job;
}

void gpuprof_job_unmatched(struct gpuprof_device *dev)
{
	unsigned long flags = gpuprof_lock(dev);

	dev->sum.unmatched += dev->enabled;
	gpuprof_unlock(dev, flags);
}

void gpuprof_jobs_sweep(struct gpuprof_device *dev, gpuprof_doom_fn *doom, const void *arg)
{
	struct hlist_head *head = dev->jobs;
	bool more = true;

	while (more) {
		struct hlist_head *end = head + SWEEP_BUCKETS;
		unsigned long flags = gpuprof_lock(dev);
		struct hlist_node *next;
		struct gpuprof_job *job;

		for (; head < end; head++) {
			hlist_for_each_entry_safe(job, next, head, node) {
				enum gpuprof_drop why = doom(dev, job, arg);

				if (why != GPUPROF_KEEP)
					drop(dev, job, why);
			}
		}
		more = dev->in_flight && head < dev->jobs + ARRAY_SIZE(dev->jobs);
		gpuprof_unlock(dev, flags);
	}
}

static enum gpuprof_drop doom_context(struct gpuprof_device *dev, struct gpuprof_job *job,
				      const void *ctx)
{
	return job->model.ctx == *(const u64 *)ctx ? GPUPROF_DROP_CANCELLED : GPUPROF_KEEP;
}

void gpuprof_jobs_cancel(struct gpuprof_device *dev, u64 ctx)
{
	gpuprof_jobs_sweep(dev, doom_context, &ctx);
}
