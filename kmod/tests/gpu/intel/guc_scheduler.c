// SPDX-License-Identifier: GPL-2.0
/*
 * An invented scheduler in the GuC's place: by priority, and then round robin, with the quantum and
 * the preemption timeout that the driver sends.
 */
#include "guc.h"

/* What the PMU reads of each engine, in ticks of the GPU's clock. */
struct usage {
	u32 context_id, switched_in, reserved, total, more_reserved[4];
};

static struct guc_context pool[1024];
static LIST_HEAD(contexts);
static u32 usage_buffer;
static u64 last_turn;
static bool in_charge;

bool guc_schedules(void)
{
	return in_charge;
}

void guc_set_usage_buffer(u32 address)
{
	usage_buffer = address;
}

struct guc_context *guc_find(u32 id)
{
	struct guc_context *context;

	list_for_each_entry(context, &contexts, link)
		if (context->id == id)
			return context;
	return NULL;
}

void guc_deregister(struct guc_context *context)
{
	if (!context)
		return;
	/* The child of a parallel submission is never disabled by itself. */
	if (context->engine) {
		context_abandon(context->engine);
		context->engine->guc.context = NULL;
		guc_wake_class(context->class);
	}
	list_del(&context->link);
	context->address = 0;
}

struct guc_context *guc_register(u32 id, u32 class, u32 mask, u32 address)
{
	struct guc_context *context = pool;

	guc_deregister(guc_find(id));
	while (context->address)
		if (WARN_ON_ONCE(++context == pool + ARRAY_SIZE(pool)))
			return NULL;
	*context = (struct guc_context){
		.id = id,
		.address = address & -SZ_4K,
		.class = class,
		.mask = mask,
		.priority = 2,
		.quantum_us = 1000,
		.preempt_timeout_us = 640000,
	};
	list_add(&context->link, &contexts);
	in_charge = true;
	return context;
}

void guc_wake_class(u32 class)
{
	for_each_engine(e)
		if (e->info->class == class)
			engine_wake(e, ktime_get_ns() + LATENCY_NS);
}

void guc_make_runnable(struct guc_context *context, u32 tail)
{
	if (!context)
		return;
	context->tail = tail & RING_TAIL_MASK;
	if (!context->runnable)
		context->turn = ++last_turn;
	context->runnable = true;
	guc_wake_class(context->class);
}

/* The GuC numbers the engines that are not fused off. */
static unsigned int logical_instance(const struct engine *e)
{
	return e->info->instance > 0;
}

static struct usage *usage_of(const struct engine *e)
{
	unsigned int index = e->info->class * 32 + logical_instance(e);
	static struct usage unread;

	return usage_buffer ? (void *)ggtt(usage_buffer + index * sizeof(unread)) : &unread;
}

static void switch_in(struct engine *e, struct guc_context *context)
{
	struct usage *usage = usage_of(e);

	e->guc.context = context;
	e->guc.slice_end_ns = e->now + (u64)context->quantum_us * NSEC_PER_USEC;
	context->engine = e;
	context_load(e, context->address);
	e->tail = context->tail;
	usage->context_id = context->id;
	usage->switched_in = gpu_clock(e->now);
	/* Another engine may have left its own rivals to this one. */
	if (hweight32(context->mask) > 1)
		guc_wake_class(context->class);
}

static void switch_out(struct engine *e)
{
	struct guc_context *context = e->guc.context;
	struct usage *usage = usage_of(e);

	if (e->image)
		context_save(e, TRUTH_PREEMPTED);
	usage->total += gpu_clock(e->now) - usage->switched_in;
	usage->context_id = ~0;
	usage->switched_in = 0;
	e->guc.context = NULL;
	context->engine = NULL;
	context->turn = ++last_turn;
	context->deadline_ns = 0;
	if (context->disabling) {
		context->disabling = false;
		guc_send_event(GUC_SCHEDULING_SET, context->id, false);
	}
	if (context->runnable && context->enabled && hweight32(context->mask) > 1)
		guc_wake_class(context->class);
}

/* The context has run to its tail. */
void guc_complete(struct engine *e)
{
	e->guc.context->runnable = false;
	switch_out(e);
}

static bool fits(const struct guc_context *context, const struct engine *e)
{
	return context->class == e->info->class && context->mask & BIT(logical_instance(e));
}

static bool fits_an_idle_engine(const struct guc_context *context)
{
	for_each_engine(e)
		if (!e->guc.context && fits(context, e))
			return true;
	return false;
}

static struct guc_context *first_in_line(const struct engine *e)
{
	struct guc_context *context, *best = NULL;

	list_for_each_entry(context, &contexts, link) {
		if (!context->runnable || !context->enabled || context->engine || !fits(context, e))
			continue;
		if (e->guc.context && fits_an_idle_engine(context))
			continue;
		if (!best || context->priority < best->priority ||
		    (context->priority == best->priority && context->turn < best->turn))
			best = context;
	}
	return best;
}

static bool must_give_way(struct engine *e, const struct guc_context *rival)
{
	const struct guc_context *context = e->guc.context;

	if (context->disabling)
		return true;
	if (!rival || rival->priority != context->priority)
		return rival && rival->priority < context->priority;
	if (!context->quantum_us)
		return false;
	if (e->now < e->guc.slice_end_ns)
		engine_wake(e, e->guc.slice_end_ns);
	return e->now >= e->guc.slice_end_ns;
}

/* Reset the engine once its context has refused to give way for too long. */
static bool reset_if_overdue(struct engine *e)
{
	struct guc_context *context = e->guc.context;

	if (!context->preempt_timeout_us)
		return false;
	if (!context->deadline_ns)
		context->deadline_ns = e->now + (u64)context->preempt_timeout_us * NSEC_PER_USEC;
	if (e->now < context->deadline_ns) {
		engine_wake(e, context->deadline_ns);
		return false;
	}
	context_abandon(e);
	context->enabled = false;
	context->runnable = false;
	guc_send_event(GUC_CONTEXT_WAS_RESET, context->id, 0);
	return true;
}

void guc_schedule(struct engine *e)
{
	struct guc_context *next = first_in_line(e);

	if (e->guc.context) {
		e->tail = e->guc.context->tail;
		if (!must_give_way(e, next) || engine_ring_is_empty(e))
			return;
		if (!engine_can_switch(e) && !reset_if_overdue(e))
			return;
		switch_out(e);
	}
	if (next)
		switch_in(e, next);
}

void guc_scheduler_reset(void)
{
	while (!list_empty(&contexts))
		guc_deregister(list_first_entry(&contexts, struct guc_context, link));
	usage_buffer = 0;
	in_charge = false;
}
