// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/samplers/kbase.h"
#include "util/error.h"

struct version {
	uint16_t major, minor;
};

struct get_properties {
	uint64_t buffer;
	uint32_t size, flags;
};

#define VERSION_CHECK_JM _IOWR(GP_KBASE_IOCTL, 0, struct version)
#define VERSION_CHECK_CSF _IOWR(GP_KBASE_IOCTL, 52, struct version)
#define SET_FLAGS _IOW(GP_KBASE_IOCTL, 1, uint32_t)
#define GET_PROPERTIES _IOW(GP_KBASE_IOCTL, 3, struct get_properties)
#define FLAG_MONITOR 2

enum {
	PRODUCT_ID = 1,
	L2_SLICES = 15,
	SHADER_PRESENT = 25,
	L2_PRESENT = 27,
	L2_FEATURES = 29
};
enum {
	UK_VERSION = 0,
	UK_PROPERTIES = 526,
	UK_SET_FLAGS = 530
};

/* The same from Midgard r7 to r20. The driver insists on the exact size. */
struct uk_properties {
	uint64_t header;
	uint32_t product_id;
	uint8_t unused_core[46];
	uint8_t l2_slices;
	uint8_t unused_threads[45];
	uint64_t shader_present, tiler_present, l2_present, stack_present;
	uint32_t l2_features;
	uint8_t unused_rest[396];
};

G_STATIC_ASSERT(sizeof(struct uk_properties) == 536);

bool gp_kbase_uk_call(int fd, uint32_t id, void *args, size_t bytes)
{
	uint32_t status;

	memcpy(args, &id, sizeof(id));
	if (ioctl(fd, _IOC(_IOC_READ | _IOC_WRITE, GP_KBASE_IOCTL, id, bytes), args))
		return false;
	memcpy(&status, args, sizeof(status));
	errno = EPROTO;
	return !status;
}

bool gp_kbase_parse_properties(const uint8_t *list, size_t bytes, struct gp_hardware *hardware)
{
	while (bytes >= sizeof(uint32_t)) {
		uint64_t value = 0;
		uint32_t key;
		size_t size;

		memcpy(&key, list, sizeof(key));
		key = GUINT32_FROM_LE(key);
		size = 1u << (key & 3);
		if (bytes < sizeof(key) + size)
			return false;
		memcpy(&value, list + sizeof(key), size);
		value = GUINT64_FROM_LE(value);
		list += sizeof(key) + size;
		bytes -= sizeof(key) + size;

		switch (key >> 2) {
		case PRODUCT_ID:
			hardware->id = value;
			break;
		case L2_SLICES:
			hardware->l2_slices = (uint8_t)value;
			break;
		case SHADER_PRESENT:
			hardware->core_mask = value;
			break;
		case L2_PRESENT:
			hardware->l2_mask = value;
			break;
		case L2_FEATURES:
			hardware->bus_bytes = gp_bus_bytes(value);
			break;
		}
	}
	return hardware->id && hardware->core_mask;
}

static bool probe_current(struct gp_source *source, GError **error)
{
	g_autofree uint8_t *list = NULL;
	struct get_properties request = { 0 };
	uint32_t flags = FLAG_MONITOR;
	int bytes;

	if (ioctl(source->fd, SET_FLAGS, &flags))
		return gp_source_fail(source, "kbase refused a monitoring context", error);
	bytes = ioctl(source->fd, GET_PROPERTIES, &request);
	list = g_malloc0(MAX(bytes, 1));
	request = (struct get_properties){ (uintptr_t)list, MAX(bytes, 1) };
	if (bytes < 0 || ioctl(source->fd, GET_PROPERTIES, &request) < 0)
		return gp_source_fail(source, "cannot read the GPU's properties", error);
	return gp_kbase_parse_properties(list, bytes, &source->hardware) ||
	       gp_fail(error, "%s: kbase's list of the GPU's properties is malformed",
		       source->path);
}

static bool probe_uk(struct gp_source *source, GError **error)
{
	struct gp_hardware *hardware = &source->hardware;
	struct uk_properties properties = { 0 };
	struct {
		uint64_t header;
		struct version version;
		uint32_t padding;
	} check = { .version = { 10, 2 } };
	struct {
		uint64_t header;
		uint32_t flags, padding;
	} context = { .flags = FLAG_MONITOR };

	if (!gp_kbase_uk_call(source->fd, UK_VERSION, &check, sizeof(check)))
		return false;
	if (check.version.major < 10)
		return gp_fail(error, "%s: this kbase predates vinstr; counters need r7 or later",
			       source->path);
	if (!gp_kbase_uk_call(source->fd, UK_SET_FLAGS, &context, sizeof(context)))
		return gp_source_fail(source, "kbase refused a monitoring context", error);
	if (!gp_kbase_uk_call(source->fd, UK_PROPERTIES, &properties, sizeof(properties)))
		return gp_source_fail(source, "cannot read the GPU's properties", error);
	hardware->id = properties.product_id;
	hardware->l2_slices = properties.l2_slices;
	hardware->core_mask = properties.shader_present;
	hardware->l2_mask = properties.l2_present;
	hardware->bus_bytes = gp_bus_bytes(properties.l2_features);
	gp_kbase_of(source)->uk = true;
	return true;
}

bool gp_kbase_probe(struct gp_source *source, GError **error)
{
	/* No driver has this version, so each answers with its own. An old one sees no valid id. */
	struct version version = { UINT16_MAX };

	gp_kbase_of(source)->reader_fd = -1;
	if (!gp_source_open_device(source, error))
		return false;
	if (!ioctl(source->fd, VERSION_CHECK_JM, &version) ||
	    !ioctl(source->fd, VERSION_CHECK_CSF, &version))
		return probe_current(source, error);
	return probe_uk(source, error);
}

bool gp_kbase_map(struct gp_kbase *kbase, size_t bytes, GError **error)
{
	void *map = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, kbase->reader_fd, 0);

	/* The recorded program must not inherit the reader. */
	fcntl(kbase->reader_fd, F_SETFD, FD_CLOEXEC);
	if (map == MAP_FAILED)
		return gp_source_fail(&kbase->source, "cannot map the counters' buffer", error);
	kbase->map = map;
	kbase->map_bytes = bytes;
	return true;
}

void gp_kbase_close(struct gp_source *source)
{
	struct gp_kbase *kbase = gp_kbase_of(source);

	if (kbase->map)
		munmap((void *)kbase->map, kbase->map_bytes);
	if (kbase->reader_fd >= 0)
		close(kbase->reader_fd);
}
