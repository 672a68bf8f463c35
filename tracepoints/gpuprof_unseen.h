/* SPDX-License-Identifier: GPL-2.0 */
/* A GPU may be doing work that gpuprof cannot see. Fields may be added, never renamed or removed. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM gpuprof

#ifndef GPUPROF_UNSEEN_EVENT_CALLS
#define GPUPROF_UNSEEN_EVENT_CALLS
/* The kernel calls these as the event is turned on and off. */
int gpuprof_unseen_event_on(void);
void gpuprof_unseen_event_off(void);
#endif

#if !defined(GPUPROF_UNSEEN_EVENT_H) || defined(TRACE_HEADER_MULTI_READ)
#define GPUPROF_UNSEEN_EVENT_H

#include <linux/tracepoint.h>

#include "common/flags.h"

#define GPUPROF_UNSEEN_WORD_LEN 16

/* clang-format off */
TRACE_EVENT_FN(gpuprof_unseen,
	TP_PROTO(const char *dev, const char *driver, const char *reason),
	TP_ARGS(dev, driver, reason),
	TP_STRUCT__entry(
		__array(char, dev, GPUPROF_DEV_LEN)
		__array(char, driver, GPUPROF_UNSEEN_WORD_LEN)
		__array(char, reason, GPUPROF_UNSEEN_WORD_LEN)
	),
	TP_fast_assign(
		strscpy_pad(__entry->dev, dev, GPUPROF_DEV_LEN);
		strscpy_pad(__entry->driver, driver, GPUPROF_UNSEEN_WORD_LEN);
		strscpy_pad(__entry->reason, reason, GPUPROF_UNSEEN_WORD_LEN);
	),
	TP_printk("dev=%s driver=%s reason=%s", __entry->dev, __entry->driver, __entry->reason),
	gpuprof_unseen_event_on, gpuprof_unseen_event_off
);
/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE gpuprof_unseen
#include <trace/define_trace.h>
