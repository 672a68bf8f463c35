/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to find tracepoints that Android's GKI does not export. */
#ifndef GPUPROF_COMPAT_TRACEPOINTS_H
#define GPUPROF_COMPAT_TRACEPOINTS_H

#include <linux/trace_events.h>
#include <linux/tracepoint.h>

#ifndef CONFIG_EVENT_TRACING
#error "gpuprof needs a kernel with trace events (CONFIG_EVENT_TRACING)"
#endif

#ifdef GPUPROF_GKI
/* Whether the tracepoints of modules loaded before gpuprof can be found. */
#define GPUPROF_SEES_EARLIER_MODULES false
#define register_tracepoint_module_notifier(block) ((void)(block), 0)
#define unregister_tracepoint_module_notifier(block) ((void)(block))
#define trace_get_event_file(...) ((struct trace_event_file *)ERR_PTR(-ENOENT))
#define trace_put_event_file(file) ((void)(file))
#else
#define GPUPROF_SEES_EARLIER_MODULES true
#endif

#endif
