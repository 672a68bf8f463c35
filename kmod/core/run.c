// SPDX-License-Identifier: GPL-2.0
/* Runs other than an ordinary job's last, and the event for all. See run.h. */

#include "run.h"

void gpuprof_run_report(const struct gpuprof_job *job, u64 end_ns, u64 run_ns, u64 cycles,
			unsigned int flags)
{
	const struct gpuprof_engine *engine = job->engine;
	struct gpuprof_run run = {
		.ctx = job->model.ctx,
		.seqno = job->seqno,
		.end_ns = end_ns,
		.late_ns = engine->dev->now_ns - end_ns,
		.run_ns = run_ns,
		.wait_ns = job->model.wait_ns,
		.cycles = cycles,
		.error = job->error,
		.width = engine->desc.width,
		.flags = flags,
	};

	trace_gpuprof_job_complete(engine->dev->name, engine->desc.name, &job->owner, &run);
}

void gpuprof_run_emit(struct gpuprof_model *model, struct gpuprof_model_job *part, u64 start_ns,
		      u64 end_ns, unsigned int flags)
{
	gpuprof_run_book(model, part, start_ns, end_ns, flags);
}

void gpuprof_runs_flush(struct gpuprof_device *dev, u64 min_ns)
{
	unsigned int i;

	for (i = 0; i < dev->engine_count; i++)
		if (dev->engines[i].busy)
			gpuprof_model_flush(&dev->engines[i].model, dev->now_ns, min_ns);
}

void gpuprof_activity(struct gpuprof_engine *engine, const struct gpuprof_owner *owner, u64 ctx,
		      u64 end_ns, u64 active_ns)
{
	struct gpuprof_device *dev = engine->dev;
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_run run = {
		.ctx = ctx,
		.end_ns = min(end_ns, dev->now_ns),
		.flags = GPUPROF_RUN_ACTIVITY | GPUPROF_RUN_PARTIAL | GPUPROF_RUN_WAIT_UNKNOWN,
	};

	/* It is reported late, so some of it may belong to the epoch before. */
	if (dev->enabled && run.end_ns > dev->since_ns) {
		run.late_ns = dev->now_ns - run.end_ns;
		run.run_ns = min(active_ns, run.end_ns - dev->since_ns);
		run.cycles = add_run(engine, gpuprof_client_get(dev, owner), run.run_ns, run.flags);
		trace_gpuprof_job_complete(dev->name, engine->desc.name, owner, &run);
	}
	gpuprof_unlock(dev, flags);
}
