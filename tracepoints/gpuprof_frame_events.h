/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The events that tell why a frame was late: what its threads waited for, and when it was
 * shown. The rules of gpuprof_events.h hold here too.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM gpuprof

#if !defined(GPUPROF_FRAME_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define GPUPROF_FRAME_EVENTS_H

#include <linux/sched.h>
#include <linux/tracepoint.h>

#include "gpuprof_frame_records.h"
#include "threads/threads.h"

/* clang-format off */
/* The scheduler is followed only while this event is enabled. */
TRACE_EVENT_FN(gpuprof_thread,
	TP_PROTO(const struct task_struct *task, const struct gpuprof_span *span,
		 const struct gpuprof_wake *wake),
	TP_ARGS(task, span, wake),
	TP_STRUCT__entry(
		__field(u64, ran_ns)
		__field(u64, blocked_ns)
		__field(u64, runnable_ns)
		__array(char, reason, GPUPROF_REASON_LEN)
		__array(char, comm, GPUPROF_COMM_LEN)
		__field(int, tgid)
		__field(int, pid)
		__field(int, waker)
		__field(u32, flags)
	),
	TP_fast_assign(
		__entry->ran_ns = span->ran_ns;
		__entry->blocked_ns = span->blocked_ns;
		__entry->runnable_ns = span->runnable_ns;
		memcpy(__entry->reason, wake->reason, GPUPROF_REASON_LEN);
		memcpy(__entry->comm, task->comm, GPUPROF_COMM_LEN);
		__entry->comm[GPUPROF_COMM_LEN - 1] = '\0';
		__entry->tgid = task->tgid;
		__entry->pid = task->pid;
		__entry->waker = wake->waker;
		__entry->flags = span->flags;
	),
	TP_printk("tgid=%d pid=%d ran_ns=%llu blocked_ns=%llu runnable_ns=%llu reason=%s waker=%d flags=%u comm=%s",
		  __entry->tgid, __entry->pid, __entry->ran_ns, __entry->blocked_ns,
		  __entry->runnable_ns, __entry->reason, __entry->waker, __entry->flags,
		  __entry->comm),
	gpuprof_threads_event_on, gpuprof_threads_event_off
);

/* Comes just before the gpuprof_thread event of "pid" whose runnable time it explains. */
TRACE_EVENT(gpuprof_thread_starved,
	TP_PROTO(int pid, const struct gpuprof_holder *holder),
	TP_ARGS(pid, holder),
	TP_STRUCT__entry(
		__field(u64, held_ns)
		__array(char, comm, GPUPROF_COMM_LEN)
		__field(int, pid)
		__field(int, holder_tgid)
		__field(int, holder)
	),
	TP_fast_assign(
		__entry->held_ns = holder->held_ns;
		memcpy(__entry->comm, holder->comm, GPUPROF_COMM_LEN);
		__entry->comm[GPUPROF_COMM_LEN - 1] = '\0';
		__entry->pid = pid;
		__entry->holder_tgid = holder->tgid;
		__entry->holder = holder->pid;
	),
	TP_printk("pid=%d holder_tgid=%d holder=%d held_ns=%llu comm=%s", __entry->pid,
		  __entry->holder_tgid, __entry->holder, __entry->held_ns, __entry->comm)
);

TRACE_EVENT(gpuprof_flip_shown,
	TP_PROTO(const char *dev, u32 stream, const struct gpuprof_shown *shown),
	TP_ARGS(dev, stream, shown),
	TP_STRUCT__entry(
		__field(u64, shown_ns)
		__field(s64, late_ns)
		__field(u64, wait_ns)
		__array(char, dev, GPUPROF_DEV_LEN)
		__field(u32, stream)
		__field(u32, period_ns)
		__field(u32, seq)
		__field(u32, flags)
		__field(int, tgid)
	),
	TP_fast_assign(
		__entry->shown_ns = shown->shown_ns;
		__entry->late_ns = shown->late_ns;
		__entry->wait_ns = shown->wait_ns;
		memcpy(__entry->dev, dev, GPUPROF_DEV_LEN);
		__entry->stream = stream;
		__entry->period_ns = shown->period_ns;
		__entry->seq = shown->seq;
		__entry->flags = shown->flags;
		__entry->tgid = shown->tgid;
	),
	TP_printk("dev=%s stream=%u tgid=%d seq=%u shown_ns=%llu late_ns=%lld wait_ns=%llu period_ns=%u flags=%u",
		  __entry->dev, __entry->stream, __entry->tgid, __entry->seq, __entry->shown_ns,
		  __entry->late_ns, __entry->wait_ns, __entry->period_ns, __entry->flags)
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE gpuprof_frame_events
#include <trace/define_trace.h>
