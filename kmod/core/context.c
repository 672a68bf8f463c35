// SPDX-License-Identifier: GPL-2.0
/*
 * Contexts' meters. On an engine that firmware schedules, they say who had its time; a
 * context keeps its entry while it is idle, for its meter may yet correct its last job.
 * On other engines they say only how long a job took to start, and check a preempted one's time.
 * There a context has an entry only while it is parked at the engine's gate; see gate.c.
 */

#include <linux/hash.h>

#include "events.h"
#include "state.h"

#define EVICTION_STEPS 32
/* What is left of a job's 0.1 ms of error, after the latency of its start and of its end. */
#define MOST_DRIFT_NS (40 * NSEC_PER_USEC)

static u64 ticks_to_ns(const struct gpuprof_engine *engine, u32 ticks)
{
	return div_u64((u64)ticks * NSEC_PER_MSEC, engine->desc.meter_khz);
}

static void find_meter(const struct gpuprof_job *job, struct gpuprof_meter *meter)
{
	const struct gpuprof_engine_desc *desc = &job->engine->desc;

	meter->where = NULL;
	if (job->handle && desc->meter_khz)
		desc->ops->find_meter(job->handle, meter);
}

void gpuprof_lone_job_begin(struct gpuprof_engine *engine, const struct gpuprof_job *job)
{
	struct gpuprof_lone_job *lone = &engine->lone;

	find_meter(job, &lone->meter);
	lone->job = lone->meter.where &&
				    engine->desc.ops->read_meter(lone->meter.where, &lone->ticks) ?
			    job :
			    NULL;
}

void gpuprof_lone_job_end(struct gpuprof_engine *engine)
{
	struct gpuprof_lane *lane = engine->model.lane;
	struct gpuprof_lone_job *lone = &engine->lone;
	struct gpuprof_device *dev = engine->dev;
	u64 latency_ns;
	u32 ticks;

	lone->job = NULL;
	/* The run must be the job's only one, and none of it shown yet. */
	if (lane->cursor_ns != lane->job->submit_ns || lane->shown_ns > lane->cursor_ns ||
	    !engine->desc.ops->read_meter(lone->meter.where, &ticks) || ticks == lone->ticks)
		return;
	latency_ns = dev->now_ns - lane->cursor_ns - ticks_to_ns(engine, ticks - lone->ticks);
	if (latency_ns > GPUPROF_MOST_LATENCY_NS)
		return;
	/* Unless another engine has started or stopped since, the device was as idle as before. */
	if (engine->busy && dev->level_since_ns == lane->cursor_ns) {
		dev->sum.level_ns[dev->level - 1] += latency_ns;
		dev->level_since_ns += latency_ns;
	}
	lane->cursor_ns += latency_ns;
}

void gpuprof_drift_prepare(const struct gpuprof_job *job)
{
	find_meter(job, &job->engine->recalled_meter);
}

/* Each switch is heard of an interrupt late, and over many preemptions that adds up. */
void gpuprof_drift_check(struct gpuprof_job *job)
{
	struct gpuprof_engine *engine = job->engine;
	const void *where = engine->recalled_meter.where;
	u64 run_ns = job->run_ns + engine->dev->now_ns - job->model.lane->cursor_ns;
	u32 origin, drift;

	/* The meter also counts a stall, which comes before the first run. */
	if (!where || job->model.flags & GPUPROF_RUN_STALLED ||
	    !engine->desc.ops->read_meter(where, &origin))
		return;
	origin -= div_u64(run_ns * engine->desc.meter_khz, NSEC_PER_MSEC);
	if (!job->has_origin)
		job->meter_origin = origin;
	job->has_origin = true;
	drift = min(origin - job->meter_origin, job->meter_origin - origin);
	if (ticks_to_ns(engine, drift) > MOST_DRIFT_NS)
		job->model.flags |= GPUPROF_RUN_ESTIMATE;
}

