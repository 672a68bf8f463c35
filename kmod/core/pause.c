// SPDX-License-Identifier: GPL-2.0
/* Stretches in which the hardware had jobs handed over, and did not run them. */

#include "state.h"

/*
 * The task that handed its job over first has woken the GPU, and goes straight on. The others
 * slept meanwhile, and start their jobs only when they get a CPU again.
 */
void gpuprof_device_woke(struct gpuprof_device *dev)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_model_job *first = NULL;
	struct gpuprof_engine *engine;
	struct gpuprof_lane *lane;

	for (engine = dev->engines; engine < dev->engines + dev->engine_count; engine++) {
		for (lane = engine->model.lane; lane < engine->model.lane + engine->model.lanes;
		     lane++) {
			struct gpuprof_model_job *job = lane->job;

			/* Time that debugfs has shown is never taken back. */
			if (!job || lane->shown_ns > lane->cursor_ns)
				continue;
			lane->cursor_ns = dev->now_ns;
			if (!first || job->submit_ns < first->submit_ns)
				swap(first, job);
			if (job)
				job->flags |= GPUPROF_RUN_ESTIMATE;
		}
	}
	if (first) {
		dev->sum.level_ns[0] += dev->now_ns - dev->level_since_ns;
		dev->level_since_ns = dev->now_ns;
	}
	gpuprof_unlock(dev, flags);
}

void gpuprof_engine_stopped(struct gpuprof_engine *engine)
{
	unsigned long flags = gpuprof_lock(engine->dev);
	struct gpuprof_model *model = &engine->model;
	struct gpuprof_model_job *job;
	unsigned int i;

	for (i = 0; i < model->lanes; i++)
		if (model->lane[i].job)
			model->lane[i].job->flags |= GPUPROF_RUN_ESTIMATE;
	for (i = 0, job = model->first; job && i < GPUPROF_MODEL_STEPS; i++, job = job->next)
		job->flags |= GPUPROF_RUN_ESTIMATE;
	gpuprof_unlock(engine->dev, flags);
}
