/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a model's engines really did, for tests to hold gpuprof against. The files are in
 * /sys/kernel/debug/gpuprof_model/, and Documentation/gpu-models.md describes them.
 *
 * Every call needs model_lock, and times from ktime_get_ns() that never go back.
 */
#ifndef MODEL_TRUTH_H
#define MODEL_TRUTH_H

#include <linux/list.h>
#include <linux/spinlock.h>

/* Guards the whole model: its registers, its engines and this log. Take it with irqsave. */
extern raw_spinlock_t model_lock;

/* Zero it and set the first three fields. The model keeps it while the job is preempted. */
struct truth_job {
	u32 ctx;
	/* Whose job it is, as the load client wrote in the job: 1 to 255. Any other is 0. */
	u32 tag;
	/* The job's number in its context, if the model can tell. */
	u32 seqno;
	u32 preemptions;
	u64 start_ns;
	u64 run_ns;
};

enum truth_end {
	TRUTH_DONE,
	TRUTH_PREEMPTED,
	/* Taken off the engine and put straight back: no preemption. */
	TRUTH_PAUSED,
	/* It faulted, or was running when the engine was reset. */
	TRUTH_FAILED,
};

/* Private to truth.c. */
struct truth_engine {
	struct list_head link;
	const char *name;
	bool busy, stalled;
	u64 run_start_ns;
	struct {
		u64 jobs, errors, preemptions, busy_ns, stalled_ns;
	} sums;
};

/* These two are for a model's start, and need no lock. */
int truth_init(void);
void truth_add_engine(struct truth_engine *engine, const char *name);

/* The job starts, or resumes. */
void truth_run(struct truth_engine *engine, struct truth_job *job, u64 now);
void truth_stop(struct truth_engine *engine, struct truth_job *job, u64 now, enum truth_end why);

/* The engine begins or ceases to wait for another, outside any run. */
void truth_stall(struct truth_engine *engine, bool stalled, u64 now);

/* Needs no lock. */
void truth_count_interrupt(void);

#endif
