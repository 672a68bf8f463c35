// SPDX-License-Identifier: GPL-2.0
/* What later events show about an engine's switch that was guessed, or that was never reported. */

#include "state.h"

void gpuprof_guess_undo(struct gpuprof_engine *engine, struct gpuprof_job *job)
{
	struct gpuprof_guess *guess = &engine->guess;

	if (!guess->holder || guess->holder != engine->model.lane[0].job || job->engine != engine ||
	    !gpuprof_same_key(job->key, guess->passed))
		return;
	guess->holder = NULL;
	gpuprof_model_give_run(&engine->model, &job->model, engine->dev->now_ns);
}

void gpuprof_switch_doubt(struct gpuprof_job *job)
{
	struct gpuprof_job *holder = gpuprof_recalled_holder(job->engine);

	if (!holder)
		return;
	holder->model.flags |= GPUPROF_RUN_ESTIMATE;
	job->model.flags |= GPUPROF_RUN_ESTIMATE;
}
