/* SPDX-License-Identifier: GPL-2.0 */
/* All that gpuprof-top reads: the module, i915's PMU and a program's frames. */
#ifndef GP_TOP_MONITOR_H
#define GP_TOP_MONITOR_H

#include <stdbool.h>
#include <sys/types.h>

#include "util/json.h"

struct gp_monitor;

struct gp_monitor_options {
	const char *debugfs; /* NULL for this machine's */
	pid_t pid; /* a process whose frames to count too, with its descendants'; or 0 */
	const char *cgroup; /* likewise, and the only processes to show; or NULL */
	bool time_flips; /* even with neither; that keeps the module from being unloaded */
};

/* Takes the first reading. */
struct gp_monitor *gp_monitor_start(const struct gp_monitor_options *options, GError **error);

/* The figures since the last reading, as the object that --json prints. */
json_t *gp_monitor_read(struct gp_monitor *monitor, GError **error);

bool gp_monitor_program_ended(const struct gp_monitor *monitor);
void gp_monitor_stop(struct gp_monitor *monitor);

#endif
