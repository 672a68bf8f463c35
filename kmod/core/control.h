/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of the module, not a backend, asks of the core. All of it may sleep. */
#ifndef GPUPROF_CONTROL_H
#define GPUPROF_CONTROL_H

#include <linux/types.h>

/* Allocates all the memory that the core will use. */
int gpuprof_core_init(void);
/* No hook may be running. */
void gpuprof_core_exit(void);
/*
 * Once a second: emits long runs in parts, repeats the clock, and gives up on silent jobs.
 * Returns whether there is a job in flight or a recording, which need the next tick on time.
 */
bool gpuprof_core_tick(void);

/* Zeroes the accumulators and starts the next epoch. Jobs in flight are carried into it. */
void gpuprof_core_reset(void);
/* Stopping drops the jobs in flight. */
void gpuprof_core_enable(bool enable);

/* These drop the jobs that can no longer finish. */
void gpuprof_backend_gone(const char *backend);
void gpuprof_device_gone(const char *name);
void gpuprof_handles_forget(void);

#endif
