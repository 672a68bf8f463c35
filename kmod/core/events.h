/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_CORE_EVENTS_H
#define GPUPROF_CORE_EVENTS_H

#include <linux/atomic.h>

/* When an event was last enabled, which is about when the newest recording began. */
extern atomic64_t gpuprof_event_enabled_ns;

#endif
