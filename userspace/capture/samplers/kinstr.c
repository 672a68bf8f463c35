// SPDX-License-Identifier: GPL-2.0
/* kbase's kinstr_prfcnt, from r34: 64-bit counts, in samples that list the blocks that exist. */
#include <errno.h>
#include <string.h>

#include "capture/samplers/kbase.h"
#include "util/error.h"

enum {
	ITEM_END = 0x0000,
	ITEM_BLOCK_INFO = 0x0000,
	ITEM_MODE = 0x1000,
	ITEM_ENABLE = 0x1001,
	ITEM_SAMPLE = 0x2000,
	ITEM_BLOCK = 0x2002,
};

/* Every list is of these. The driver's may be longer, and it says by how much. */
struct item {
	uint16_t type, version;
	uint32_t padding;
	union {
		struct {
			uint8_t block, set, padding[2];
			uint16_t instances, values;
		} info;
		struct {
			uint8_t block, set, padding[6];
			uint64_t mask[2];
		} enable;
		struct {
			uint64_t start_ns, end_ns, sequence, user_data;
			uint32_t flags;
		} sample;
		struct {
			uint8_t block, index, set, padding;
			uint32_t state, values_offset;
		} block;
	};
};

#define REQUEST_BYTES 32
#define FLAGS_BAD (1u << 0 | 1u << 30) /* overflow, error */

struct list {
	uint32_t item_bytes, items;
	uint64_t pointer;
};

union setup {
	struct {
		uint32_t items, item_bytes;
		uint64_t pointer;
	} in;
	struct {
		uint32_t item_bytes, map_bytes;
	} out;
};

struct command {
	uint16_t code, padding[3];
	uint64_t user_data;
};

struct access {
	uint64_t sequence, offset;
};

enum {
	COMMAND_START = 1,
	COMMAND_SAMPLE = 3
};

#define ENUM_INFO _IOWR(GP_KBASE_IOCTL, 56, struct list)
#define SETUP _IOWR(GP_KBASE_IOCTL, 57, union setup)
#define COMMAND _IOW(0xbf, 0x00, struct command)
#define GET_SAMPLE _IOR(0xbf, 0x01, struct access)
#define PUT_SAMPLE _IOW(0xbf, 0x10, struct access)

static bool kinstr_probe(struct gp_source *source, GError **error)
{
	g_autofree uint8_t *items = NULL;
	struct list list = { 0 };

	if (!gp_kbase_probe(source, error))
		return false;
	if (gp_kbase_of(source)->uk || ioctl(source->fd, ENUM_INFO, &list))
		return gp_fail(error, "%s: this kbase has no kinstr_prfcnt, which starts at r34",
			       source->path);
	items = g_malloc0_n(list.items, list.item_bytes);
	list.pointer = (uintptr_t)items;
	if (ioctl(source->fd, ENUM_INFO, &list))
		return gp_source_fail(source, "cannot list the blocks of counters", error);
	for (size_t i = 0; i < list.items; i++) {
		struct item item = { 0 };

		memcpy(&item, items + i * list.item_bytes, MIN(list.item_bytes, sizeof(item)));
		if (item.type == ITEM_BLOCK_INFO && item.info.block == GP_BLOCK_CORE)
			source->hardware.block_words = MIN(item.info.values, GP_BLOCK_WORDS);
	}
	return source->hardware.block_words ||
	       gp_fail(error, "%s: kinstr_prfcnt lists no shader core", source->path);
}

static bool command(const struct gp_kbase *kbase, uint16_t code)
{
	struct command args = { code };

	return !ioctl(kbase->reader_fd, COMMAND, &args);
}

