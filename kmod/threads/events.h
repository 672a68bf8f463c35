/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_THREADS_EVENTS_H
#define GPUPROF_THREADS_EVENTS_H

#include <linux/types.h>

struct work_struct;

/*
 * Schedules @work now, and whenever gpuprof_thread is enabled or disabled. With NULL, the work
 * given before is scheduled for a last time.
 */
void gpuprof_threads_event_follow(struct work_struct *work);

/* Whether that event is enabled, and a work follows it. */
bool gpuprof_threads_event_wanted(void);

#endif
