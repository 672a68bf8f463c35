/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The contract between the module and its readers. Fields may be added, never
 * renamed or removed. "comm" is printed last because it may hold anything.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM gpuprof

#if !defined(GPUPROF_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define GPUPROF_EVENTS_H

#include <linux/tracepoint.h>

#include "gpuprof_records.h"

/* The tracing core calls these as an event gets its first user and loses its last. */
int gpuprof_event_on(void);
void gpuprof_event_off(void);

/* clang-format off */
DECLARE_EVENT_CLASS(gpuprof_job,
	TP_PROTO(const char *dev, const char *engine, u64 ctx, u64 seqno, int tgid),
	TP_ARGS(dev, engine, ctx, seqno, tgid),
	TP_STRUCT__entry(
		__field(u64, ctx)
		__field(u64, seqno)
		__array(char, dev, GPUPROF_DEV_LEN)
		__array(char, engine, GPUPROF_ENGINE_LEN)
		__field(int, tgid)
	),
	TP_fast_assign(
		__entry->ctx = ctx;
		__entry->seqno = seqno;
		memcpy(__entry->dev, dev, GPUPROF_DEV_LEN);
		memcpy(__entry->engine, engine, GPUPROF_ENGINE_LEN);
		__entry->tgid = tgid;
	),
	TP_printk("dev=%s engine=%s ctx=%llu seqno=%llu tgid=%d", __entry->dev, __entry->engine,
		  __entry->ctx, __entry->seqno, __entry->tgid)
);

/* "engine" is empty if the driver has not chosen one yet. */
DEFINE_EVENT_FN(gpuprof_job, gpuprof_job_queue,
	TP_PROTO(const char *dev, const char *engine, u64 ctx, u64 seqno, int tgid),
	TP_ARGS(dev, engine, ctx, seqno, tgid),
	gpuprof_event_on, gpuprof_event_off
);

DEFINE_EVENT_FN(gpuprof_job, gpuprof_job_submit,
	TP_PROTO(const char *dev, const char *engine, u64 ctx, u64 seqno, int tgid),
	TP_ARGS(dev, engine, ctx, seqno, tgid),
	gpuprof_event_on, gpuprof_event_off
);

TRACE_EVENT_FN(gpuprof_job_complete,
	TP_PROTO(const char *dev, const char *engine, const struct gpuprof_owner *owner,
		 const struct gpuprof_run *run),
	TP_ARGS(dev, engine, owner, run),
	TP_STRUCT__entry(
		__field(u64, ctx)
		__field(u64, seqno)
		__field(u64, end_ns)
		__field(u64, late_ns)
		__field(u64, run_ns)
		__field(u64, wait_ns)
		__field(u64, cycles)
		__array(char, dev, GPUPROF_DEV_LEN)
		__array(char, engine, GPUPROF_ENGINE_LEN)
		__array(char, comm, GPUPROF_COMM_LEN)
		__field(int, tgid)
		__field(int, pid)
		__field(int, error)
		__field(u16, width)
		__field(u16, flags)
		__field(u32, serial)
	),
	TP_fast_assign(
		__entry->ctx = run->ctx;
		__entry->seqno = run->seqno;
		__entry->end_ns = run->end_ns;
		__entry->late_ns = run->late_ns;
		__entry->run_ns = run->run_ns;
		__entry->wait_ns = run->wait_ns;
		__entry->cycles = run->cycles;
		memcpy(__entry->dev, dev, GPUPROF_DEV_LEN);
		memcpy(__entry->engine, engine, GPUPROF_ENGINE_LEN);
		memcpy(__entry->comm, owner->comm, GPUPROF_COMM_LEN);
		__entry->tgid = owner->tgid;
		__entry->pid = owner->pid;
		__entry->error = run->error;
		__entry->width = run->width;
		__entry->flags = run->flags;
		__entry->serial = run->serial;
	),
	TP_printk("dev=%s engine=%s ctx=%llu seqno=%llu tgid=%d pid=%d width=%u error=%d flags=%u end_ns=%llu late_ns=%llu run_ns=%llu wait_ns=%llu cycles=%llu serial=%u comm=%s",
		  __entry->dev, __entry->engine, __entry->ctx, __entry->seqno, __entry->tgid,
		  __entry->pid, __entry->width, __entry->error, __entry->flags, __entry->end_ns,
		  __entry->late_ns, __entry->run_ns, __entry->wait_ns, __entry->cycles,
		  __entry->serial, __entry->comm),
	gpuprof_event_on, gpuprof_event_off
);

