// SPDX-License-Identifier: GPL-2.0
/* Turns hand-overs and completions into runs. See model.h. */

#include "common/model_steps.h"

void gpuprof_model_init(struct gpuprof_model *model, unsigned int width, enum gpuprof_order order,
			gpuprof_emit_fn *emit)
{
	*model = (struct gpuprof_model){ .emit = emit, .order = order, .lanes = 1 };
	if (width != 1)
		model->flags = GPUPROF_RUN_ESTIMATE;
	if (width > 1)
		model->lanes = width < GPUPROF_MAX_WIDTH ? width : GPUPROF_MAX_WIDTH;
}

static void emit_run(struct gpuprof_model *model, struct gpuprof_lane *lane,
		     struct gpuprof_model_job *job, __u64 end_ns, unsigned int flags)
{
	model_emit_to(model->emit, model, lane, job, end_ns, flags);
}

void gpuprof_model_submit(struct gpuprof_model *model, struct gpuprof_model_job *job, __u64 now_ns)
{
	if (!gpuprof_model_holds(job)) {
		model_hand_over(model, job, now_ns);
	} else if (job->state == GPUPROF_JOB_RECALLED && !model->first) {
		job->state = GPUPROF_JOB_RUNNING;
	} else if (job->state == GPUPROF_JOB_RECALLED) {
		model_enqueue(model, job);
		job->state = GPUPROF_JOB_REQUEUED;
	}
}

/* For a job whose run ends for another reason before the switch comes. */
static void forget_recall(struct gpuprof_model *model, struct gpuprof_model_job *job)
{
	if (!gpuprof_model_recalled(job))
		return;
	if (job->state == GPUPROF_JOB_REQUEUED)
		model_dequeue(model, job);
	job->state = GPUPROF_JOB_RUNNING;
}

void gpuprof_model_recall(struct gpuprof_model *model, struct gpuprof_model_job *job)
{
	forget_recall(model, job);
	if (job->state == GPUPROF_JOB_RUNNING)
		job->state = GPUPROF_JOB_RECALLED;
	else if (job->state == GPUPROF_JOB_WAITING)
		model_dequeue(model, job);
}

void gpuprof_model_switch(struct gpuprof_model *model, struct gpuprof_lane *lane, __u64 now_ns)
{
	struct gpuprof_model_job *job = lane->job;
	bool requeued;

	if (!job || !gpuprof_model_recalled(job))
		return;
	requeued = job->state == GPUPROF_JOB_REQUEUED;
	model_leave_lane(model, lane);
	if (requeued)
		job->state = GPUPROF_JOB_WAITING;
	emit_run(model, lane, job, now_ns, GPUPROF_RUN_PARTIAL | GPUPROF_RUN_PREEMPTED);
	model_refill(model, lane, now_ns);
}

/* The held lane on which a job that ran unseen most likely did so. */
static struct gpuprof_lane *likely_lane(struct gpuprof_model *model, __u64 ctx)
{
	struct gpuprof_lane *best = model_lane_of_context(model, ctx);
	unsigned int i;

	if (best)
		return best;
	for (i = 0; i < model->lanes; i++)
		if (model->lane[i].job && (!best || model->lane[i].cursor_ns < best->cursor_ns))
			best = &model->lane[i];
	return best;
}

static bool overtakes(const struct gpuprof_model *model, const struct gpuprof_model_job *job,
		      const struct gpuprof_model_job *earlier)
{
	return model->order == GPUPROF_ORDER_ENGINE ||
	       (model->order != GPUPROF_ORDER_NONE && earlier->ctx == job->ctx);
}

/* Ends, at @end_ns, the run of a job that is off the engine because a later one finished. */
static void overtake(struct gpuprof_model *model, struct gpuprof_lane *lane,
		     struct gpuprof_model_job *job, __u64 end_ns, __u64 now_ns)
{
	job->flags |= GPUPROF_RUN_ESTIMATE;
	if (model->order == GPUPROF_ORDER_IMPLIED) {
		emit_run(model, lane, job, end_ns, 0);
		return;
	}
	job->state = GPUPROF_JOB_OVERTAKEN;
	job->overtaken_ns = now_ns;
	if (end_ns > lane->cursor_ns)
		emit_run(model, lane, job, end_ns, GPUPROF_RUN_PARTIAL);
}

