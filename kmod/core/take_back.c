// SPDX-License-Identifier: GPL-2.0
/* The ways in which a job leaves the hardware unfinished: to come back, or for good. */

#include "state.h"

/* A sweep lets go of the lock after this many buckets. */
#define SWEEP_BUCKETS 32

static bool take_back(struct gpuprof_device *dev, struct gpuprof_key key, unsigned int run_flags)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = gpuprof_job_find(dev, key);

	if (job) {
		job->may_have_run |= run_flags && gpuprof_model_holds(&job->model);
		gpuprof_job_take_off(dev, job, run_flags);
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

bool gpuprof_job_reset(struct gpuprof_device *dev, struct gpuprof_key key)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = gpuprof_job_find(dev, key);

	if (job && gpuprof_model_holds(&job->model)) {
		struct gpuprof_model *model = &job->engine->model;

		while (model->first) {
			/* i915 may signal one of these now, and only then run it. */
			gpuprof_job_of(model->first)->may_have_run = true;
			gpuprof_model_recall(model, model->first);
		}
		gpuprof_job_take_off(dev, job, 0);
	}
	gpuprof_unlock(dev, flags);
	return job;
}

static void retract(struct gpuprof_device *dev, struct gpuprof_job *job)
{
	bool running = job->model.state == GPUPROF_JOB_RUNNING;
	u64 now_ns = dev->now_ns;

	gpuprof_model_retract(&job->engine->model, &job->model);
	/* If the engine is idle, it has been since the job seemed to begin. */
	if (running)
		dev->now_ns = max(job->model.lane->cursor_ns, dev->level_since_ns);
	gpuprof_level_update(dev, job->engine);
	dev->now_ns = now_ns;
}

bool gpuprof_job_evict(struct gpuprof_device *dev, struct gpuprof_key key)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = gpuprof_job_find(dev, key);

	if (job && job->model.state == GPUPROF_JOB_SHARED)
		gpuprof_job_take_off(dev, job, 0);
	else if (job && gpuprof_model_holds(&job->model))
		retract(dev, job);
	gpuprof_unlock(dev, flags);
	return job;
}

static void recall(struct gpuprof_device *dev, struct gpuprof_job *job, struct gpuprof_switch leave)
{
	/* The driver recalls the holder last, and recalls no more until the engine has switched. */
	gpuprof_switch_doubt(job);
	job->may_have_run = true;
	gpuprof_model_recall(&job->engine->model, &job->model);
	if (gpuprof_model_recalled(&job->model)) {
		job->engine->recalled = leave;
		job->engine->guess.holder = NULL;
		gpuprof_drift_prepare(job);
		gpuprof_gate_close(job->engine);
		WRITE_ONCE(dev->switch_due, true);
	}
}

bool gpuprof_job_recall(struct gpuprof_device *dev, struct gpuprof_key key,
			struct gpuprof_switch leave)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = gpuprof_job_find(dev, key);

	if (job && gpuprof_model_holds(&job->model)) {
		/* If those ahead have ended and are yet to say so, this is the one that runs. */
		gpuprof_jobs_finish_ended(job->engine, job);
		recall(dev, job, leave);
	}
	gpuprof_unlock(dev, flags);
	return job;
}

void gpuprof_fence_recall(struct gpuprof_engine *engine, struct gpuprof_key fence,
			  const void *handle, struct gpuprof_switch leave)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_model_job *holder = engine->model.lane[0].job;
	struct gpuprof_job *job;

	if (holder) {
		gpuprof_run_give_away(engine, fence);
		retract(dev, gpuprof_job_of(holder));
	}
	job = gpuprof_job_adopt_uncounted(engine, fence, handle);
	if (job)
		recall(dev, job, leave);
	gpuprof_unlock(dev, flags);
}

static void switch_out(struct gpuprof_engine *engine, bool certain)
{
	struct gpuprof_lane *lane = engine->model.lane;
	struct gpuprof_job *job;

	gpuprof_jobs_finish_ended(engine, NULL);
	job = gpuprof_recalled_holder(engine);
	if (!job)
		return;
	/*
	 * Another context has left, so the holder had only just been given the engine.
	 * Most likely the hardware has gone straight past it. The next switch will tell.
	 */
	if (!certain)
		job->model.flags |= GPUPROF_RUN_ESTIMATE;
	else
		gpuprof_drift_check(job);
	gpuprof_model_switch(&engine->model, lane, engine->dev->now_ns);
	if (!certain && lane->job) {
		lane->job->flags |= GPUPROF_RUN_ESTIMATE;
		engine->guess = (struct gpuprof_guess){ lane->job, job->key };
	}
	gpuprof_engine_update(engine->dev, engine);
}

/* If the context that leaves is the one that seemed to be passed over, it has been running. */
static void settle_guess(struct gpuprof_engine *engine, bool was_running)
{
	struct gpuprof_job *job = gpuprof_job_find(engine->dev, engine->guess.passed);

	if (job && was_running)
		gpuprof_guess_undo(engine, job);
	engine->guess.holder = NULL;
}

void gpuprof_context_switch(struct gpuprof_device *dev, struct gpuprof_switch left)
{
	struct gpuprof_engine *engine;
	unsigned long flags;
	bool due = false;

	if (likely(!READ_ONCE(dev->switch_due)))
		return;
	flags = gpuprof_lock(dev);
	for (engine = dev->engines; engine < dev->engines + dev->engine_count; engine++) {
		bool recalled = gpuprof_recalled_holder(engine);
		bool same = engine->recalled.context == left.context;

		if (!same && engine->recalled.engine != left.engine)
			due |= recalled;
		else if (recalled)
			switch_out(engine, same);
		else if (engine->guess.holder)
			settle_guess(engine, same);
		due |= !!engine->guess.holder;
	}
	WRITE_ONCE(dev->switch_due, due);
	gpuprof_unlock(dev, flags);
}

bool gpuprof_job_drop(struct gpuprof_device *dev, struct gpuprof_key key, enum gpuprof_drop why)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = gpuprof_job_find(dev, key);

	if (job)
		gpuprof_job_discard(dev, job, why);
	gpuprof_unlock(dev, flags);
	return job;
}

void gpuprof_jobs_sweep(struct gpuprof_device *dev, gpuprof_judge_fn *judge, const void *arg)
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
				enum gpuprof_drop why = judge(dev, job, arg);

				if (why != GPUPROF_KEEP)
					gpuprof_job_discard(dev, job, why);
			}
		}
		more = (dev->in_flight || dev->uncounted) &&
		       head < dev->jobs + ARRAY_SIZE(dev->jobs);
		gpuprof_unlock(dev, flags);
	}
}