TRACE_EVENT_FN(gpuprof_job_stall,
	TP_PROTO(const char *dev, const char *engine, const struct gpuprof_owner *owner,
		 const struct gpuprof_run *run, const struct gpuprof_awaited *on),
	TP_ARGS(dev, engine, owner, run, on),
	TP_STRUCT__entry(
		__field(u64, ctx)
		__field(u64, seqno)
		__field(u64, end_ns)
		__field(u64, late_ns)
		__field(u64, stalled_ns)
		__field(u64, on_ctx)
		__field(u64, on_seqno)
		__array(char, dev, GPUPROF_DEV_LEN)
		__array(char, engine, GPUPROF_ENGINE_LEN)
		__array(char, on_engine, GPUPROF_ENGINE_LEN)
		__array(char, comm, GPUPROF_COMM_LEN)
		__field(int, tgid)
		__field(int, pid)
		__field(u32, serial)
	),
	TP_fast_assign(
		__entry->ctx = run->ctx;
		__entry->seqno = run->seqno;
		__entry->end_ns = run->end_ns;
		__entry->late_ns = run->late_ns;
		__entry->stalled_ns = run->run_ns;
		__entry->on_ctx = on->ctx;
		__entry->on_seqno = on->seqno;
		memcpy(__entry->dev, dev, GPUPROF_DEV_LEN);
		memcpy(__entry->engine, engine, GPUPROF_ENGINE_LEN);
		memcpy(__entry->on_engine, on->engine, GPUPROF_ENGINE_LEN);
		memcpy(__entry->comm, owner->comm, GPUPROF_COMM_LEN);
		__entry->tgid = owner->tgid;
		__entry->pid = owner->pid;
		__entry->serial = run->serial;
	),
	TP_printk("dev=%s engine=%s ctx=%llu seqno=%llu tgid=%d pid=%d end_ns=%llu late_ns=%llu stalled_ns=%llu on_engine=%s on_ctx=%llu on_seqno=%llu serial=%u comm=%s",
		  __entry->dev, __entry->engine, __entry->ctx, __entry->seqno, __entry->tgid,
		  __entry->pid, __entry->end_ns, __entry->late_ns, __entry->stalled_ns,
		  __entry->on_engine, __entry->on_ctx, __entry->on_seqno, __entry->serial,
		  __entry->comm),
	gpuprof_event_on, gpuprof_event_off
);

/* A job was given up unfinished. "reason" is a name from enum gpuprof_drop. */
TRACE_EVENT_FN(gpuprof_job_drop,
	TP_PROTO(const char *dev, const char *engine, u64 ctx, u64 seqno, int tgid,
		 const char *reason),
	TP_ARGS(dev, engine, ctx, seqno, tgid, reason),
	TP_STRUCT__entry(
		__field(u64, ctx)
		__field(u64, seqno)
		__array(char, dev, GPUPROF_DEV_LEN)
		__array(char, engine, GPUPROF_ENGINE_LEN)
		__array(char, reason, 16)
		__field(int, tgid)
	),
	TP_fast_assign(
		__entry->ctx = ctx;
		__entry->seqno = seqno;
		memcpy(__entry->dev, dev, GPUPROF_DEV_LEN);
		memcpy(__entry->engine, engine, GPUPROF_ENGINE_LEN);
		strscpy_pad(__entry->reason, reason, sizeof(__entry->reason));
		__entry->tgid = tgid;
	),
	TP_printk("dev=%s engine=%s ctx=%llu seqno=%llu tgid=%d reason=%s", __entry->dev,
		  __entry->engine, __entry->ctx, __entry->seqno, __entry->tgid, __entry->reason),
	gpuprof_event_on, gpuprof_event_off
);

