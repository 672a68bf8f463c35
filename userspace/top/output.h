/* SPDX-License-Identifier: GPL-2.0 */
/* The forms of a view, which is the object that gp_monitor_read() returns. */
#ifndef GP_TOP_OUTPUT_H
#define GP_TOP_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "util/json.h"

void gp_top_write_plain(FILE *out, json_t *view);
void gp_top_write_prometheus(FILE *out, json_t *view);

/* Fails on a terminal that cannot move its cursor. */
bool gp_top_screen_open(void);
void gp_top_screen_show(json_t *view);
/* Obey the keys pressed within @timeout_ms. Returns false to quit. */
bool gp_top_screen_wait(int timeout_ms);
void gp_top_screen_close(void);

/* The view's local time of day. */
char *gp_top_time(const json_t *view);

/* Whether a process or a cgroup had GPU work in the interval. */
bool gp_top_process_active(const json_t *process);

#endif
