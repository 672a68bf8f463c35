/* SPDX-License-Identifier: GPL-2.0 */
/* The hardware's own dump of its counters, as vinstr and panfrost pass it on. */
#ifndef GP_COUNTERS_DUMP_H
#define GP_COUNTERS_DUMP_H

#include "capture/samplers/source.h"

#define GP_DUMP_BLOCK_WORDS 64
#define GP_DUMP_BLOCK_BYTES (GP_DUMP_BLOCK_WORDS * sizeof(uint32_t))

/* The number of L2 blocks that a sample sums. */
unsigned int gp_dump_l2_blocks(const struct gp_hardware *hardware);

/* What a dump of this GPU should measure. */
size_t gp_dump_bytes(const struct gp_hardware *hardware);

/* Whether a dump of this size has a layout that is known. */
bool gp_dump_fits(const struct gp_hardware *hardware, size_t bytes);

/* Sum the selected counters of a dump that fits. False if one of them overflowed. */
bool gp_dump_sum(const struct gp_source *source, const uint32_t *dump, size_t bytes,
		 struct gp_sample *sample);

#endif
