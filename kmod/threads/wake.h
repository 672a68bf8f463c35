/* SPDX-License-Identifier: GPL-2.0 */
/* What a thread was waiting for, as told by what wakes it. */
#ifndef GPUPROF_THREADS_WAKE_H
#define GPUPROF_THREADS_WAKE_H

#include "gpuprof_frame_records.h"

struct task_struct;

/* Documentation/frame-events.md gives their meanings. */
enum gpuprof_reason {
	GPUPROF_REASON_NONE,
	GPUPROF_REASON_FENCE,
	GPUPROF_REASON_DISPLAY,
	GPUPROF_REASON_DRIVER,
	GPUPROF_REASON_IO,
	GPUPROF_REASON_TIMER,
	GPUPROF_REASON_THREAD,
	GPUPROF_REASON_OTHER,
	GPUPROF_REASON_COUNT
};

/* A &struct gpuprof_wake, with its reason as a number. */
struct gpuprof_cause {
	enum gpuprof_reason reason;
	int waker;
};

/* Each notes what this CPU is doing, for the wake-ups that follow. Preemption is off. */
void gpuprof_wake_by_fence(void);
void gpuprof_wake_by_timer(void);
void gpuprof_wake_by_nothing(void);

/* Called from sched_waking, so @task is still in the state in which it slept. */
void gpuprof_wake_explain(struct task_struct *task, struct gpuprof_cause *cause);
void gpuprof_wake_describe(const struct gpuprof_cause *cause, struct gpuprof_wake *wake);

#endif
