// SPDX-License-Identifier: GPL-2.0
/*
 * A job's life: it is accepted, handed over, given runs by its engine's model, and
 * finished or dropped. Each run is added to the accumulators and reported in one
 * place, so that debugfs and a recording always agree.
 *
 * The static functions are called with the device's lock held. Those marked
 * __always_inline are the steps of an ordinary job, and scripts/bench shows their cost.
 */

#include "client.h"
#include "common/model_steps.h"
#include "threads/threads.h"

const char *const gpuprof_drop_names[GPUPROF_DROP_COUNT] = {
	[GPUPROF_DROP_CANCELLED] = "cancelled",	  [GPUPROF_DROP_LOST] = "lost",
	[GPUPROF_DROP_TABLE_FULL] = "table_full", [GPUPROF_DROP_TIMEOUT] = "timeout",
	[GPUPROF_DROP_DETACHED] = "detached",	  [GPUPROF_DROP_DISABLED] = "disabled",
};

/* A context's jobs take consecutive buckets, so a deep queue has no collisions. */
static struct hlist_head *bucket(struct gpuprof_device *dev, struct gpuprof_key key)
{
	u32 index = hash_32(key.major, GPUPROF_JOB_HASH_BITS) + (u32)key.minor;

	return &dev->jobs[index % ARRAY_SIZE(dev->jobs)];
}

static __always_inline struct gpuprof_job *find(struct gpuprof_device *dev, struct gpuprof_key key)
{
	struct gpuprof_job *job;

	hlist_for_each_entry(job, bucket(dev, key), node)
		if (likely(gpuprof_same_key(job->key, key)))
			break;
	return job;
}

struct gpuprof_job *gpuprof_job_find(struct gpuprof_device *dev, struct gpuprof_key key)
{
	return find(dev, key);
}

static __always_inline void free_job(struct gpuprof_device *dev, struct gpuprof_job *job)
{
	if (unlikely(job->in_await))
		gpuprof_stall_forget(dev, job);
	__hlist_del(&job->node);
	job->client->in_flight--;
	job->cgroup->in_flight--;
	job->next_free = dev->free_jobs;
	dev->free_jobs = job;
	if (unlikely(!--dev->free_room))
		gpuprof_pool_give(dev);
}

/* Counts the end of a job that is none of the device's. One that was refused has been counted. */
static void count_unmatched(struct gpuprof_device *dev)
{
	if (dev->refused)
		dev->refused--;
	else
		dev->sum.unmatched += dev->enabled;
}

static struct gpuprof_run describe_run(const struct gpuprof_job *job, u64 end_ns, u64 run_ns)
{
	return (struct gpuprof_run){
		.ctx = job->model.ctx,
		.seqno = job->seqno,
		.end_ns = end_ns,
		.late_ns = job->engine->dev->now_ns - end_ns,
		.run_ns = run_ns,
		.wait_ns = job->model.wait_ns,
		.error = job->error,
		.width = job->engine->desc.width,
		.serial = ++job->engine->serial,
	};
}

static noinline void report_run(const struct gpuprof_job *job, u64 end_ns, u64 run_ns, u64 cycles,
				unsigned int flags)
{
	struct gpuprof_run run = describe_run(job, end_ns, run_ns);

	run.cycles = cycles;
	run.flags = job->uncounted ? flags | GPUPROF_RUN_PARTIAL : flags;
	trace_gpuprof_job_complete(job->engine->dev->name, job->engine->desc.name, &job->owner,
				   &run);
}

static noinline void add_stall(struct gpuprof_job *job, u64 end_ns, u64 stalled_ns)
{
	struct gpuprof_run run;

	job->engine->sum.stalled_ns += stalled_ns;
	if (!stalled_ns || !trace_gpuprof_job_stall_enabled())
		return;
	run = describe_run(job, end_ns, stalled_ns);
	gpuprof_stall_report(job->engine->dev, job, &run);
}

static __always_inline void add_wait(struct gpuprof_engine *engine, struct gpuprof_job *job)
{
	u64 wait_ns = job->model.wait_ns;

	engine->sum.waits++;
	engine->sum.wait_ns += wait_ns;
	job->client->sum.wait_ns += wait_ns;
	job->cgroup->sum.wait_ns += wait_ns;
	if (wait_ns > engine->sum.max_wait_ns)
		engine->sum.max_wait_ns = wait_ns;
}

