/* SPDX-License-Identifier: GPL-2.0 */
/* Samples a Mali GPU's hardware counters into a recording. */
#ifndef GP_COUNTERS_SAMPLER_H
#define GP_COUNTERS_SAMPLER_H

#include <glib.h>
#include <stdbool.h>

#define GP_SAMPLER_DEFAULT_INTERVAL_MS 10.0

struct gp_sampler_options {
	const char *counters; /* --counters: names or BLOCK:OFFSET, with commas; or "all" */
	double interval_ms; /* --interval; 0 for the default */
	char **catalogues; /* --catalogue: NULL-terminated, or NULL */
	const char *device; /* --counter-device: a path, or NULL to look for a GPU */
	const char *interface; /* --counter-interface: a name, or NULL for the best */
};

struct gp_sampler;

/* Finds the GPU and resolves the names. The error is complete and may span lines. */
struct gp_sampler *gp_sampler_open(const struct gp_sampler_options *options, GError **error);

/*
 * Starts a thread that writes one "gpuprof: ..." line per write() to @marker_fd.
 * Call it once tracing is on, and before the workload starts. @monotonic says
 * whether the recording's clock is CLOCK_MONOTONIC.
 */
bool gp_sampler_start(struct gp_sampler *sampler, int marker_fd, bool monotonic, GError **error);

/*
 * Takes a last sample and ends the thread; call it before tracing goes off. On
 * failure the samples written so far are good, and the error says why they end.
 */
bool gp_sampler_stop(struct gp_sampler *sampler, GError **error);

/* One line for the user: the GPU, the interface, samples taken and dropped. g_free() it. */
char *gp_sampler_describe(const struct gp_sampler *sampler);

/* Stops if need be, and gives the GPU's counters back. NULL is allowed. */
void gp_sampler_close(struct gp_sampler *sampler);

#endif
