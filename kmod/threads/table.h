/* SPDX-License-Identifier: GPL-2.0 */
/* The threads and processes that are watched. */
#ifndef GPUPROF_THREADS_TABLE_H
#define GPUPROF_THREADS_TABLE_H

#include <linux/sched.h>

#include "wake.h"

/**
 * struct gpuprof_thread - a watched thread; its times are local_clock()'s
 * @reported_ns: its events account for its time up to here
 * @off_ns: when it last left a CPU
 * @woken_ns: when it was woken after that, or 0
 * @cause: why it was; like @woken_ns, this is written by its waker
 * @short_blocked_ns: for each reason, the sleeps that were too short for an event of their own
 * @short_runnable_ns: likewise its waits for a CPU
 * @cpu: the CPU that it last left
 * @preempted: it left that CPU without going to sleep
 * @announced: it has had an event, which gave its name
 */
struct gpuprof_thread {
	u64 reported_ns;
	u64 off_ns;
	u64 woken_ns;
	struct gpuprof_cause cause;
	u32 short_blocked_ns[GPUPROF_REASON_COUNT];
	u32 short_runnable_ns;
	unsigned int cpu;
	bool preempted;
	bool announced;
};

int gpuprof_threads_table_init(void);
void gpuprof_threads_table_exit(void);
/* No probe may be running. */
void gpuprof_threads_table_clear(void);

struct gpuprof_thread *gpuprof_thread_find(const struct task_struct *task);
/* For a task that is on this CPU since @since_ns, and not yet watched. NULL if there is no room. */
struct gpuprof_thread *gpuprof_thread_add(const struct task_struct *task, u64 since_ns);
void gpuprof_thread_remove(const struct gpuprof_thread *thread);

bool gpuprof_process_watched(int tgid);
void gpuprof_process_watch(int tgid);

#endif
