/* SPDX-License-Identifier: GPL-2.0 */
/* All that gpuprof-top reads: the module, i915's PMU and a program's frames. */
#ifndef GP_TOP_MONITOR_H
#define GP_TOP_MONITOR_H

#include <stdbool.h>
#include <sys/types.h>

#include "util/json.h"

struct gp_monitor;

/* Takes the first reading. With a @pid other than 0, counts that process's frames too. */
struct gp_monitor *gp_monitor_start(const char *debugfs, pid_t pid, GError **error);

/* The figures since the last reading, as the object that --json prints. */
json_t *gp_monitor_read(struct gp_monitor *monitor, GError **error);

bool gp_monitor_program_ended(const struct gp_monitor *monitor);
void gp_monitor_stop(struct gp_monitor *monitor);

#endif
