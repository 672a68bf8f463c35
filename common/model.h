/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_MODEL_H
#define GPUPROF_MODEL_H

#include <linux/types.h>
#ifndef __KERNEL__
#include <stdbool.h>
#include <stddef.h>
#endif

#include "common/flags.h"

/**
 * DOC: Engine model
 *
 * Drivers say when a job was handed to the hardware and when it finished, not
 * when it began. The model turns those two events into runs. It is plain C
 * that neither allocates nor locks, compiled into the module and the reader.
 *
 * An engine has one lane per unit of width. A job that is handed over takes a
 * free lane, unless its context already holds one: a context's jobs never
 * overlap. Otherwise it waits, and takes a lane when the holder ends. Each lane
 * keeps a cursor, the end of its last run, and a job runs from the later of its
 * hand-over and the cursor.
 *
 * A job that finishes while the model has it waiting ran unseen. It takes the
 * lane's time since its own hand-over, the holder gets what lies before that,
 * and both runs are estimates. What this says of the jobs ahead of it depends
 * on &enum gpuprof_order.
 *
 * The order is only a belief. If the completion of an overtaken job turns up, the
 * job was at work all along: it takes the lane's time since the last run ended,
 * as an estimate, and the model weakens the engine's order by one step.
 *
 * A driver that asks for a preemption does not get it at once: the hardware runs
 * on to a point where it can stop. gpuprof_model_recall() records the request and
 * gpuprof_model_switch() the switch, and only the switch ends the run.
 *
 * Times must not decrease from one call on an engine to the next.
 */

#define GPUPROF_MAX_WIDTH 8
/* No call visits more waiting jobs than this. */
#define GPUPROF_MODEL_STEPS 64
/* A job that ends this soon after the one before it ended together with it. */
#define GPUPROF_TOGETHER_NS 2000
/* A completion this soon after the one that overtook it was only reported out of turn. */
#define GPUPROF_OUT_OF_TURN_NS 100000
/* A run that has been open this long should be emitted in parts. */
#define GPUPROF_LONG_RUN_NS 1000000000ULL

/**
 * enum gpuprof_order - what a completion says of the jobs handed over earlier
 * @GPUPROF_ORDER_ENGINE: the engine is first in, first out, so their
 *	completions were lost or are late: all are overtaken
 * @GPUPROF_ORDER_CONTEXT: those of the same context are overtaken. Use this for
 *	a scheduler of which nothing is known.
 * @GPUPROF_ORDER_IMPLIED: those of the same context have finished too (i915)
 * @GPUPROF_ORDER_NONE: nothing
 */
enum gpuprof_order {
	GPUPROF_ORDER_ENGINE,
	GPUPROF_ORDER_CONTEXT,
	GPUPROF_ORDER_IMPLIED,
	GPUPROF_ORDER_NONE,
};

/**
 * enum gpuprof_job_state - where a job is
 * @GPUPROF_JOB_OFF: not handed over yet, or taken back
 * @GPUPROF_JOB_WAITING: handed over, behind other jobs
 * @GPUPROF_JOB_RUNNING: holds a lane
 * @GPUPROF_JOB_RECALLED: holds a lane, though the driver has taken it back
 * @GPUPROF_JOB_REQUEUED: likewise, and has been handed over again behind other jobs
 * @GPUPROF_JOB_SHARED: on an engine that firmware schedules; see shares.h
 * @GPUPROF_JOB_OVERTAKEN: off the engine, since a later job finished first. Its
 *	owner completes it if the completion turns up, and else counts it as lost.
 */
enum gpuprof_job_state {
	GPUPROF_JOB_OFF,
	GPUPROF_JOB_WAITING,
	GPUPROF_JOB_RUNNING,
	GPUPROF_JOB_RECALLED,
	GPUPROF_JOB_REQUEUED,
	GPUPROF_JOB_SHARED,
	GPUPROF_JOB_OVERTAKEN,
};

/**
 * struct gpuprof_model_job - the model's part of a job; embed it
 * @prev: the waiting job ahead
 * @next: the waiting job behind
 * @ctx: its context
 * @queued_ns: when the driver accepted it
 * @submit_ns: when it was last handed over
 * @wait_ns: from @queued_ns to the start of its first run, once that is emitted
 * @overtaken_ns: when it was overtaken, if it is
 * @lane: the lane that it holds, while running
 * @flags: GPUPROF_RUN_* bits that its next run will carry
 * @state: &enum gpuprof_job_state
 */
struct gpuprof_model_job {
	struct gpuprof_model_job *prev;
	struct gpuprof_model_job *next;
	__u64 ctx;
	__u64 queued_ns;
	__u64 submit_ns;
	__u64 wait_ns;
	__u64 overtaken_ns;
	struct gpuprof_lane *lane;
	__u8 flags;
	__u8 state;
};

/**
 * struct gpuprof_lane - one unit of an engine's width
 * @job: the holder, or NULL
 * @cursor_ns: where the holder's open run starts
 * @shown_ns: the open run was reported up to here, so the holder keeps that part
 * @ended_ns: where its last run ended
 */
