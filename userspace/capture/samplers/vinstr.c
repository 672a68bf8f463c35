// SPDX-License-Identifier: GPL-2.0
/* kbase's vinstr reader, up to r44: whole dumps of 32-bit counts. */
#include <errno.h>

#include "capture/samplers/dump.h"
#include "capture/samplers/kbase.h"
#include "util/error.h"

struct setup {
	uint32_t buffers;
	uint32_t fe_mask, core_mask, tiler_mask, l2_mask;
};

struct buffer {
	uint64_t timestamp;
	uint32_t event, index;
};

#define READER_SETUP _IOW(GP_KBASE_IOCTL, 8, struct setup)
#define UK_READER_SETUP 548
#define GET_BUFFER_SIZE _IOR(0xbe, 0x01, uint32_t)
#define DUMP _IOW(0xbe, 0x10, uint32_t)
#define GET_BUFFER _IOR(0xbe, 0x20, struct buffer)
#define PUT_BUFFER _IOW(0xbe, 0x21, struct buffer)

#define BUFFERS 16
#define COUNTERS_PER_BIT 4

static uint32_t enable_mask(const struct gp_source *source, enum gp_block block)
{
	uint32_t mask = 1; /* the header */

	for (size_t i = 0; i < GP_DUMP_BLOCK_WORDS; i++)
		mask |= (uint32_t)source->selection.has[block][i] << i / COUNTERS_PER_BIT;
	return mask;
}

static bool vinstr_probe(struct gp_source *source, GError **error)
{
	source->hardware.block_words = GP_DUMP_BLOCK_WORDS;
	return gp_kbase_probe(source, error);
}

static bool vinstr_enable(struct gp_source *source, GError **error)
{
	struct gp_kbase *kbase = gp_kbase_of(source);
	struct {
		uint64_t header;
		struct setup setup;
		int32_t fd;
	} args = { .setup = { BUFFERS, enable_mask(source, GP_BLOCK_FE),
			      enable_mask(source, GP_BLOCK_CORE),
			      enable_mask(source, GP_BLOCK_TILER),
			      enable_mask(source, GP_BLOCK_L2) } };
	uint32_t bytes;

	if (!kbase->uk)
		kbase->reader_fd = ioctl(source->fd, READER_SETUP, &args.setup);
	else if (gp_kbase_uk_call(source->fd, UK_READER_SETUP, &args, sizeof(args)))
		kbase->reader_fd = args.fd;
	if (kbase->reader_fd < 0 || ioctl(kbase->reader_fd, GET_BUFFER_SIZE, &bytes))
		return gp_source_fail(source, "cannot start vinstr, which ends at r44", error);
	if (!gp_dump_fits(&source->hardware, bytes))
		return gp_fail(error,
			       "%s: vinstr's dumps have %u bytes, not the %zu of this GPU's layout",
			       source->path, bytes, gp_dump_bytes(&source->hardware));
	kbase->item_bytes = bytes;
	return gp_kbase_map(kbase, BUFFERS * kbase->item_bytes, error);
}

static bool vinstr_read(struct gp_source *source, GError **error)
{
	struct gp_kbase *kbase = gp_kbase_of(source);
	int64_t now_ns = gp_now_ns();
	struct gp_sample sample = { 0 };
	struct buffer buffer;
	bool good;

	/* A busy driver goes on counting, so the next sample is merely longer. */
	if (ioctl(kbase->reader_fd, DUMP, NULL))
		return errno == EBUSY || gp_source_fail(source, "cannot dump the counters", error);
	if (ioctl(kbase->reader_fd, GET_BUFFER, &buffer))
		return errno == EAGAIN || gp_source_fail(source, "cannot get a sample", error);
	good = buffer.index < BUFFERS &&
	       gp_dump_sum(source, (const void *)(kbase->map + buffer.index * kbase->item_bytes),
			   kbase->item_bytes, &sample);
	gp_source_emit_until(source, &sample, good, now_ns);
	return !ioctl(kbase->reader_fd, PUT_BUFFER, &buffer) ||
	       gp_source_fail(source, "cannot give a sample back", error);
}

const struct gp_source_type gp_vinstr_source = {
	.name = "vinstr",
	.paths = GP_KBASE_PATHS,
	.size = sizeof(struct gp_kbase),
	.probe = vinstr_probe,
	.enable = vinstr_enable,
	.read = vinstr_read,
	.close = gp_kbase_close,
};
