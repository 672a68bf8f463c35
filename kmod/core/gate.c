// SPDX-License-Identifier: GPL-2.0
/*
 * While execlists waits for an engine to switch, it closes a gate: a semaphore that follows
 * each job there. A context whose job ends just then is switched out in front of the gate,
 * and must pass it before its next job, unless the driver has idled the context meanwhile.
 * If that job goes to another engine, and the first is being switched again, the job holds
 * its own engine and spins. That is a stall.
 */

#include "state.h"

void gpuprof_gate_leave(const struct gpuprof_job *job)
{
	if (!gpuprof_model_recalled(&job->model))
		return;
	gpuprof_context_park(job->engine, job->model.ctx);
	job->engine->dev->has_gates = true;
}

static void wait_if_closed(struct gpuprof_engine *gate, struct gpuprof_job *job)
{
	struct gpuprof_job *holder = gpuprof_recalled_holder(gate);

	if (!holder)
		return;
	/* One that has stalled before may have got through with no run to show it. */
	if (job->in_await)
		job->model.flags |= GPUPROF_RUN_ESTIMATE;
	gpuprof_stall_add(gate->dev, job, holder, true);
}

static bool is_behind(const struct gpuprof_engine *gate, const struct gpuprof_job *job)
{
	return job->gate == gate - gate->dev->engines + 1 && job->engine != gate &&
	       !(job->model.flags & GPUPROF_RUN_CONTINUED);
}

void gpuprof_gate_approach(struct gpuprof_job *job)
{
	const struct gpuprof_engine_ops *ops = job->engine->desc.ops;
	struct gpuprof_device *dev = job->engine->dev;
	struct gpuprof_engine *parked = gpuprof_context_unpark(dev, job->model.ctx);

	if (parked && job->handle && ops && ops->has_leftovers && ops->has_leftovers(job->handle))
		job->gate = parked - dev->engines + 1;
	if (job->gate && is_behind(&dev->engines[job->gate - 1], job))
		wait_if_closed(&dev->engines[job->gate - 1], job);
}

/* A job that may go to several engines is handed over only to be the next that runs. */
void gpuprof_gate_close(struct gpuprof_engine *gate)
{
	struct gpuprof_device *dev = gate->dev;
	struct gpuprof_engine *engine;

	for (engine = dev->engines; engine < dev->engines + dev->engine_count; engine++) {
		struct gpuprof_model_job *next = engine->model.first;
		struct gpuprof_lane *lane = engine->model.lane;

		if (next && next != lane->job && is_behind(gate, gpuprof_job_of(next)))
			wait_if_closed(gate, gpuprof_job_of(next));
		/* One that seems to have just begun may not have got through yet. */
		if (lane->job && is_behind(gate, gpuprof_job_of(lane->job)) &&
		    dev->now_ns - lane->cursor_ns < GPUPROF_MOST_LATENCY_NS)
			lane->job->flags |= GPUPROF_RUN_ESTIMATE;
	}
}
