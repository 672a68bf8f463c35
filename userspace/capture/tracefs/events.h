/* SPDX-License-Identifier: GPL-2.0 */
/* Which kernel events a report needs. */
#ifndef GP_RECORD_EVENTS_H
#define GP_RECORD_EVENTS_H

#include "capture/tracefs/tracing.h"

#define GP_MODULE_DEBUGFS "/sys/kernel/debug/gpuprof"

bool gp_events_module_loaded(const char *root);

/* The drivers whose own events this kernel has, a sentence each on what those lack. */
char **gp_events_driver_limits(const char *root);

/* The module's events, or else the drivers' own; and those that tie threads to processes. */
void gp_events_enable(struct gp_tracing *tracing, bool use_module);

/* @pattern is SYSTEM or SYSTEM:EVENT, with wildcards. */
bool gp_events_enable_more(struct gp_tracing *tracing, const char *pattern, GError **error);

#endif
