// SPDX-License-Identifier: GPL-2.0
/*
 * Jobs that wait on the hardware for other jobs. A waiter carries GPUPROF_RUN_STALLED
 * until the last job that it awaits has ended, so the engine model emits the time for
 * which it holds its engine until then as stalls.
 */

#include "gpuprof_events.h"
#include "state.h"

#define for_each_await(await, dev) \
	for (await = (dev)->awaits; await < (dev)->awaits + (dev)->await_count; await++)

void gpuprof_stall_add(struct gpuprof_device *dev, struct gpuprof_job *waiter,
		       struct gpuprof_job *awaited, bool at_gate)
{
	struct gpuprof_await *await;

	for_each_await(await, dev)
		if (await->waiter == waiter && await->awaited == awaited &&
		    await->at_gate == at_gate)
			return;
	if (dev->await_count == GPUPROF_MAX_AWAITS) {
		waiter->model.flags |= GPUPROF_RUN_ESTIMATE;
		return;
	}
	dev->awaits[dev->await_count++] = (struct gpuprof_await){
		.waiter = waiter,
		.awaited = awaited,
		.on = { .ctx = awaited->model.ctx, .seqno = awaited->seqno },
		.at_gate = at_gate,
	};
	dev->awaits_due |= at_gate;
	waiter->model.flags |= GPUPROF_RUN_STALLED;
	waiter->in_await = true;
	awaited->in_await = true;
}

/* The await that has just ended, or else the job's oldest. */
static struct gpuprof_await *cause_of(struct gpuprof_device *dev, const struct gpuprof_job *job)
{
	struct gpuprof_await *await, *cause = NULL;

	for_each_await(await, dev)
		if (await->waiter == job && (!cause || !await->awaited))
			cause = await;
	return cause;
}

void gpuprof_stall_report(struct gpuprof_device *dev, const struct gpuprof_job *job,
			  const struct gpuprof_run *run)
{
	struct gpuprof_await *cause = cause_of(dev, job);

	if (!cause)
		return;
	if (cause->awaited)
		cause->on.engine = gpuprof_engine_label(cause->awaited->engine);
	trace_gpuprof_job_stall(dev->name, job->engine->desc.name, &job->owner, run, &cause->on);
}

void gpuprof_stall_forget(struct gpuprof_device *dev, const struct gpuprof_job *job)
{
	struct gpuprof_await *await;

	for_each_await(await, dev) {
		if (await->waiter == job) {
			await->waiter = NULL;
			dev->awaits_due = true;
		} else if (await->awaited == job) {
			await->on.engine = gpuprof_engine_label(job->engine);
			await->awaited = NULL;
			dev->awaits_due = true;
		}
	}
}

static void release(struct gpuprof_device *dev, struct gpuprof_await *ended)
{
	struct gpuprof_job *job = ended->waiter;

	if (job->engine)
		gpuprof_model_cut(&job->engine->model, &job->model, dev->now_ns);
	ended->waiter = NULL;
	if (cause_of(dev, job))
		return;
	job->model.flags &= ~GPUPROF_RUN_STALLED;
	if (job->engine)
		gpuprof_level_update(dev, job->engine);
}

static void watch_gate(struct gpuprof_device *dev, struct gpuprof_await *await)
{
	const struct gpuprof_job *holder = await->awaited;

	if (gpuprof_model_recalled(&holder->model)) {
		dev->awaits_due = true;
		return;
	}
	/* A doubt about when the holder left is one about when the gate opened. */
	await->waiter->model.flags |= holder->model.flags & GPUPROF_RUN_ESTIMATE;
	await->on.engine = gpuprof_engine_label(holder->engine);
	await->awaited = NULL;
}

void gpuprof_stalls_release(struct gpuprof_device *dev)
{
	struct gpuprof_await *await, *kept = dev->awaits;

	dev->awaits_due = false;
	for_each_await(await, dev) {
		if (await->at_gate && await->waiter && await->awaited)
			watch_gate(dev, await);
		if (await->waiter && !await->awaited)
			release(dev, await);
	}
	for_each_await(await, dev)
		if (await->waiter)
			*kept++ = *await;
	dev->await_count = kept - dev->awaits;
}