static __always_inline void add_job(struct gpuprof_device *dev, struct gpuprof_engine *engine,
				    struct gpuprof_job *job)
{
	u64 latency_us = div_u64(dev->now_ns - job->model.queued_ns, NSEC_PER_USEC);

	dev->in_flight--;
	dev->sum.finished++;
	engine->sum.jobs++;
	if (unlikely(job->error))
		engine->sum.errors++;
	if (job->run_ns > engine->sum.max_run_ns)
		engine->sum.max_run_ns = job->run_ns;
	engine->sum.latency[min_t(unsigned int, fls64(latency_us), GPUPROF_LATENCY_BUCKETS - 1)]++;
	job->client->sum.jobs++;
	job->cgroup->sum.jobs++;
}

static __always_inline void add_run(struct gpuprof_model *model, struct gpuprof_model_job *part,
				    u64 start_ns, u64 end_ns, unsigned int flags)
{
	struct gpuprof_engine *engine = container_of(model, struct gpuprof_engine, model);
	struct gpuprof_job *job = gpuprof_job_of(part);
	struct gpuprof_device *dev = engine->dev;
	u64 run_ns = end_ns - start_ns, cycles;

	if (unlikely(flags & GPUPROF_RUN_STALLED)) {
		add_stall(job, end_ns, run_ns);
		if (flags & GPUPROF_RUN_PARTIAL)
			return;
		/* It ended before the job that it awaited was seen to. */
		flags = (flags & ~GPUPROF_RUN_STALLED) | GPUPROF_RUN_ESTIMATE;
		part->wait_ns = end_ns - part->queued_ns;
		run_ns = 0;
	}

	engine->sum.flags |= flags;
	engine->sum.busy_ns += run_ns;
	job->client->sum.busy_ns += run_ns;
	job->cgroup->sum.busy_ns += run_ns;
	job->run_ns += run_ns;
	cycles = gpuprof_cycles(dev, run_ns);
	if (cycles) {
		engine->sum.cycles += cycles;
		job->client->sum.cycles += cycles;
		job->cgroup->sum.cycles += cycles;
	}
	if (!(flags & (GPUPROF_RUN_CONTINUED | GPUPROF_RUN_WAIT_UNKNOWN)))
		add_wait(engine, job);
	if (trace_gpuprof_job_complete_enabled())
		report_run(job, end_ns, run_ns, cycles, flags);

	if (unlikely(flags & GPUPROF_RUN_PARTIAL)) {
		engine->sum.preemptions += !!(flags & GPUPROF_RUN_PREEMPTED);
		return;
	}
	if (likely(!job->uncounted)) {
		add_job(dev, engine, job);
	} else {
		dev->uncounted--;
		count_unmatched(dev);
	}
	engine->finished_ns = dev->now_ns;
	engine->in_flight--;
	free_job(dev, job);
}

void gpuprof_run_emit(struct gpuprof_model *model, struct gpuprof_model_job *part, u64 start_ns,
		      u64 end_ns, unsigned int flags)
{
	add_run(model, part, start_ns, end_ns, flags);
}

void gpuprof_runs_flush(struct gpuprof_device *dev, u64 min_ns)
{
	struct gpuprof_engine *engine;

	for (engine = dev->engines; engine < dev->engines + dev->engine_count; engine++) {
		if (engine->shares.count)
			gpuprof_shares_flush(&engine->shares, dev->now_ns, min_ns);
		else if (engine->model.running)
			gpuprof_model_flush(&engine->model, dev->now_ns, min_ns);
	}
}

/* Stands for time that is not any followed job's, and so only ever has partial runs. */
static struct gpuprof_job stand_in(struct gpuprof_engine *engine, const struct gpuprof_owner *owner,
				   u64 ctx, u64 seqno)
{
	struct gpuprof_client *client = gpuprof_client_get(engine->dev, owner);

	return (struct gpuprof_job){
		.model = { .ctx = ctx, .flags = GPUPROF_RUN_WAIT_UNKNOWN },
		.engine = engine,
		.client = client,
		.cgroup = client->cgroup,
		.seqno = seqno,
		.owner = *owner,
	};
}

/* Gives a job that the engine does not hold the time since its last run ended. */
static void give_run(struct gpuprof_engine *engine, struct gpuprof_job *job)
{
	u64 now_ns = engine->dev->now_ns;

	if (engine->shares.model)
		gpuprof_shares_give_run(&engine->shares,
					gpuprof_context_working(engine, job->model.ctx),
					&job->model, now_ns);
	else
		gpuprof_model_give_run(&engine->model, &job->model, now_ns);
}