static void complete_waiting(struct gpuprof_model *model, struct gpuprof_model_job *job,
			     __u64 now_ns)
{
	struct gpuprof_lane *lane = likely_lane(model, job->ctx);
	struct gpuprof_model_job *holder = lane->job;
	struct gpuprof_model_job *ahead = job, *next;
	__u64 start_ns = model_later(model_later(job->submit_ns, lane->cursor_ns), lane->shown_ns);
	unsigned int steps;

	if (overtakes(model, job, holder)) {
		model_leave_lane(model, lane);
		overtake(model, lane, holder, start_ns, now_ns);
	} else {
		holder->flags |= GPUPROF_RUN_ESTIMATE;
		if (start_ns > lane->cursor_ns)
			emit_run(model, lane, holder, start_ns, GPUPROF_RUN_PARTIAL);
	}

	for (steps = 0; ahead->prev && steps < GPUPROF_MODEL_STEPS; steps++)
		ahead = ahead->prev;
	for (; ahead != job; ahead = next) {
		next = ahead->next;
		if (overtakes(model, job, ahead)) {
			model_dequeue(model, ahead);
			overtake(model, lane, ahead, start_ns, now_ns);
		}
	}

	model_dequeue(model, job);
	emit_run(model, lane, job, now_ns, GPUPROF_RUN_ESTIMATE);
	if (!lane->job)
		model_refill(model, lane, now_ns);
}

/* An empty run, placed where it falls inside no other. */
static void complete_absent(struct gpuprof_model *model, struct gpuprof_model_job *job,
			    __u64 now_ns)
{
	struct gpuprof_lane nowhere = { .cursor_ns = now_ns };
	const struct gpuprof_lane *held = likely_lane(model, job->ctx);

	if (held && model->running == model->lanes)
		nowhere.cursor_ns = held->cursor_ns;
	job->state = GPUPROF_JOB_OFF;
	emit_run(model, &nowhere, job, nowhere.cursor_ns, GPUPROF_RUN_ESTIMATE);
}

/* The lane's open run is about to go to another job. The holder keeps what was shown of it. */
static void doubt_holder(struct gpuprof_model *model, struct gpuprof_lane *lane)
{
	lane->job->flags |= GPUPROF_RUN_ESTIMATE;
	if (lane->shown_ns > lane->cursor_ns)
		emit_run(model, lane, lane->job, lane->shown_ns, GPUPROF_RUN_PARTIAL);
}

/* A free lane, the one that has been so for longest; or else the likeliest held one. */
static struct gpuprof_lane *lane_for_overtaken(struct gpuprof_model *model, __u64 ctx)
{
	struct gpuprof_lane *lane, *best = NULL;

	for (lane = model->lane; lane < model->lane + model->lanes; lane++)
		if (!lane->job && (!best || lane->ended_ns < best->ended_ns))
			best = lane;
	return best ? best : likely_lane(model, ctx);
}

static void complete_overtaken(struct gpuprof_model *model, struct gpuprof_model_job *job,
			       __u64 now_ns)
{
	struct gpuprof_lane *lane = lane_for_overtaken(model, job->ctx);

	if (now_ns - job->overtaken_ns >= GPUPROF_OUT_OF_TURN_NS) {
		model->order = model->order == GPUPROF_ORDER_ENGINE ? GPUPROF_ORDER_CONTEXT :
								      GPUPROF_ORDER_NONE;
	} else if (lane->job) {
		complete_absent(model, job, now_ns);
		return;
	}
	if (lane->job)
		doubt_holder(model, lane);
	lane->cursor_ns = model_later(lane->ended_ns, job->overtaken_ns);
	job->state = GPUPROF_JOB_OFF;
	emit_run(model, lane, job, now_ns, GPUPROF_RUN_ESTIMATE);
}

