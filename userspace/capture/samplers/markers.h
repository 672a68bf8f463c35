/* SPDX-License-Identifier: GPL-2.0 */
/* Samples as trace_marker lines. Documentation/counters.md gives the format; samples.h reads it. */
#ifndef GP_COUNTERS_MARKERS_H
#define GP_COUNTERS_MARKERS_H

#include "capture/samplers/source.h"

/* @names are words BLOCK:OFFSET=NAME, for what the shipped catalogue would not call so. */
bool gp_markers_write_gpu(int fd, const struct gp_source *source, const GPtrArray *names);
bool gp_markers_write_sample(int fd, const struct gp_sample *sample, uint64_t sequence);
bool gp_markers_write_loss(int fd, uint64_t sequence);

#endif