void gpuprof_run_give_away(struct gpuprof_engine *engine, struct gpuprof_key fence)
{
	struct gpuprof_job job = stand_in(engine, &gpuprof_owner_unknown, fence.major, fence.minor);

	give_run(engine, &job);
}

void gpuprof_activity(struct gpuprof_engine *engine, const struct gpuprof_owner *owner, u64 ctx,
		      u64 end_ns, u64 active_ns)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);

	/* It is reported late, so some of it may belong to the epoch before. */
	end_ns = min(end_ns, dev->now_ns);
	if (dev->enabled && end_ns > dev->since_ns) {
		struct gpuprof_job job = stand_in(engine, owner, ctx, 0);

		gpuprof_run_emit(&engine->model, &job.model,
				 end_ns - min(active_ns, end_ns - dev->since_ns), end_ns,
				 GPUPROF_RUN_ACTIVITY | GPUPROF_RUN_PARTIAL |
					 GPUPROF_RUN_WAIT_UNKNOWN);
	}
	gpuprof_unlock(dev, flags);
}

void gpuprof_job_take_off(struct gpuprof_device *dev, struct gpuprof_job *job, unsigned int flags)
{
	struct gpuprof_engine *engine = job->engine;

	if (!gpuprof_model_holds(&job->model))
		return;
	if (job->model.state == GPUPROF_JOB_SHARED)
		gpuprof_shares_remove(&engine->shares, job->share, &job->model, dev->now_ns);
	else
		gpuprof_model_remove(&engine->model, &job->model, dev->now_ns, flags);
	gpuprof_engine_update(dev, engine);
}

void gpuprof_job_discard(struct gpuprof_device *dev, struct gpuprof_job *job, enum gpuprof_drop why)
{
	/* Only stopping the accounts leaves no doubt that the job ran until now. */
	gpuprof_job_take_off(dev, job, why == GPUPROF_DROP_DISABLED ? 0 : GPUPROF_RUN_ESTIMATE);
	if (job->uncounted) {
		dev->uncounted--;
	} else {
		trace_gpuprof_job_drop(dev->name, gpuprof_engine_label(job->engine), job->model.ctx,
				       job->seqno, job->owner.tgid, gpuprof_drop_names[why]);
		dev->sum.dropped[why]++;
		dev->in_flight--;
	}
	if (job->engine)
		job->engine->in_flight--;
	free_job(dev, job);
	if (dev->awaits_due)
		gpuprof_stalls_release(dev);
}

/* Counts a job that found the table full, once however often its driver offers it. */
static noinline void refuse(struct gpuprof_device *dev, const struct gpuprof_engine *engine,
			    const struct gpuprof_job_desc *desc)
{
	struct gpuprof_owner task;

	if (dev->refused && gpuprof_same_key(desc->key, dev->last_refused))
		return;
	gpuprof_owner_fill(&task);
	trace_gpuprof_job_drop(dev->name, gpuprof_engine_label(engine), desc->ctx, desc->seqno,
			       (desc->owner ?: &task)->tgid,
			       gpuprof_drop_names[GPUPROF_DROP_TABLE_FULL]);
	dev->sum.queued++;
	dev->sum.dropped[GPUPROF_DROP_TABLE_FULL]++;
	dev->refused++;
	dev->last_refused = desc->key;
}

static __always_inline bool has_room(struct gpuprof_device *dev)
{
	return likely(dev->free_jobs) || gpuprof_pool_take(dev);
}

/* Puts a job in the table, which has room. */
static __always_inline struct gpuprof_job *new_job(struct gpuprof_device *dev,
						   struct gpuprof_engine *engine,
						   const struct gpuprof_job_desc *desc)
{
	struct gpuprof_job *job = dev->free_jobs;

	dev->free_jobs = job->next_free;
	dev->free_room++;
	job->key = desc->key;
	hlist_add_head(&job->node, bucket(dev, desc->key));

	gpuprof_model_job_init(&job->model, desc->ctx, dev->now_ns, desc->flags);
	job->handle = desc->handle;
	job->seqno = desc->seqno;
	job->run_ns = 0;
	job->error = 0;
	job->overdue = false;
	job->may_have_run = false;
	job->uncounted = false;
	job->early = false;
	job->in_await = false;
	job->has_origin = false;
	job->gate = 0;
	job->engine = engine;
	if (engine)
		engine->in_flight++;
	if (desc->owner)
		job->owner = *desc->owner;
	else
		gpuprof_owner_fill(&job->owner);
	if (unlikely(READ_ONCE(gpuprof_threads_watching)) && job->owner.pid == current->pid &&
	    gpuprof_in_process())
		gpuprof_thread_uses_gpu();
	job->client = gpuprof_client_get(dev, &job->owner);
	job->client->in_flight++;
	job->cgroup = job->client->cgroup;
	job->cgroup->in_flight++;
	return job;
}

