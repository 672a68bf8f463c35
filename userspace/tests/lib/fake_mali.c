// SPDX-License-Identifier: GPL-2.0
/* Requests and offsets are written as numbers, to be independent of the samplers' structs. */
#include "tests/lib/fake_mali.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORDS 64
#define MAP_BYTES (1 << 20)
#define L2_FEATURES (7u << 24) /* a bus of 128 bits */
#define VINSTR_BUFFER 3
#define KINSTR_ITEM_BYTES 48
#define KINSTR_SAMPLE_AT 4096
#define KINSTR_VALUES_AT 8192

#define AT(type, base, offset) (*(type *)((uint8_t *)(base) + (offset)))

static int block_of(char letter)
{
	return strchr("FTLC-", letter) - "FTLC-";
}

static uint32_t word(const struct fake_mali *mali, size_t nth, unsigned int offset)
{
	char letter = mali->gpu.layout[nth];

	if (letter == '-' || mali->dumps == 1)
		return 0xbad;
	if (!(mali->enabled[block_of(letter)] >> offset & 1))
		return 0;
	if (mali->dumps == mali->bad_dump && mali->driver != FAKE_KBASE_KINSTR)
		return UINT32_MAX;
	return fake_count(nth, offset);
}

static size_t dump_bytes(const struct fake_mali *mali)
{
	return strlen(mali->gpu.layout) * WORDS * sizeof(uint32_t);
}

static void fill_dump(const struct fake_mali *mali, uint32_t *dump)
{
	for (size_t i = 0; i < dump_bytes(mali) / sizeof(*dump); i++)
		dump[i] = word(mali, i / WORDS, i % WORDS);
}

static int request_dump(struct fake_mali *mali)
{
	int request = g_atomic_int_add(&mali->requests, 1) + 1;

	if (request == mali->fatal_dump)
		return -ENODEV;
	if (request == mali->busy_dump)
		return mali->driver == FAKE_PANFROST ? -ETIMEDOUT : -EBUSY;
	g_atomic_int_inc(&mali->dumps);
	return 0;
}

static int open_reader(struct fake_mali *mali)
{
	mali->reader_fd = memfd_create("reader", 0);
	return ftruncate(mali->reader_fd, MAP_BYTES) ? -errno : mali->reader_fd;
}

static int publish(const struct fake_mali *mali, const void *data, size_t bytes, off_t at)
{
	return pwrite(mali->reader_fd, data, bytes, at) < 0 ? -errno : 0;
}

static int vinstr_setup(struct fake_mali *mali, const uint32_t *setup)
{
	for (size_t i = 0; i < 4; i++)
		for (unsigned int bit = 0; bit < WORDS / 4; bit++)
			if (setup[1 + i] >> bit & 1)
				mali->enabled[block_of("FCTL"[i])] |= UINT64_C(0xf) << 4 * bit;
	return open_reader(mali);
}

static int vinstr_ioctl(struct fake_mali *mali, unsigned long request, void *args)
{
	g_autofree uint32_t *dump = g_malloc(dump_bytes(mali));

	switch (request) {
	case 0x8004be01:
		AT(uint32_t, args, 0) = dump_bytes(mali);
		return 0;
	case 0x4004be10:
		return request_dump(mali);
	case 0x8010be20:
		AT(uint32_t, args, 12) = VINSTR_BUFFER;
		fill_dump(mali, dump);
		return publish(mali, dump, dump_bytes(mali), VINSTR_BUFFER * dump_bytes(mali));
	case 0x4010be21:
		return AT(uint32_t, args, 12) == VINSTR_BUFFER ? 0 : -EINVAL;
	default:
		return -EINVAL;
	}
}

/* The older driver looks only at the size of a request, and at the id that its data start with. */
static int uk_ioctl(struct fake_mali *mali, unsigned long request, void *args)
{
	size_t bytes = _IOC_SIZE(request);
	uint32_t id = AT(uint32_t, args, 0);

	if (id == 0 && bytes == 16) {
		AT(uint16_t, args, 8) = 10;
	} else if (id == 526 && bytes == 536) {
		AT(uint32_t, args, 8) = mali->gpu.id;
		AT(uint8_t, args, 58) = mali->gpu.l2_slices;
		AT(uint64_t, args, 104) = mali->gpu.core_mask;
		AT(uint64_t, args, 120) = mali->gpu.l2_mask;
		AT(uint32_t, args, 136) = L2_FEATURES;
	} else if (id == 548 && bytes == 32) {
		AT(int32_t, args, 28) = vinstr_setup(mali, &AT(uint32_t, args, 8));
	} else if (id != 530 || bytes != 16) {
		return -EINVAL;
	}
	AT(uint32_t, args, 0) = 0;
	return 0;
}

