// SPDX-License-Identifier: GPL-2.0
/*
 * From T760 on, a dump is the front end, the tiler, each L2 slice, then a block for each bit up to
 * the highest of the core mask. Before that, each core group has eight blocks: four cores, tiler,
 * L2, a spare and, in the first group only, the job manager. Holes hold stale or random words.
 */
#include "capture/samplers/dump.h"

#define GROUP_BLOCKS 8
#define GROUP_CORES 4
#define GROUP_TILER 4
#define GROUP_L2 5
#define GROUP_FE 7

/* kbase's no-hardware model dumps this many, whatever it reports. */
#define MODEL_L2_BLOCKS 8
#define MODEL_BYTES ((2 + MODEL_L2_BLOCKS + 32) * GP_DUMP_BLOCK_BYTES)

static bool by_core_group(const struct gp_hardware *hardware)
{
	return hardware->id == 0x6956 || hardware->id == 0x0600 || hardware->id == 0x0620 ||
	       hardware->id == 0x0720;
}

static unsigned int core_blocks(uint64_t core_mask)
{
	return core_mask ? 64 - __builtin_clzll(core_mask) : 0;
}

unsigned int gp_dump_l2_blocks(const struct gp_hardware *hardware)
{
	if (by_core_group(hardware))
		return __builtin_popcountll(hardware->l2_mask);
	return hardware->l2_slices;
}

size_t gp_dump_bytes(const struct gp_hardware *hardware)
{
	if (by_core_group(hardware))
		return GP_DUMP_BLOCK_BYTES * GROUP_BLOCKS * gp_dump_l2_blocks(hardware);
	return GP_DUMP_BLOCK_BYTES * (2 + hardware->l2_slices + core_blocks(hardware->core_mask));
}

bool gp_dump_fits(const struct gp_hardware *hardware, size_t bytes)
{
	if (bytes && bytes == gp_dump_bytes(hardware))
		return true;
	return bytes == MODEL_BYTES && !by_core_group(hardware) &&
	       hardware->l2_slices <= MODEL_L2_BLOCKS && core_blocks(hardware->core_mask) <= 32;
}

struct sum {
	const struct gp_selection *selection;
	const uint32_t *dump;
	struct gp_sample *sample;
	bool overflowed;
};

static void add_block(struct sum *sum, enum gp_block block, size_t index)
{
	const uint32_t *words = sum->dump + index * GP_DUMP_BLOCK_WORDS;

	for (size_t i = 0; i < GP_DUMP_BLOCK_WORDS; i++) {
		if (!sum->selection->has[block][i])
			continue;
		sum->sample->values[block][i] += words[i];
		/* Counters stop at their highest value. */
		sum->overflowed |= words[i] == UINT32_MAX;
	}
}

static void add_core_groups(struct sum *sum, const struct gp_hardware *hardware)
{
	size_t base = 0;

	add_block(sum, GP_BLOCK_FE, GROUP_FE);
	for (uint64_t groups = hardware->l2_mask; groups; base += GROUP_BLOCKS) {
		unsigned int first = __builtin_ctzll(groups), end;

		groups &= groups - 1;
		end = MIN(first + GROUP_CORES, groups ? (unsigned int)__builtin_ctzll(groups) : 64);
		for (unsigned int core = first; core < end; core++)
			if (hardware->core_mask >> core & 1)
				add_block(sum, GP_BLOCK_CORE, base + core - first);
		add_block(sum, GP_BLOCK_TILER, base + GROUP_TILER);
		add_block(sum, GP_BLOCK_L2, base + GROUP_L2);
	}
}

static void add_slices(struct sum *sum, const struct gp_hardware *hardware, size_t l2_blocks)
{
	add_block(sum, GP_BLOCK_FE, 0);
	add_block(sum, GP_BLOCK_TILER, 1);
	for (size_t slice = 0; slice < hardware->l2_slices; slice++)
		add_block(sum, GP_BLOCK_L2, 2 + slice);
	for (size_t core = 0; core < 64; core++)
		if (hardware->core_mask >> core & 1)
			add_block(sum, GP_BLOCK_CORE, 2 + l2_blocks + core);
}

bool gp_dump_sum(const struct gp_source *source, const uint32_t *dump, size_t bytes,
		 struct gp_sample *sample)
{
	const struct gp_hardware *hardware = &source->hardware;
	struct sum sum = { &source->selection, dump, sample };

	if (by_core_group(hardware))
		add_core_groups(&sum, hardware);
	else
		add_slices(&sum, hardware,
			   bytes == gp_dump_bytes(hardware) ? hardware->l2_slices :
							      MODEL_L2_BLOCKS);
	return !sum.overflowed;
}
