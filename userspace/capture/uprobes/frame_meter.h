/* SPDX-License-Identifier: GPL-2.0 */
/* Counts a running process's frames, with the probes that gpuprof-record uses. */
#ifndef GP_FRAME_METER_H
#define GP_FRAME_METER_H

#include <glib.h>
#include <stdint.h>
#include <sys/types.h>

struct gp_frame_count {
	const char *source; /* "swap" or "va" */
	const char *label; /* "decode", "encode", "processing", or NULL */
	uint32_t stream;
	uint64_t marks; /* since the meter started */
	int64_t first_ns; /* the first and the latest mark, on CLOCK_MONOTONIC */
	int64_t last_ns;
};

struct gp_frame_meter;

/* Needs root. Stop the meter before exiting, after a signal too, to remove its probes. */
struct gp_frame_meter *gp_frame_meter_start(pid_t pid, GError **error);
/* A new array of struct gp_frame_count, one per stream. Its strings are the meter's. */
GArray *gp_frame_meter_read(struct gp_frame_meter *meter);
void gp_frame_meter_stop(struct gp_frame_meter *meter);

#endif
