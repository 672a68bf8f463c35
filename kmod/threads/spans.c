// SPDX-License-Identifier: GPL-2.0
/*
 * A thread's events tile its time: each says how long the thread ran since its last event, then
 * slept, then waited for a CPU. So an event stands alone, and one that is lost leaves a hole and
 * not a wrong state. An event is emitted as the thread gets a CPU back after a long wait. Short
 * waits are added up by reason, and emitted together once they amount to a long one.
 */

#include <linux/percpu.h>
#include <linux/sched/clock.h>
#include <linux/time64.h>

#include "core/core.h"
#include "gpuprof_frame_events.h"
#include "holder.h"
#include "spans.h"
#include "table.h"

#define LONG_WAIT_NS (500 * NSEC_PER_USEC)
/* A thread that does not wait is reported once it has run this long and queues a job, */
#define LONG_RUN_NS (10 * NSEC_PER_MSEC)
/* or this long and ends another thread's long wait. */
#define WAKER_RUN_NS (2 * NSEC_PER_MSEC)

static u64 watching_since_ns;

/* The record of the task on this CPU, or NULL if it is not watched. */
static DEFINE_PER_CPU(struct gpuprof_thread *, running);

static const struct gpuprof_cause no_cause = { .reason = GPUPROF_REASON_NONE };

void gpuprof_spans_clear(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		per_cpu(running, cpu) = NULL;
	gpuprof_threads_table_clear();
	gpuprof_holders_clear();
}

void gpuprof_spans_begin(void)
{
	watching_since_ns = local_clock();
	/* Pairs with watch_current(). */
	smp_store_release(&gpuprof_threads_watching, true);
}

/* Two CPUs' clocks may differ a little, so a later time can read earlier. */
static u64 elapsed_ns(u64 from_ns, u64 to_ns)
{
	return to_ns > from_ns ? to_ns - from_ns : 0;
}

static void report_holder(const struct task_struct *task, const struct gpuprof_thread *thread,
			  u64 runnable_ns, u64 now_ns)
{
	u64 from_ns = now_ns - runnable_ns;
	unsigned int cpu = smp_processor_id();
	struct gpuprof_holder here, there;

	gpuprof_holder_find(cpu, from_ns, now_ns, &here);
	/* It may have waited on the CPU that it left, until this one took it over. */
	if (thread->cpu != cpu && here.held_ns < runnable_ns / 2) {
		gpuprof_holder_find(thread->cpu, from_ns, now_ns, &there);
		if (there.held_ns > here.held_ns)
			here = there;
	}
	if (here.held_ns && here.pid != task->pid && gpuprof_enabled())
		trace_gpuprof_thread_starved(task->pid, &here);
}

/* Emits the thread's time up to @now_ns. All that @span does not count as a wait, it ran. */
static void report(const struct task_struct *task, struct gpuprof_thread *thread,
		   struct gpuprof_span *span, const struct gpuprof_cause *cause, u64 now_ns)
{
	u64 length_ns = elapsed_ns(thread->reported_ns, now_ns);
	struct gpuprof_wake wake;

	span->blocked_ns = min(span->blocked_ns, length_ns);
	span->runnable_ns = min(span->runnable_ns, length_ns - span->blocked_ns);
	span->ran_ns = length_ns - span->blocked_ns - span->runnable_ns;
	thread->reported_ns = now_ns;
	thread->announced = true;
	if (!gpuprof_enabled())
		return;
	gpuprof_wake_describe(span->blocked_ns ? cause : &no_cause, &wake);
	trace_gpuprof_thread(task, span, &wake);
}

/* Adds a short wait to those before it. If they now amount to a long one, @span becomes the sum. */
static bool sum_short_waits(struct gpuprof_thread *thread, enum gpuprof_reason reason,
			    struct gpuprof_span *span)
{
	u32 *blocked_ns = &thread->short_blocked_ns[reason];

	*blocked_ns += span->blocked_ns;
	thread->short_runnable_ns += span->runnable_ns;
	if (*blocked_ns + thread->short_runnable_ns < LONG_WAIT_NS)
		return false;
	span->blocked_ns = *blocked_ns;
	span->runnable_ns = thread->short_runnable_ns;
	span->flags = GPUPROF_SPAN_SUMMED;
	*blocked_ns = 0;
	thread->short_runnable_ns = 0;
	return true;
}