TRACE_EVENT_FN(gpuprof_frame,
	TP_PROTO(const char *dev, const char *source, u32 stream,
		 const struct gpuprof_owner *owner),
	TP_ARGS(dev, source, stream, owner),
	TP_STRUCT__entry(
		__array(char, dev, GPUPROF_DEV_LEN)
		__array(char, source, 8)
		__array(char, comm, GPUPROF_COMM_LEN)
		__field(u32, stream)
		__field(int, tgid)
		__field(int, pid)
	),
	TP_fast_assign(
		memcpy(__entry->dev, dev, GPUPROF_DEV_LEN);
		strscpy_pad(__entry->source, source, sizeof(__entry->source));
		memcpy(__entry->comm, owner->comm, GPUPROF_COMM_LEN);
		__entry->stream = stream;
		__entry->tgid = owner->tgid;
		__entry->pid = owner->pid;
	),
	TP_printk("dev=%s source=%s stream=%u tgid=%d pid=%d comm=%s", __entry->dev,
		  __entry->source, __entry->stream, __entry->tgid, __entry->pid, __entry->comm),
	gpuprof_event_on, gpuprof_event_off
);

/* "max_khz" is the ceiling in force, "top_khz" the device's highest step. */
TRACE_EVENT_FN(gpuprof_freq,
	TP_PROTO(const char *dev, u32 khz, u32 max_khz, u32 top_khz),
	TP_ARGS(dev, khz, max_khz, top_khz),
	TP_STRUCT__entry(
		__array(char, dev, GPUPROF_DEV_LEN)
		__field(u32, khz)
		__field(u32, max_khz)
		__field(u32, top_khz)
	),
	TP_fast_assign(
		memcpy(__entry->dev, dev, GPUPROF_DEV_LEN);
		__entry->khz = khz;
		__entry->max_khz = max_khz;
		__entry->top_khz = top_khz;
	),
	TP_printk("dev=%s khz=%u max_khz=%u top_khz=%u", __entry->dev, __entry->khz,
		  __entry->max_khz, __entry->top_khz),
	gpuprof_event_on, gpuprof_event_off
);

/* "cgroup" is already escaped, and so is one word. */
TRACE_EVENT_FN(gpuprof_process,
	TP_PROTO(const struct gpuprof_owner *owner, u64 cgroup_id, const char *cgroup),
	TP_ARGS(owner, cgroup_id, cgroup),
	TP_STRUCT__entry(
		__field(u64, start_ns)
		__field(u64, cgroup_id)
		__array(char, comm, GPUPROF_COMM_LEN)
		__field(int, tgid)
		__dynamic_array(char, cgroup, strlen(cgroup) + 1)
	),
	TP_fast_assign(
		__entry->start_ns = owner->start_ns;
		__entry->cgroup_id = cgroup_id;
		memcpy(__entry->comm, owner->comm, GPUPROF_COMM_LEN);
		__entry->tgid = owner->tgid;
		memcpy(__get_str(cgroup), cgroup, __get_dynamic_array_len(cgroup));
	),
	TP_printk("tgid=%d start_ns=%llu cgroup_id=%llu cgroup=%s comm=%s", __entry->tgid,
		  __entry->start_ns, __entry->cgroup_id, __get_str(cgroup), __entry->comm),
	gpuprof_event_on, gpuprof_event_off
);

TRACE_EVENT_FN(gpuprof_process_exit,
	TP_PROTO(const struct gpuprof_owner *owner),
	TP_ARGS(owner),
	TP_STRUCT__entry(
		__field(u64, start_ns)
		__array(char, comm, GPUPROF_COMM_LEN)
		__field(int, tgid)
	),
	TP_fast_assign(
		__entry->start_ns = owner->start_ns;
		memcpy(__entry->comm, owner->comm, GPUPROF_COMM_LEN);
		__entry->tgid = owner->tgid;
	),
	TP_printk("tgid=%d start_ns=%llu comm=%s", __entry->tgid, __entry->start_ns, __entry->comm),
	gpuprof_event_on, gpuprof_event_off
);

TRACE_EVENT_FN(gpuprof_status,
	TP_PROTO(bool enabled),
	TP_ARGS(enabled),
	TP_STRUCT__entry(
		__field(int, enabled)
	),
	TP_fast_assign(
		__entry->enabled = enabled;
	),
	TP_printk("enabled=%d", __entry->enabled),
	gpuprof_event_on, gpuprof_event_off
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE gpuprof_events
#include <trace/define_trace.h>
