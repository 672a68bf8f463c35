/* SPDX-License-Identifier: GPL-2.0 */
/* A part of a Mali that runs one job at a time: a job slot, or an Utgard core. */
#ifndef MODEL_MALI_RUNNER_H
#define MODEL_MALI_RUNNER_H

#include <linux/hrtimer.h>

#include "job.h"
#include "truth.h"

enum runner_end {
	RUNNER_DONE,
	RUNNER_FAULTED,
	RUNNER_SOFT_STOPPED,
	RUNNER_HARD_STOPPED,
};

/**
 * struct runner - guarded by model_lock, which every call but runner_init() needs
 * @ended: called with that lock once the job is off the runner; it may start the next
 * @busy: whether there is a job
 * @job: that job
 * @log: its entry in the truth log
 * @due_ns: when it leaves the runner; U64_MAX if it never will
 * @why: how it will leave
 * @engine: the runner's entry in the truth log
 * @timer: fires at @due_ns, or to no effect
 */
struct runner {
	void (*ended)(struct runner *runner, enum runner_end why, u64 now);
	bool busy;
	union mali_job job;
	struct truth_job log;
	u64 due_ns;
	enum runner_end why;
	struct truth_engine engine;
	struct hrtimer timer;
};

void runner_init(struct runner *runner, const char *name,
		 void (*ended)(struct runner *runner, enum runner_end why, u64 now));
/* A job that was soft-stopped goes on from where it was. */
void runner_start(struct runner *runner, u64 address, u64 now);
/* Asks for a soft or hard stop. That takes time, in which the job may end by itself. */
void runner_stop(struct runner *runner, enum runner_end how, u64 now);
/* The job, if there is one, fails at once, and @ended is not called. */
void runner_reset(struct runner *runner, u64 now);

#endif