static bool kinstr_enable(struct gp_source *source, GError **error)
{
	/* Manual mode, a request for each kind of block, and an empty one to end the list. */
	uint8_t requests[GP_DUMPED_BLOCKS + 2][REQUEST_BYTES] = { 0 };
	union setup setup = { .in = { G_N_ELEMENTS(requests), REQUEST_BYTES,
				      (uintptr_t)requests } };
	struct gp_kbase *kbase = gp_kbase_of(source);

	memcpy(requests[0], &(struct item){ ITEM_MODE }, REQUEST_BYTES);
	for (enum gp_block block = 0; block < GP_DUMPED_BLOCKS; block++) {
		struct item item = { ITEM_ENABLE, .enable = { block } };

		for (size_t i = 0; i < GP_BLOCK_WORDS; i++)
			item.enable.mask[i / 64] |= (uint64_t)source->selection.has[block][i]
						    << i % 64;
		memcpy(requests[1 + block], &item, REQUEST_BYTES);
	}
	kbase->reader_fd = ioctl(source->fd, SETUP, &setup);
	if (kbase->reader_fd < 0 || !command(kbase, COMMAND_START))
		return gp_source_fail(source, "cannot start kinstr_prfcnt", error);
	kbase->item_bytes = setup.out.item_bytes;
	return gp_kbase_map(kbase, setup.out.map_bytes, error);
}

static bool is_mapped(const struct gp_kbase *kbase, uint64_t offset, size_t bytes)
{
	return offset <= kbase->map_bytes && bytes <= kbase->map_bytes - offset;
}

static bool add_block(const struct gp_kbase *kbase, const struct item *item,
		      struct gp_sample *sample)
{
	size_t words = kbase->source.hardware.block_words;
	enum gp_block block = item->block.block;
	uint64_t values[GP_BLOCK_WORDS];

	if (block >= GP_DUMPED_BLOCKS || item->block.set)
		return true;
	if (!is_mapped(kbase, item->block.values_offset, words * sizeof(*values)))
		return false;
	memcpy(values, kbase->map + item->block.values_offset, words * sizeof(*values));
	for (size_t i = 0; i < words; i++)
		if (kbase->source.selection.has[block][i])
			sample->values[block][i] += values[i];
	return true;
}

bool gp_kinstr_sum(const struct gp_kbase *kbase, uint64_t offset, struct gp_sample *sample)
{
	for (; kbase->item_bytes && is_mapped(kbase, offset, kbase->item_bytes);
	     offset += kbase->item_bytes) {
		struct item item = { 0 };

		memcpy(&item, kbase->map + offset, MIN(kbase->item_bytes, sizeof(item)));
		if (item.type == ITEM_END)
			return true;
		if (item.type == ITEM_SAMPLE && item.sample.flags & FLAGS_BAD)
			return false;
		if (item.type == ITEM_BLOCK && !add_block(kbase, &item, sample))
			return false;
	}
	return false;
}

static bool kinstr_read(struct gp_source *source, GError **error)
{
	struct gp_kbase *kbase = gp_kbase_of(source);
	int64_t now_ns = gp_now_ns();
	struct gp_sample sample = { 0 };
	struct access access;

	/* A busy driver goes on counting, so the next sample is merely longer. */
	if (!command(kbase, COMMAND_SAMPLE))
		return errno == EBUSY || gp_source_fail(source, "cannot dump the counters", error);
	if (ioctl(kbase->reader_fd, GET_SAMPLE, &access))
		return gp_source_fail(source, "cannot get a sample", error);
	gp_source_emit_until(source, &sample, gp_kinstr_sum(kbase, access.offset, &sample), now_ns);
	return !ioctl(kbase->reader_fd, PUT_SAMPLE, &access) ||
	       gp_source_fail(source, "cannot give a sample back", error);
}

const struct gp_source_type gp_kinstr_source = {
	.name = "kinstr_prfcnt",
	.paths = GP_KBASE_PATHS,
	.size = sizeof(struct gp_kbase),
	.probe = kinstr_probe,
	.enable = kinstr_enable,
	.read = kinstr_read,
	.close = gp_kbase_close,
};