static noinline void report_queue(struct gpuprof_device *dev, const struct gpuprof_job *job)
{
	trace_gpuprof_job_queue(dev->name, gpuprof_engine_label(job->engine), job->model.ctx,
				job->seqno, job->owner.tgid);
}

static __always_inline struct gpuprof_job *accept(struct gpuprof_device *dev,
						  struct gpuprof_engine *engine,
						  const struct gpuprof_job_desc *desc)
{
	struct gpuprof_job *job;

	if (unlikely(!dev->enabled))
		return NULL;
	job = find(dev, desc->key);
	if (unlikely(job)) {
		if (job->early) {
			job->early = false;
			return job;
		}
		gpuprof_job_discard(dev, job, GPUPROF_DROP_LOST);
	}
	if (!has_room(dev)) {
		refuse(dev, engine, desc);
		return NULL;
	}
	job = new_job(dev, engine, desc);
	dev->sum.queued++;
	dev->in_flight++;
	if (trace_gpuprof_job_queue_enabled())
		report_queue(dev, job);
	return job;
}

/* One copy of accept(), for the calls that come seldom. */
static noinline struct gpuprof_job *accept_any(struct gpuprof_device *dev,
					       struct gpuprof_engine *engine,
					       const struct gpuprof_job_desc *desc)
{
	return accept(dev, engine, desc);
}

void gpuprof_job_queue(struct gpuprof_device *dev, struct gpuprof_engine *engine,
		       const struct gpuprof_job_desc *desc)
{
	unsigned long flags = gpuprof_lock(dev);

	accept(dev, engine, desc);
	gpuprof_unlock(dev, flags);
}

void gpuprof_fence_queue(struct gpuprof_engine *engine, struct gpuprof_key fence)
{
	struct gpuprof_job_desc desc = { .key = fence, .ctx = fence.major, .seqno = fence.minor };
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);

	accept(dev, engine, &desc);
	gpuprof_unlock(dev, flags);
}

bool gpuprof_job_queue_once(struct gpuprof_device *dev, const struct gpuprof_job_desc *desc)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, desc->key);
	bool repeat = job && !job->engine && job->model.ctx == desc->ctx;

	if (!repeat)
		accept_any(dev, NULL, desc);
	gpuprof_unlock(dev, flags);
	return !repeat;
}

void gpuprof_job_await(struct gpuprof_device *dev, struct gpuprof_engine *engine,
		       const struct gpuprof_job_desc *desc, struct gpuprof_key awaited)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *other = find(dev, awaited);
	struct gpuprof_job *job = other ? accept_any(dev, engine, desc) : NULL;

	if (job) {
		job->early = true;
		gpuprof_stall_add(dev, job, other, false);
	}
	gpuprof_unlock(dev, flags);
}

static noinline void report_submit(struct gpuprof_device *dev, const struct gpuprof_job *job)
{
	if (job->uncounted)
		return;
	trace_gpuprof_job_submit(dev->name, job->engine->desc.name, job->model.ctx, job->seqno,
				 job->owner.tgid);
}

static __always_inline void hand_over(struct gpuprof_device *dev, struct gpuprof_job *job)
{
	struct gpuprof_engine *engine = job->engine;

	if (engine->shares.model) {
		job->share = gpuprof_context_share(dev, job);
		gpuprof_shares_submit(&engine->shares, job->share, &job->model, dev->now_ns);
	} else {
		if (engine->desc.meter_khz && !engine->model.running)
			gpuprof_lone_job_begin(engine, job);
		model_hand_over(&engine->model, &job->model, dev->now_ns);
	}
	gpuprof_level_update(dev, engine);
	if (trace_gpuprof_job_submit_enabled())
		report_submit(dev, job);
}

