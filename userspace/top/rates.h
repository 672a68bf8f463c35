/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_TOP_RATES_H
#define GP_TOP_RATES_H

#include "util/json.h"

/* What happened between two snapshots, as the object that --json prints. @cgroup may be NULL. */
json_t *gp_top_rates(const json_t *before, const json_t *after, const char *cgroup);

/*
 * The rate of @frames marks made between @from_ns and @to_ns, the last of them at @last_ns.
 * @last_before_ns is the mark before those, or 0.
 */
json_t *gp_top_fps(json_int_t frames, json_int_t last_before_ns, json_int_t last_ns,
		   json_int_t from_ns, json_int_t to_ns);

void gp_top_warn(json_t *view, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

#endif