static void resume(const struct task_struct *task, struct gpuprof_thread *thread, u64 now_ns)
{
	u64 away_ns = elapsed_ns(thread->off_ns, now_ns), runnable_ns;
	struct gpuprof_span span = { .runnable_ns = away_ns };
	const struct gpuprof_cause *cause = &no_cause;

	/* A thread that was woken on its way off the CPU has no @woken_ns, and never slept. */
	if (!thread->preempted && thread->woken_ns) {
		cause = &thread->cause;
		span.blocked_ns = min(elapsed_ns(thread->off_ns, thread->woken_ns), away_ns);
		span.runnable_ns -= span.blocked_ns;
	}
	runnable_ns = span.runnable_ns;
	if (away_ns < LONG_WAIT_NS && !sum_short_waits(thread, cause->reason, &span))
		return;
	/* Of a sum of waits, the last stands for all. */
	if (span.runnable_ns >= LONG_WAIT_NS / 2)
		report_holder(task, thread, runnable_ns, now_ns);
	report(task, thread, &span, cause, now_ns);
}

static void leave(const struct task_struct *task, struct gpuprof_thread *thread, bool preempt,
		  u64 now_ns)
{
	if (unlikely(task->flags & PF_EXITING)) {
		report(task, thread, &(struct gpuprof_span){}, &no_cause, now_ns);
		gpuprof_thread_remove(thread);
		return;
	}
	WRITE_ONCE(thread->off_ns, now_ns);
	WRITE_ONCE(thread->woken_ns, 0);
	thread->cpu = smp_processor_id();
	thread->preempted = preempt;
}

void gpuprof_sched_switch(void *unused, bool preempt, struct task_struct *prev,
			  struct task_struct *next)
{
	struct gpuprof_thread *thread = __this_cpu_read(running);
	u64 now_ns = local_clock();

	gpuprof_wake_by_nothing();
	gpuprof_holders_switch(prev, next, now_ns);
	if (thread)
		leave(prev, thread, preempt, now_ns);

	thread = NULL;
	if (!(next->flags & PF_KTHREAD)) {
		thread = gpuprof_thread_find(next);
		if (thread)
			resume(next, thread, now_ns);
		else if (gpuprof_process_watched(next->tgid))
			thread = gpuprof_thread_add(next, now_ns);
	}
	__this_cpu_write(running, thread);
}

static struct gpuprof_thread *watch_current(void)
{
	struct gpuprof_thread *thread;

	/* Pairs with gpuprof_spans_begin(). */
	if (!smp_load_acquire(&gpuprof_threads_watching))
		return NULL;
	thread = gpuprof_thread_add(current, max(gpuprof_holder_since_ns(), watching_since_ns));
	__this_cpu_write(running, thread);
	return thread;
}

/* A thread that never waits would have no events, and its reader could not tell that it ran. */
static void report_run(struct gpuprof_thread *thread, u64 min_ns, u64 now_ns)
{
	if (thread && (!thread->announced || elapsed_ns(thread->reported_ns, now_ns) >= min_ns))
		report(current, thread, &(struct gpuprof_span){}, &no_cause, now_ns);
}

void gpuprof_sched_waking(void *unused, struct task_struct *task)
{
	struct gpuprof_thread *thread, *waker;
	u64 now_ns;

	thread = task->flags & PF_KTHREAD || task == current ? NULL : gpuprof_thread_find(task);
	if (!thread)
		return;
	now_ns = local_clock();
	gpuprof_wake_explain(task, &thread->cause);
	WRITE_ONCE(thread->woken_ns, now_ns);

	if (thread->cause.reason != GPUPROF_REASON_THREAD ||
	    elapsed_ns(READ_ONCE(thread->off_ns), now_ns) < LONG_WAIT_NS)
		return;
	waker = __this_cpu_read(running);
	/* Watching the wakers of wakers would soon take in every task. */
	if (!waker && gpuprof_process_watched(task->tgid))
		waker = watch_current();
	report_run(waker, WAKER_RUN_NS, now_ns);
}

void gpuprof_threads_enrol_current(void)
{
	gpuprof_process_watch(current->tgid);
	report_run(__this_cpu_read(running) ?: watch_current(), LONG_RUN_NS, local_clock());
}
