/* SPDX-License-Identifier: GPL-2.0 */
/* Reads one tracepoint's records through perf, whatever is being traced and in whatever format. */
#ifndef GP_COUNTERS_TRACEPOINT_H
#define GP_COUNTERS_TRACEPOINT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define GP_TRACEPOINT_WORDS 4

struct gp_tracepoint_record {
	int64_t time_ns; /* CLOCK_MONOTONIC */
	uint32_t words[GP_TRACEPOINT_WORDS];
};

struct gp_tracepoint;

/* @event is SYSTEM/NAME. The words of its records start at the field @first_field. */
struct gp_tracepoint *gp_tracepoint_open(const char *event, const char *first_field,
					 GError **error);

/* Fill @records with those since the last call, in time order. Returns whether any were lost. */
bool gp_tracepoint_drain(struct gp_tracepoint *tracepoint, GArray *records);

void gp_tracepoint_close(struct gp_tracepoint *tracepoint);

#endif
