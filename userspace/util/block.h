/* SPDX-License-Identifier: GPL-2.0 */
/* Where a counter lives: a kind of hardware block, and an offset in it. */
#ifndef GP_COUNTERS_BLOCK_H
#define GP_COUNTERS_BLOCK_H

#include <stdbool.h>

/* The first four are numbered as kinstr_prfcnt numbers them. */
enum gp_block {
	GP_BLOCK_FE, /* the job manager, or the command stream front end */
	GP_BLOCK_TILER,
	GP_BLOCK_L2,
	GP_BLOCK_CORE,
	GP_BLOCK_GP, /* Utgard, whose offsets are event numbers */
	GP_BLOCK_PP,
	GP_BLOCKS
};

#define GP_DUMPED_BLOCKS (GP_BLOCK_CORE + 1)
#define GP_BLOCK_HEADER_WORDS 3 /* and a fourth, but in Midgard's tiler */
#define GP_BLOCK_WORDS 128

struct gp_location {
	enum gp_block block;
	unsigned int offset;
};

struct gp_selection {
	bool has[GP_BLOCKS][GP_BLOCK_WORDS];
};

#define gp_for_each_location(at)                                    \
	for (struct gp_location at = { 0 }; (at).block < GP_BLOCKS; \
	     (at).offset = ((at).offset + 1) % GP_BLOCK_WORDS, (at).block += !(at).offset)

static inline bool gp_block_is_utgard(enum gp_block block)
{
	return block >= GP_DUMPED_BLOCKS;
}

const char *gp_block_name(enum gp_block block);
const char *gp_block_title(enum gp_block block);
bool gp_block_parse(const char *text, enum gp_block *block);

/* BLOCK:OFFSET or BLOCK_OFFSET, in decimal or with 0x. A block's header is no location. */
bool gp_location_parse(const char *text, struct gp_location *at);

#define GP_LOCATION_HELP \
	"write BLOCK:OFFSET, with fe, tiler, l2 or core and 3 to 127, or gp or pp and 0 to 127"

#endif