/* Returns false if the job is still on the engine that it is handed to, and so needs no more. */
static noinline bool prepare_resubmit(struct gpuprof_device *dev, struct gpuprof_engine *engine,
				      struct gpuprof_job *job)
{
	if (gpuprof_model_holds(&job->model)) {
		if (engine == job->engine || !gpuprof_model_recalled(&job->model)) {
			gpuprof_model_submit(&job->engine->model, &job->model, dev->now_ns);
			gpuprof_engine_update(dev, job->engine);
			return false;
		}
		/* It has moved to another engine, so its switch was missed. */
		gpuprof_job_take_off(dev, job, GPUPROF_RUN_PREEMPTED | GPUPROF_RUN_ESTIMATE);
	}
	if (job->engine)
		job->engine->in_flight--;
	engine->in_flight++;
	job->engine = engine;
	if (dev->has_gates)
		gpuprof_gate_approach(job);
	return true;
}

static __always_inline void submit(struct gpuprof_device *dev, struct gpuprof_engine *engine,
				   struct gpuprof_job *job)
{
	if (likely(job->model.state == GPUPROF_JOB_OFF && engine == job->engine && !job->gate) ||
	    prepare_resubmit(dev, engine, job))
		hand_over(dev, job);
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

void gpuprof_job_has_run(struct gpuprof_engine *engine, struct gpuprof_key key)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job && job->model.state == GPUPROF_JOB_OFF && !job->may_have_run) {
		prepare_resubmit(dev, engine, job);
		job->may_have_run = true;
		job->model.flags |= GPUPROF_RUN_ESTIMATE | GPUPROF_RUN_WAIT_UNKNOWN;
		give_run(engine, job);
	}
	gpuprof_unlock(dev, flags);
}

static struct gpuprof_job *start(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc,
				 u64 queued_ns)
{
	struct gpuprof_job *job = accept_any(engine->dev, engine, desc);

	if (job) {
		job->model.queued_ns = min(queued_ns, engine->dev->now_ns);
		hand_over(engine->dev, job);
	}
	return job;
}

void gpuprof_job_start_part(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc,
			    u64 queued_ns)
{
	unsigned long flags = gpuprof_lock(engine->dev);

	start(engine, desc, queued_ns);
	gpuprof_unlock(engine->dev, flags);
}

void gpuprof_job_start(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc)
{
	gpuprof_job_start_part(engine, desc, U64_MAX);
}

static struct gpuprof_job_desc describe_unknown(struct gpuprof_key fence, const void *handle)
{
	return (struct gpuprof_job_desc){
		.key = fence,
		.ctx = fence.major,
		.seqno = fence.minor,
		.owner = &gpuprof_owner_unknown,
		.handle = handle,
		.flags = GPUPROF_RUN_WAIT_UNKNOWN,
	};
}

struct gpuprof_job *gpuprof_job_adopt_uncounted(struct gpuprof_engine *engine,
						struct gpuprof_key fence, const void *handle)
{
	struct gpuprof_job_desc desc = describe_unknown(fence, handle);
	struct gpuprof_device *dev = engine->dev;
	struct gpuprof_job *job;

	if (!dev->enabled || find(dev, fence) || !has_room(dev))
		return NULL;
	job = new_job(dev, engine, &desc);
	job->uncounted = true;
	dev->uncounted++;
	hand_over(dev, job);
	return job;
}

void gpuprof_fence_adopt(struct gpuprof_engine *engine, struct gpuprof_key fence,
			 const void *handle)
{
	unsigned long flags = gpuprof_lock(engine->dev);

	gpuprof_job_adopt_uncounted(engine, fence, handle);
	gpuprof_unlock(engine->dev, flags);
}

static noinline void run_unknown(struct gpuprof_engine *engine, struct gpuprof_key fence,
				 const void *handle)
{
	struct gpuprof_job_desc desc = describe_unknown(fence, handle);

	/* While refused jobs are about, this is taken for one, and they have been counted. */
	if (engine->dev->refused)
		gpuprof_job_adopt_uncounted(engine, fence, handle);
	else
		start(engine, &desc, U64_MAX);
}

void gpuprof_fence_run(struct gpuprof_engine *engine, struct gpuprof_key fence, const void *handle)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, fence);

	if (likely(job)) {
		job->handle = handle;
		submit(dev, engine, job);
	} else {
		run_unknown(engine, fence, handle);
	}
	gpuprof_unlock(dev, flags);
}

