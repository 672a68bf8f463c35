// SPDX-License-Identifier: GPL-2.0
/* A job's life, from queueing until it finishes or is dropped. */

#include "job.h"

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

noinline void gpuprof_job_report_queue(struct gpuprof_device *dev, const struct gpuprof_job *job)
{
	trace_gpuprof_job_queue(dev->name, engine_name(job->engine), job->model.ctx, job->seqno,
				job->owner.tgid);
}

noinline void gpuprof_job_report_submit(struct gpuprof_device *dev, const struct gpuprof_job *job)
{
	trace_gpuprof_job_submit(dev->name, job->engine->desc.name, job->model.ctx, job->seqno,
				 job->owner.tgid);
}

static void take_off(struct gpuprof_device *dev, struct gpuprof_job *job, unsigned int flags)
{
	if (!gpuprof_model_holds(&job->model))
		return;
	gpuprof_model_remove(&job->engine->model, &job->model, dev->now_ns, flags);
	gpuprof_engine_settle(dev, job->engine);
}

void gpuprof_job_discard(struct gpuprof_device *dev, struct gpuprof_job *job, enum gpuprof_drop why)
{
	/* Only stopping the accounts leaves no doubt that the job ran until now. */
	take_off(dev, job, why == GPUPROF_DROP_DISABLED ? 0 : GPUPROF_RUN_ESTIMATE);
	trace_gpuprof_job_drop(dev->name, engine_name(job->engine), job->model.ctx, job->seqno,
			       job->owner.tgid, gpuprof_drop_names[why]);
	dev->sum.dropped[why]++;
	if (job->engine)
		job->engine->in_flight--;
	gpuprof_job_free(dev, job);
}

void gpuprof_job_refuse(struct gpuprof_device *dev, const struct gpuprof_engine *engine, u64 ctx,
			u64 seqno, const struct gpuprof_owner *owner)
{
	struct gpuprof_owner task;

	gpuprof_owner_fill(&task);
	trace_gpuprof_job_drop(dev->name, engine_name(engine), ctx, seqno, (owner ?: &task)->tgid,
			       gpuprof_drop_names[GPUPROF_DROP_TABLE_FULL]);
	dev->sum.dropped[GPUPROF_DROP_TABLE_FULL]++;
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

	if (job && (engine || job->engine))
		submit(dev, engine ?: job->engine, job);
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
			dev->now_ns = max(job->model.lane->cursor_ns, dev->level_since_ns);
		gpuprof_engine_settle(dev, job->engine);
	}
	gpuprof_unlock(dev, flags);
	return job;
}

void gpuprof_job_finish_any(struct gpuprof_device *dev, struct gpuprof_job *job, int error)
{
	struct gpuprof_engine *engine = job->engine;

	/* Hardware runs on until it sees a preemption, and may finish a job that seemed to wait. */
	if (unlikely(job->model.state == GPUPROF_JOB_OFF) &&
	    !(job->model.flags & GPUPROF_RUN_CONTINUED) && (error || !job->preempted)) {
		gpuprof_job_discard(dev, job, error ? GPUPROF_DROP_CANCELLED : GPUPROF_DROP_LOST);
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

	if (job)
		finish(dev, job, error);
	gpuprof_unlock(dev, flags);
	return job;
}

bool gpuprof_job_unmeasured(struct gpuprof_device *dev, struct gpuprof_key key)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job) {
		u64 finished = dev->sum.finished;

		job->model.flags |= GPUPROF_RUN_UNMEASURED | GPUPROF_RUN_ESTIMATE;
		/* Its early end says nothing of the jobs ahead of it, and takes none of their time. */
		if (job->model.state == GPUPROF_JOB_WAITING) {
			take_off(dev, job, 0);
			job->model.state = GPUPROF_JOB_OVERTAKEN;
		}
		gpuprof_job_finish_any(dev, job, 0);
		/* One that was never handed over is dropped instead. */
		dev->sum.unmeasured += dev->sum.finished != finished;
	}
	gpuprof_unlock(dev, flags);
	return job;
}

bool gpuprof_job_drop(struct gpuprof_device *dev, struct gpuprof_key key, enum gpuprof_drop why)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job)
		gpuprof_job_discard(dev, job, why);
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
					gpuprof_job_discard(dev, job, why);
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
