/* SPDX-License-Identifier: GPL-2.0 */
/* Turns what the scheduler does with watched threads into events. */
#ifndef GPUPROF_THREADS_SPANS_H
#define GPUPROF_THREADS_SPANS_H

#include <linux/types.h>

struct task_struct;

/* Forgets every thread. No probe may be running. */
void gpuprof_spans_clear(void);
/* Every probe is now attached, so threads may be watched. */
void gpuprof_spans_begin(void);

/* The probes on the scheduler's tracepoints of these names. */
void gpuprof_sched_switch(void *unused, bool preempt, struct task_struct *prev,
			  struct task_struct *next);
void gpuprof_sched_waking(void *unused, struct task_struct *task);

#endif
