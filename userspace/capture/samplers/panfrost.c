// SPDX-License-Identifier: GPL-2.0
/* panfrost's counter calls: the hardware's dump of every counter, for one user at a time. */
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#include "capture/samplers/dump.h"
#include "util/error.h"

struct version {
	int major, minor, patch;
	size_t name_bytes;
	char *name;
	size_t date_bytes;
	char *date;
	size_t description_bytes;
	char *description;
};

struct parameter {
	uint32_t id, padding;
	uint64_t value;
};

struct enable {
	uint32_t on, set;
};

enum {
	PRODUCT_ID = 0,
	SHADER_PRESENT = 2,
	L2_PRESENT = 4,
	L2_FEATURES = 8,
	MEM_FEATURES = 11
};

#define VERSION _IOWR('d', 0x00, struct version)
#define GET_PARAMETER _IOWR('d', 0x44, struct parameter)
#define ENABLE _IOW('d', 0x46, struct enable)
#define DUMP _IOW('d', 0x47, uint64_t)

/* The driver is not told the buffer's size, so give it room for the largest GPU. */
#define MAX_BLOCKS 512

struct panfrost {
	struct gp_source source;
	uint32_t dump[MAX_BLOCKS * GP_DUMP_BLOCK_WORDS];
};

static uint64_t parameter(const struct gp_source *source, uint32_t id)
{
	struct parameter args = { id };

	return ioctl(source->fd, GET_PARAMETER, &args) ? 0 : args.value;
}

static bool panfrost_probe(struct gp_source *source, GError **error)
{
	struct gp_hardware *hardware = &source->hardware;
	char name[16] = "";
	struct version version = { .name_bytes = sizeof(name) - 1, .name = name };

	if (!gp_source_open_device(source, error) || ioctl(source->fd, VERSION, &version))
		return false;
	if (!strcmp(name, "lima") || !strcmp(name, "panthor"))
		return gp_fail(error, "%s: gpuprof cannot read counters from %s; use Arm's driver",
			       source->path, name);
	if (strcmp(name, "panfrost"))
		return false;
	hardware->id = parameter(source, PRODUCT_ID);
	hardware->core_mask = parameter(source, SHADER_PRESENT);
	hardware->l2_mask = parameter(source, L2_PRESENT);
	hardware->l2_slices = (parameter(source, MEM_FEATURES) >> 8 & 0xf) + 1;
	hardware->bus_bytes = gp_bus_bytes(parameter(source, L2_FEATURES));
	hardware->block_words = GP_DUMP_BLOCK_WORDS;
	return (hardware->id && hardware->core_mask && hardware->l2_mask) ||
	       gp_source_fail(source, "cannot read the GPU's properties", error);
}

/* Closing the device turns the counters off again. */
static bool panfrost_enable(struct gp_source *source, GError **error)
{
	struct enable args = { .on = 1 };

	if (!ioctl(source->fd, ENABLE, &args))
		return true;
	if (errno == ENOSYS)
		return gp_fail(error, "%s: panfrost's counters are off; write 1 to %s",
			       source->path, "/sys/module/panfrost/parameters/unstable_ioctls");
	if (errno == EBUSY)
		return gp_fail(error, "%s: another program is reading the counters; stop it first",
			       source->path);
	return gp_source_fail(source, "cannot enable the counters", error);
}

static bool panfrost_read(struct gp_source *source, GError **error)
{
	struct panfrost *panfrost = (struct panfrost *)source;
	uint64_t pointer = (uintptr_t)panfrost->dump;
	int64_t now_ns = gp_now_ns();
	struct gp_sample sample = { 0 };
	bool good = !ioctl(source->fd, DUMP, &pointer);

	/* A dump that was given up on may still have cleared the counters. */
	if (!good && errno != ETIMEDOUT && errno != EINTR)
		return gp_source_fail(source, "cannot dump the counters", error);
	good = good &&
	       gp_dump_sum(source, panfrost->dump, gp_dump_bytes(&source->hardware), &sample);
	gp_source_emit_until(source, &sample, good, now_ns);
	return true;
}

const struct gp_source_type gp_panfrost_source = {
	.name = "panfrost",
	.paths = "/dev/dri/renderD*",
	.size = sizeof(struct panfrost),
	.probe = panfrost_probe,
	.enable = panfrost_enable,
	.read = panfrost_read,
};
