/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks have lately held each CPU. Times are local_clock()'s, and preemption is off. */
#ifndef GPUPROF_THREADS_HOLDER_H
#define GPUPROF_THREADS_HOLDER_H

#include "gpuprof_frame_records.h"

struct task_struct;

/* No probe may be running. */
void gpuprof_holders_clear(void);
void gpuprof_holders_switch(const struct task_struct *prev, const struct task_struct *next,
			    u64 now_ns);
/* When the current task got this CPU; 0 if that was before the probes were attached. */
u64 gpuprof_holder_since_ns(void);
/* The task that held @cpu for longest from @from_ns to @now_ns; "held_ns" is 0 if it was idle. */
void gpuprof_holder_find(unsigned int cpu, u64 from_ns, u64 now_ns, struct gpuprof_holder *holder);

#endif