struct gpuprof_lane {
	struct gpuprof_model_job *job;
	__u64 cursor_ns;
	__u64 shown_ns;
	__u64 ended_ns;
};

struct gpuprof_model;

/*
 * Receives each run. Without GPUPROF_RUN_PARTIAL in @flags the job has finished
 * and the model is done with it, so it may be freed here. That can be a job
 * other than the one being completed, under GPUPROF_ORDER_IMPLIED. The function
 * must not call back into the model.
 */
typedef void gpuprof_emit_fn(struct gpuprof_model *model, struct gpuprof_model_job *job,
			     __u64 start_ns, __u64 end_ns, unsigned int flags);

/**
 * struct gpuprof_model - the model's part of an engine; embed it
 * @emit: receives the runs
 * @first: the oldest waiting job
 * @last: the newest waiting job
 * @lanes: how many of @lane are in use
 * @running: how many of those are held
 * @order: &enum gpuprof_order; may be changed between calls
 * @flags: GPUPROF_RUN_* bits for every run; may be changed between calls
 * @lane: the lanes
 */
struct gpuprof_model {
	gpuprof_emit_fn *emit;
	struct gpuprof_model_job *first;
	struct gpuprof_model_job *last;
	__u8 lanes;
	__u8 running;
	__u8 order;
	__u16 flags;
	struct gpuprof_lane lane[GPUPROF_MAX_WIDTH];
};

/* @flags is 0 or GPUPROF_RUN_WAIT_UNKNOWN. */
static inline void gpuprof_model_job_init(struct gpuprof_model_job *job, __u64 ctx, __u64 queued_ns,
					  unsigned int flags)
{
	job->ctx = ctx;
	job->queued_ns = queued_ns;
	job->wait_ns = 0;
	job->overtaken_ns = 0;
	job->flags = flags;
	job->state = GPUPROF_JOB_OFF;
}

static inline bool gpuprof_model_holds(const struct gpuprof_model_job *job)
{
	return job->state != GPUPROF_JOB_OFF && job->state != GPUPROF_JOB_OVERTAKEN;
}

static inline bool gpuprof_model_recalled(const struct gpuprof_model_job *job)
{
	return job->state == GPUPROF_JOB_RECALLED || job->state == GPUPROF_JOB_REQUEUED;
}

/* A @width of 0 is unknown: one lane. Any width but 1 makes every run an estimate. */
void gpuprof_model_init(struct gpuprof_model *model, unsigned int width, enum gpuprof_order order,
			gpuprof_emit_fn *emit);

/* Hands a job over. Does nothing if the engine holds it already, unless it was recalled. */
void gpuprof_model_submit(struct gpuprof_model *model, struct gpuprof_model_job *job, __u64 now_ns);

/* Emits the job's last run, which is empty if the job was off the engine. */
void gpuprof_model_complete(struct gpuprof_model *model, struct gpuprof_model_job *job,
			    __u64 now_ns);

/*
 * Takes a job off the engine unfinished; it may then be handed over again, or
 * freed. If it was running, that run is emitted as partial, with @flags added:
 * GPUPROF_RUN_PREEMPTED for a preemption, GPUPROF_RUN_ESTIMATE for a loss.
 */
void gpuprof_model_remove(struct gpuprof_model *model, struct gpuprof_model_job *job, __u64 now_ns,
			  unsigned int flags);

/*
 * Marks a waiting job as overtaken. A completion does that to at most
 * GPUPROF_MODEL_STEPS jobs; a caller with time to spare may do the rest first.
 */
void gpuprof_model_overtake(struct gpuprof_model *model, struct gpuprof_model_job *job,
			    __u64 now_ns);

/*
 * Takes off a job that turns out never to have begun. If it seemed to be running,
 * it gets no run but what was shown of it, and the next job ran in its place.
 */
void gpuprof_model_retract(struct gpuprof_model *model, struct gpuprof_model_job *job);

/*
 * The driver takes a job back. If the job is running it keeps its lane until
 * gpuprof_model_switch(), or for good if it is the first to be handed over again.
 */
void gpuprof_model_recall(struct gpuprof_model *model, struct gpuprof_model_job *job);

/* The hardware has left @lane's holder. If that job was recalled, it is now preempted. */
void gpuprof_model_switch(struct gpuprof_model *model, struct gpuprof_lane *lane, __u64 now_ns);

/*
 * Gives the oldest open run to @job, which the model never held, as a partial estimate.
 * The holder was waiting behind it.
 */
void gpuprof_model_give_run(struct gpuprof_model *model, struct gpuprof_model_job *job,
			    __u64 now_ns);

/* Emits the open run of @job, if it has one, as partial. */
void gpuprof_model_cut(struct gpuprof_model *model, struct gpuprof_model_job *job, __u64 now_ns);

/* Emits, as partial, each run that has been open for at least @min_ns. */
void gpuprof_model_flush(struct gpuprof_model *model, __u64 now_ns, __u64 min_ns);

/* Returns the length of the lane's open run, and promises that time to its holder. */
__u64 gpuprof_model_show(struct gpuprof_lane *lane, __u64 now_ns);

#endif
