/* SPDX-License-Identifier: GPL-2.0 */
/* A way to read counters from a driver. The sampler drives one of these. */
#ifndef GP_COUNTERS_SOURCE_H
#define GP_COUNTERS_SOURCE_H

#include <glib.h>
#include <stdint.h>

#include "capture/files.h"
#include "util/block.h"

struct gp_hardware {
	char *dev; /* the name in sysfs, or NULL */
	const char *name; /* for a GPU with no product id */
	uint32_t id;
	uint64_t core_mask;
	uint64_t l2_mask; /* a bit at the first core of each core group */
	unsigned int l2_slices;
	unsigned int bus_bytes;
	unsigned int block_words; /* that the interface can read */
};

/* Counts since the sample before, summed over the blocks of each kind. Or one Utgard job's. */
struct gp_sample {
	int64_t start_ns, end_ns; /* CLOCK_MONOTONIC */
	bool job;
	enum gp_block job_block;
	unsigned int job_core;
	struct gp_selection counted; /* by the job */
	uint64_t values[GP_BLOCKS][GP_BLOCK_WORDS];
};

struct gp_source {
	const struct gp_source_type *type;
	struct gp_hardware hardware;
	struct gp_selection selection;
	char *path;
	int fd;

	/* The sampler's; NULL stands for a sample that was lost or is not to be trusted. */
	void (*emit)(struct gp_source *source, const struct gp_sample *sample);
	void *sampler;
	int64_t last_ns;
};

struct gp_source_type {
	const char *name;
	const char *paths; /* a glob */
	size_t size; /* of the struct that starts with a gp_source */

	/* Fills in the hardware. False with no error: the path is some other driver's. */
	bool (*probe)(struct gp_source *source, GError **error);
	bool (*enable)(struct gp_source *source, GError **error);
	/* Emits what was counted since the last call. */
	bool (*read)(struct gp_source *source, GError **error);
	/* After any probe, however far it got. */
	void (*close)(struct gp_source *source);
};

extern const struct gp_source_type gp_kinstr_source, gp_vinstr_source, gp_panfrost_source,
	gp_utgard_source;

/* From the L2_FEATURES register, whose top byte is the log2 of the bus's bits. */
static inline unsigned int gp_bus_bytes(uint32_t l2_features)
{
	return l2_features >> 24 < 16 ? (1u << (l2_features >> 24)) / 8 : 0;
}

/* Opens source->path as source->fd, and finds the device's name. */
bool gp_source_open_device(struct gp_source *source, GError **error);

/* "PATH: WHAT: the text of errno". Returns false. */
bool gp_source_fail(const struct gp_source *source, const char *what, GError **error);

/* Emit @sample, or a loss if it is not @good, as all that happened up to @end_ns. */
void gp_source_emit_until(struct gp_source *source, struct gp_sample *sample, bool good,
			  int64_t end_ns);

#endif
