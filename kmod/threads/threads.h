/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_THREADS_H
#define GPUPROF_THREADS_H

#include <linux/compiler.h>
#include <linux/types.h>

/**
 * DOC: Thread states
 *
 * To tell why a frame was late, a reader must know what the program's threads were doing.
 * The scheduler's own events say so, but for every task and at three events for each sleep.
 * This part of the module follows the scheduler itself, and emits one event for each wait
 * that matters, with what the thread was waiting for.
 *
 * A thread is watched once its process has queued a job or flipped. So is a thread of another
 * process once it has ended a long wait of such a thread, since a frame's path may lead
 * through it. Nothing is attached to the scheduler unless the gpuprof_thread event is enabled.
 *
 * The probes run under the scheduler's locks. They take no lock, allocate nothing and wake
 * nobody: each record is written only by its own thread or CPU, or by the one task that is
 * waking that thread.
 */

int gpuprof_threads_init(void);
void gpuprof_threads_exit(void);

/* The tracing core calls these as gpuprof_thread gets its first user and loses its last. */
int gpuprof_threads_event_on(void);
void gpuprof_threads_event_off(void);

/* True while every probe is attached. */
extern bool gpuprof_threads_watching;

void gpuprof_threads_enrol_current(void);

/**
 * gpuprof_thread_uses_gpu() - say that the current task has queued a job or a flip
 *
 * Context: a user's task, or a kprobe in one, with preemption off.
 */
static inline void gpuprof_thread_uses_gpu(void)
{
	if (unlikely(READ_ONCE(gpuprof_threads_watching)))
		gpuprof_threads_enrol_current();
}

/**
 * gpuprof_threads_display_signals() - say that a display's event is about to wake its readers
 *
 * Context: a tracepoint's probe, in the context that will do the waking.
 */
void gpuprof_threads_display_signals(void);

#endif