void gpuprof_jobs_finish_ended(struct gpuprof_engine *engine, const struct gpuprof_job *until)
{
	const struct gpuprof_engine_ops *ops = engine->desc.ops;
	struct gpuprof_lane *lane = engine->model.lane;

	if (!ops || !ops->has_ended)
		return;
	while (lane->job) {
		struct gpuprof_job *job = gpuprof_job_of(lane->job);

		if (job == until || !job->handle || !ops->has_ended(job->handle, job->key))
			break;
		gpuprof_gate_leave(job);
		gpuprof_model_complete(&engine->model, lane->job, engine->dev->now_ns);
		gpuprof_engine_update(engine->dev, engine);
	}
}

/* Finishes a job that the model does not have running. */
static noinline void finish_other(struct gpuprof_device *dev, struct gpuprof_job *job, int error)
{
	struct gpuprof_engine *engine = job->engine;
	/* Hardware runs on until it sees a preemption, and may finish a job that seemed to wait. */
	bool began = !error && job->may_have_run;

	if (job->model.state == GPUPROF_JOB_SHARED) {
		/* It is either the job that failed, or one that the failure swept away. */
		began = job->share->first == &job->model && error != -ECANCELED;
		gpuprof_job_take_off(dev, job, 0);
	} else if (job->model.state == GPUPROF_JOB_WAITING) {
		gpuprof_jobs_finish_ended(engine, job);
	}
	if (job->model.state == GPUPROF_JOB_OFF && !began &&
	    !(job->model.flags & GPUPROF_RUN_CONTINUED)) {
		gpuprof_job_discard(dev, job, error ? GPUPROF_DROP_CANCELLED : GPUPROF_DROP_LOST);
		return;
	}
	if (job->model.state == GPUPROF_JOB_WAITING)
		gpuprof_switch_doubt(job);
	else if (job->model.state == GPUPROF_JOB_OFF && began)
		gpuprof_guess_undo(engine, job);
	gpuprof_gate_leave(job);
	job->error = error;
	gpuprof_model_complete(&engine->model, &job->model, dev->now_ns);
	gpuprof_engine_update(dev, engine);
}

static __always_inline void finish(struct gpuprof_device *dev, struct gpuprof_job *job, int error)
{
	struct gpuprof_engine *engine = job->engine;

	if (likely(job->model.state == GPUPROF_JOB_RUNNING)) {
		if (engine->lone.job == job)
			gpuprof_lone_job_end(engine);
		job->error = error;
		model_complete_running(add_run, &engine->model, &job->model, dev->now_ns);
	} else if (job->model.state == GPUPROF_JOB_SHARED && !error) {
		gpuprof_shares_complete(&engine->shares, job->share, &job->model, dev->now_ns);
	} else {
		finish_other(dev, job, error);
		return;
	}
	gpuprof_engine_update(dev, engine);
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

void gpuprof_fence_done(struct gpuprof_engine *engine, struct gpuprof_key fence, int error)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, fence);

	if (likely(job)) {
		finish(dev, job, error);
	} else {
		count_unmatched(dev);
		if (engine->model.running && error != -ECANCELED)
			gpuprof_run_give_away(engine, fence);
	}
	gpuprof_unlock(dev, flags);
}

void gpuprof_job_unmatched(struct gpuprof_device *dev)
{
	unsigned long flags = gpuprof_lock(dev);

	count_unmatched(dev);
	gpuprof_unlock(dev, flags);
}

bool gpuprof_job_unmeasured(struct gpuprof_device *dev, struct gpuprof_key key)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_job *job = find(dev, key);

	if (job) {
		u64 finished = dev->sum.finished;

		job->model.flags |= GPUPROF_RUN_UNMEASURED | GPUPROF_RUN_ESTIMATE;
		/* Its early end says nothing of the jobs ahead of it, and takes none of their time. */
		if (job->model.state == GPUPROF_JOB_WAITING ||
		    job->model.state == GPUPROF_JOB_SHARED) {
			gpuprof_job_take_off(dev, job, 0);
			job->may_have_run = true;
		}
		finish_other(dev, job, 0);
		/* One that was never handed over is dropped instead. */
		dev->sum.unmeasured += dev->sum.finished != finished;
	}
	gpuprof_unlock(dev, flags);
	return job;
}