static int list_properties(const struct fake_mali *mali, void *args)
{
	/* The key, the log2 of the size, and the value. */
	const uint64_t properties[][3] = {
		{ 1, 2, mali->gpu.id },		{ 2, 1, 0xffff },
		{ 15, 0, mali->gpu.l2_slices }, { 25, 3, mali->gpu.core_mask },
		{ 27, 3, mali->gpu.l2_mask },	{ 29, 2, L2_FEATURES },
	};
	g_autoptr(GByteArray) list = g_byte_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
		uint32_t key = properties[i][0] << 2 | properties[i][1];

		g_byte_array_append(list, (void *)&key, sizeof(key));
		g_byte_array_append(list, (void *)&properties[i][2], 1 << properties[i][1]);
	}
	if (AT(uint32_t, args, 8))
		memcpy(AT(void *, args, 0), list->data, list->len);
	return list->len;
}

static int kinstr_list(void *args)
{
	uint8_t *items = AT(void *, args, 8);

	AT(uint32_t, args, 0) = 16;
	AT(uint32_t, args, 4) = 5;
	for (size_t block = 0; items && block < 4; block++) {
		AT(uint8_t, items, 16 * block + 8) = block;
		AT(uint16_t, items, 16 * block + 14) = WORDS;
	}
	return 0;
}

static int kinstr_setup(struct fake_mali *mali, void *args)
{
	for (uint8_t *item = AT(void *, args, 8); AT(uint16_t, item, 0);
	     item += AT(uint32_t, args, 4))
		if (AT(uint16_t, item, 0) == 0x1001)
			memcpy(&mali->enabled[item[8]], item + 16, sizeof(uint64_t));
	AT(uint32_t, args, 0) = KINSTR_ITEM_BYTES;
	AT(uint32_t, args, 4) = MAP_BYTES;
	return open_reader(mali);
}

static int kinstr_sample(const struct fake_mali *mali, void *args)
{
	size_t bytes = KINSTR_VALUES_AT + 2 * dump_bytes(mali);
	g_autofree uint8_t *map = g_malloc0(bytes);
	uint8_t *item = map + KINSTR_SAMPLE_AT;

	AT(uint16_t, item, 0) = 0x2000;
	AT(uint32_t, item, 40) = mali->dumps == mali->bad_dump;
	for (size_t nth = 0; mali->gpu.layout[nth]; nth++) {
		size_t values_at = KINSTR_VALUES_AT + nth * WORDS * sizeof(uint64_t);

		if (mali->gpu.layout[nth] == '-')
			continue;
		item += KINSTR_ITEM_BYTES;
		AT(uint16_t, item, 0) = 0x2002;
		AT(uint8_t, item, 8) = block_of(mali->gpu.layout[nth]);
		AT(uint32_t, item, 16) = values_at;
		for (unsigned int i = 0; i < WORDS; i++)
			AT(uint64_t, map, values_at + 8 * i) = word(mali, nth, i);
	}
	AT(uint64_t, args, 8) = KINSTR_SAMPLE_AT;
	return publish(mali, map, bytes, 0);
}

static int kinstr_ioctl(struct fake_mali *mali, unsigned long request, void *args)
{
	switch (request) {
	case 0xc0108038:
		return kinstr_list(args);
	case 0xc0108039:
		return kinstr_setup(mali, args);
	case 0x4010bf00:
		return AT(uint16_t, args, 0) == 3 ? request_dump(mali) : 0;
	case 0x8010bf01:
		return kinstr_sample(mali, args);
	case 0x4010bf10:
		return 0;
	default:
		return -EINVAL;
	}
}

static int kbase_ioctl(struct fake_mali *mali, unsigned long request, void *args)
{
	if (request == 0xc0048000 || request == 0x40048001)
		return 0;
	if (request == 0x40108003)
		return list_properties(mali, args);
	if (mali->driver == FAKE_KBASE_KINSTR)
		return kinstr_ioctl(mali, request, args);
	return request == 0x40148008 ? vinstr_setup(mali, args) : vinstr_ioctl(mali, request, args);
}

static int panfrost_ioctl(struct fake_mali *mali, unsigned long request, void *args)
{
	const uint64_t parameters[12] = {
		[0] = mali->gpu.id,
		[2] = mali->gpu.core_mask,
		[4] = mali->gpu.l2_mask,
		[8] = L2_FEATURES,
		[11] = (mali->gpu.l2_slices - 1) << 8 | 1,
	};
	int error;

	switch (request) {
	case 0xc0406400:
		memcpy(AT(char *, args, 24), "panfrost", MIN(AT(size_t, args, 16), 8));
		return 0;
	case 0xc0106444:
		AT(uint64_t, args, 8) = parameters[AT(uint32_t, args, 0)];
		return 0;
	case 0x40086446:
		memset(mali->enabled, AT(uint32_t, args, 0) ? 0xff : 0, sizeof(mali->enabled));
		return -mali->enable_errno;
	case 0x40086447:
		error = request_dump(mali);
		if (!error)
			fill_dump(mali, AT(void *, args, 0));
		return error;
	default:
		return -EINVAL;
	}
}

int fake_mali_ioctl(struct fake_mali *mali, unsigned long request, void *args)
{
	if (mali->driver == FAKE_PANFROST)
		return panfrost_ioctl(mali, request, args);
	if (mali->driver != FAKE_KBASE_UK)
		return kbase_ioctl(mali, request, args);
	return _IOC_TYPE(request) == 0xbe ? vinstr_ioctl(mali, request, args) :
					    uk_ioctl(mali, request, args);
}