static u64 read_meter(struct gpuprof_share *share)
{
	struct gpuprof_context *context = container_of(share, struct gpuprof_context, share);
	const struct gpuprof_engine_desc *desc = &context->engine->desc;
	bool had_ticks = context->has_ticks;
	s32 advance;
	u32 ticks;

	if (!desc->ops->read_meter(context->meter.where, &ticks))
		return 0;
	advance = ticks - context->ticks;
	context->ticks = ticks;
	context->has_ticks = true;
	/* A reset may set the meter back. */
	if (!had_ticks || advance <= 0)
		return 0;
	return ticks_to_ns(context->engine, advance);
}

static u64 recorded_from(void)
{
	return atomic64_read(&gpuprof_event_enabled_ns);
}

void gpuprof_contexts_init(struct gpuprof_engine *engine)
{
	engine->shares = (struct gpuprof_shares){
		.model = engine->desc.shared ? &engine->model : NULL,
		.read_meter = read_meter,
		.recorded_from = recorded_from,
	};
	engine->spare = (struct gpuprof_share){ .instance = GPUPROF_ANY_INSTANCE };
	engine->lone.job = NULL;
	engine->guess.holder = NULL;
}

static struct hlist_head *bucket(struct gpuprof_device *dev, u64 ctx)
{
	return &dev->context_table[hash_32(ctx, GPUPROF_CONTEXT_HASH_BITS)];
}

static struct gpuprof_context *find(struct gpuprof_engine *engine, u64 ctx)
{
	struct gpuprof_context *context;

	hlist_for_each_entry(context, bucket(engine->dev, ctx), node)
		if (context->ctx == ctx && context->engine == engine)
			break;
	return context;
}

static noinline struct gpuprof_context *add(struct gpuprof_engine *engine, u64 ctx)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned int step;

	for (step = 0; step < EVICTION_STEPS; step++) {
		struct gpuprof_context *context = &dev->contexts[dev->context_next];

		dev->context_next = (dev->context_next + 1) % GPUPROF_MAX_CONTEXTS;
		if (context->share.first)
			continue;
		hlist_del_init(&context->node);
		*context = (struct gpuprof_context){ .engine = engine, .ctx = ctx };
		hlist_add_head(&context->node, bucket(dev, ctx));
		return context;
	}
	return NULL;
}

void gpuprof_context_park(struct gpuprof_engine *engine, u64 ctx)
{
	if (!find(engine, ctx))
		add(engine, ctx);
}

struct gpuprof_engine *gpuprof_context_unpark(struct gpuprof_device *dev, u64 ctx)
{
	struct gpuprof_context *context;

	hlist_for_each_entry(context, bucket(dev, ctx), node) {
		if (context->ctx == ctx && !context->engine->shares.model) {
			hlist_del_init(&context->node);
			return context->engine;
		}
	}
	return NULL;
}

struct gpuprof_share *gpuprof_context_share(struct gpuprof_device *dev, struct gpuprof_job *job)
{
	struct gpuprof_engine *engine = job->engine;
	struct gpuprof_context *context = find(engine, job->model.ctx) ?:
									 add(engine, job->model.ctx);
	struct gpuprof_share *share = context ? &context->share : &engine->spare;

	if (share->first)
		return share;
	if (context && !context->meter.lasting) {
		context->meter = (struct gpuprof_meter){ .instance = GPUPROF_ANY_INSTANCE };
		if (job->handle)
			engine->desc.ops->find_meter(job->handle, &context->meter);
		share->instance = context->meter.instance;
		share->further = context->meter.further;
		share->metered = context->meter.where && engine->desc.meter_khz;
	}
	/* What ran while accounting was stopped is no job's. */
	if (context && dev->now_ns - share->until_ns > NSEC_PER_SEC) {
		context->has_ticks = false;
		share->owed_ns = 0;
		share->guessed_ns = 0;
		share->excess_ns = 0;
	}
	if (unlikely(!share->metered))
		engine->model.flags |= GPUPROF_RUN_GUESSED;
	return share;
}

struct gpuprof_share *gpuprof_context_working(struct gpuprof_engine *engine, u64 ctx)
{
	struct gpuprof_context *context = find(engine, ctx);

	return context && context->share.first ? &context->share : NULL;
}
