/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The steps of the engine model that an ordinary job takes. model.c and shares.c are
 * built on them. The module inlines them, which spares each job an indirect call.
 */
#ifndef GPUPROF_MODEL_STEPS_H
#define GPUPROF_MODEL_STEPS_H

#include "common/model.h"

static inline __u64 model_later(__u64 a, __u64 b)
{
	return a > b ? a : b;
}

/* Emits the lane's time up to @end_ns as a run of @job, which may be freed by it. */
static __always_inline void model_emit_to(gpuprof_emit_fn *emit, struct gpuprof_model *model,
					  struct gpuprof_lane *lane, struct gpuprof_model_job *job,
					  __u64 end_ns, unsigned int flags)
{
	__u64 start_ns = lane->cursor_ns;

	flags |= job->flags | model->flags;
	if (!(flags & (GPUPROF_RUN_CONTINUED | GPUPROF_RUN_WAIT_UNKNOWN)))
		job->wait_ns = model_later(start_ns, job->queued_ns) - job->queued_ns;
	/* A job that has only stalled is still to have its first run. */
	if (!(flags & GPUPROF_RUN_STALLED))
		job->flags |= GPUPROF_RUN_CONTINUED;
	lane->cursor_ns = end_ns;
	lane->ended_ns = end_ns;
	emit(model, job, start_ns, end_ns, flags);
}

static inline void model_enqueue(struct gpuprof_model *model, struct gpuprof_model_job *job)
{
	job->state = GPUPROF_JOB_WAITING;
	job->next = NULL;
	job->prev = model->last;
	*(model->last ? &model->last->next : &model->first) = job;
	model->last = job;
}

static inline void model_dequeue(struct gpuprof_model *model, struct gpuprof_model_job *job)
{
	job->state = GPUPROF_JOB_OFF;
	*(job->prev ? &job->prev->next : &model->first) = job->next;
	*(job->next ? &job->next->prev : &model->last) = job->prev;
}

static __always_inline void model_take_lane(struct gpuprof_model *model, struct gpuprof_lane *lane,
					    struct gpuprof_model_job *job, __u64 now_ns)
{
	job->state = GPUPROF_JOB_RUNNING;
	job->lane = lane;
	lane->job = job;
	lane->cursor_ns = now_ns;
	model->running++;
}

static inline void model_leave_lane(struct gpuprof_model *model, struct gpuprof_lane *lane)
{
	lane->job->state = GPUPROF_JOB_OFF;
	lane->job = NULL;
	model->running--;
}

static inline struct gpuprof_lane *model_lane_of_context(struct gpuprof_model *model, __u64 ctx)
{
	unsigned int i;

	for (i = 0; i < model->lanes; i++)
		if (model->lane[i].job && model->lane[i].job->ctx == ctx)
			return &model->lane[i];
	return NULL;
}

/* Gives a lane that just fell free to the oldest waiting job that may run. */
static inline void model_refill(struct gpuprof_model *model, struct gpuprof_lane *lane,
				__u64 now_ns)
{
	struct gpuprof_model_job *job = model->first;
	unsigned int steps = GPUPROF_MODEL_STEPS;

	while (job && model->running && model_lane_of_context(model, job->ctx))
		job = --steps ? job->next : NULL;
	if (job) {
		model_dequeue(model, job);
		model_take_lane(model, lane, job, now_ns);
	}
}

/* gpuprof_model_submit(), for a job that the engine does not hold. */
static __always_inline void model_hand_over(struct gpuprof_model *model,
					    struct gpuprof_model_job *job, __u64 now_ns)
{
	unsigned int i = 0;

	job->submit_ns = now_ns;
	if (!model->running) {
		model_take_lane(model, model->lane, job, now_ns);
	} else if (model->running == model->lanes || model_lane_of_context(model, job->ctx)) {
		model_enqueue(model, job);
	} else {
		while (model->lane[i].job)
			i++;
		model_take_lane(model, &model->lane[i], job, now_ns);
	}
}

/* gpuprof_model_complete(), for a job that is running. @emit is the model's. */
static __always_inline void model_complete_running(gpuprof_emit_fn *emit,
						   struct gpuprof_model *model,
						   struct gpuprof_model_job *job, __u64 now_ns)
{
	struct gpuprof_lane *lane = job->lane;
	bool together = job->submit_ns < lane->cursor_ns &&
			now_ns - lane->cursor_ns < GPUPROF_TOGETHER_NS &&
			!(job->flags & GPUPROF_RUN_CONTINUED);

	model_leave_lane(model, lane);
	model_emit_to(emit, model, lane, job, now_ns, together ? GPUPROF_RUN_ESTIMATE : 0);
	model_refill(model, lane, now_ns);
}

#endif
