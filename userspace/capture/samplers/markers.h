/* SPDX-License-Identifier: GPL-2.0 */
/* Writes counter samples as notes. */
#ifndef GP_COUNTERS_MARKERS_H
#define GP_COUNTERS_MARKERS_H

#include "capture/samplers/source.h"
#include "format/notes.h"

/* @names are struct gp_counter_name, for what the shipped catalogue would not call so. */
bool gp_markers_write_gpu(int fd, const struct gp_source *source, const GArray *names);
/* @monotonic: the recording's clock is the sample's. */
bool gp_markers_write_sample(int fd, const struct gp_sample *sample, int64_t sequence,
			     bool monotonic);
bool gp_markers_write_loss(int fd, int64_t sequence);

#endif
