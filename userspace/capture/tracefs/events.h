/* SPDX-License-Identifier: GPL-2.0 */
/* Which kernel events a report needs. */
#ifndef GP_RECORD_EVENTS_H
#define GP_RECORD_EVENTS_H

#include "capture/tracefs/tracing.h"

bool gp_events_module_loaded(const char *root);

/* The drivers whose own events this kernel has, a sentence each on what those lack. */
char **gp_events_driver_limits(const char *root);

/* The module's events, or else the drivers' own; and those on processes and dependencies. */
void gp_events_enable(struct gp_tracing *tracing, bool use_module);

/* Whether the module can tell what the threads that use a GPU were waiting for. */
bool gp_events_module_follows_threads(const char *root);
/* The kernel's own events that tell so, for every task and at a higher cost. */
void gp_events_enable_scheduler(struct gp_tracing *tracing);

/* @pattern is SYSTEM or SYSTEM:EVENT, with wildcards. */
bool gp_events_enable_more(struct gp_tracing *tracing, const char *pattern, GError **error);

#endif
