// SPDX-License-Identifier: GPL-2.0
/* Defines the trace events, and keeps the module loaded while any is enabled. */

#include <linux/module.h>

#include "compat/library.h"
#include "events.h"
#include "lock.h"
#include "tick.h"

#define CREATE_TRACE_POINTS
#include "gpuprof_events.h"

atomic64_t gpuprof_event_enabled_ns;

/* The kernel empties every trace buffer when a module that has written events is removed. */
int gpuprof_event_on(void)
{
	atomic64_set(&gpuprof_event_enabled_ns, gpuprof_now_ns());
	/* It emits gpuprof_status, and may be dozing. */
	gpuprof_tick_wake();
	return try_module_get(THIS_MODULE) ? 0 : -ENODEV;
}

void gpuprof_event_off(void)
{
	module_put(THIS_MODULE);
}