void gpuprof_model_complete(struct gpuprof_model *model, struct gpuprof_model_job *job,
			    __u64 now_ns)
{
	unsigned int i;

	/* The end of a job that was waiting proves the switch, which can only just have come. */
	for (i = 0; job->state == GPUPROF_JOB_WAITING && i < model->lanes; i++)
		gpuprof_model_switch(model, &model->lane[i], now_ns);
	forget_recall(model, job);
	if (job->state == GPUPROF_JOB_RUNNING)
		model_complete_running(model->emit, model, job, now_ns);
	else if (job->state == GPUPROF_JOB_WAITING)
		complete_waiting(model, job, now_ns);
	else if (job->state == GPUPROF_JOB_OVERTAKEN && job->overtaken_ns)
		complete_overtaken(model, job, now_ns);
	else
		complete_absent(model, job, now_ns);
}

void gpuprof_model_remove(struct gpuprof_model *model, struct gpuprof_model_job *job, __u64 now_ns,
			  unsigned int flags)
{
	forget_recall(model, job);
	if (job->state == GPUPROF_JOB_RUNNING) {
		struct gpuprof_lane *lane = job->lane;

		model_leave_lane(model, lane);
		emit_run(model, lane, job, now_ns, flags | GPUPROF_RUN_PARTIAL);
		model_refill(model, lane, now_ns);
	} else if (job->state == GPUPROF_JOB_WAITING) {
		model_dequeue(model, job);
	}
}

void gpuprof_model_overtake(struct gpuprof_model *model, struct gpuprof_model_job *job,
			    __u64 now_ns)
{
	model_dequeue(model, job);
	job->flags |= GPUPROF_RUN_ESTIMATE;
	job->state = GPUPROF_JOB_OVERTAKEN;
	job->overtaken_ns = now_ns;
}

void gpuprof_model_retract(struct gpuprof_model *model, struct gpuprof_model_job *job)
{
	forget_recall(model, job);
	if (job->state == GPUPROF_JOB_RUNNING) {
		struct gpuprof_lane *lane = job->lane;

		model_leave_lane(model, lane);
		if (lane->shown_ns > lane->cursor_ns)
			emit_run(model, lane, job, lane->shown_ns,
				 GPUPROF_RUN_PARTIAL | GPUPROF_RUN_ESTIMATE);
		model_refill(model, lane, lane->cursor_ns);
		if (lane->job)
			lane->cursor_ns = model_later(lane->cursor_ns, lane->job->submit_ns);
	} else if (job->state == GPUPROF_JOB_WAITING) {
		model_dequeue(model, job);
	}
}

void gpuprof_model_give_run(struct gpuprof_model *model, struct gpuprof_model_job *job,
			    __u64 now_ns)
{
	struct gpuprof_lane *lane = likely_lane(model, job->ctx);

	/* A free lane may be the one that it ran on. */
	if (model->running < model->lanes)
		return;
	doubt_holder(model, lane);
	if (now_ns > lane->cursor_ns)
		emit_run(model, lane, job, now_ns, GPUPROF_RUN_PARTIAL | GPUPROF_RUN_ESTIMATE);
}

void gpuprof_model_cut(struct gpuprof_model *model, struct gpuprof_model_job *job, __u64 now_ns)
{
	if ((job->state == GPUPROF_JOB_RUNNING || gpuprof_model_recalled(job)) &&
	    now_ns > job->lane->cursor_ns)
		emit_run(model, job->lane, job, now_ns, GPUPROF_RUN_PARTIAL);
}

void gpuprof_model_flush(struct gpuprof_model *model, __u64 now_ns, __u64 min_ns)
{
	struct gpuprof_lane *lane;

	for (lane = model->lane; lane < model->lane + model->lanes; lane++)
		if (lane->job && now_ns > lane->cursor_ns && now_ns - lane->cursor_ns >= min_ns)
			emit_run(model, lane, lane->job, now_ns, GPUPROF_RUN_PARTIAL);
}

__u64 gpuprof_model_show(struct gpuprof_lane *lane, __u64 now_ns)
{
	if (!lane->job)
		return 0;
	lane->shown_ns = now_ns;
	return now_ns - lane->cursor_ns;
}
