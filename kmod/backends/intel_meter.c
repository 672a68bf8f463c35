// SPDX-License-Identifier: GPL-2.0
/* What i915 and xe share: the hardware's format for a saved context. See intel_meter.h. */

#include <linux/ctype.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "intel_meter.h"

/* Where a register's address is saved, in dwords, and the low bits of that address. */
#define RING_HEAD_AT 0x04
#define RING_HEAD 0x034
#define RING_TAIL_AT 0x06
#define RING_TAIL 0x030
#define CTX_TIMESTAMP_AT 0x22
#define CTX_TIMESTAMP 0x3a8
#define REGISTER_MASK 0xfff
/* The bits of the head and of the tail that are a place in the ring. */
#define RING_PLACE_MASK 0x1ffffc

/* Newer xe has the GPU overwrite the saved value with this while the context runs. */
#define CONTEXT_IS_RUNNING 1

bool gpuprof_intel_peek(void *to, const void *from, size_t size)
{
	return from && IS_ALIGNED((unsigned long)from, sizeof(u32)) &&
	       !copy_from_kernel_nofault(to, from, size);
}

bool gpuprof_intel_peek_slab(void *to, const void *from, size_t size)
{
	return !is_vmalloc_addr(from) && gpuprof_intel_peek(to, from, size);
}

static bool read_register(const void *page, unsigned int at, u32 address, u32 *value)
{
	u32 pair[2];

	if (copy_from_kernel_nofault(pair, (const u32 *)page + at, sizeof(pair)) ||
	    (pair[0] & REGISTER_MASK) != address)
		return false;
	*value = pair[1];
	return true;
}

bool gpuprof_intel_is_saved_context(const void *page)
{
	u32 value;

	return page && IS_ALIGNED((unsigned long)page, SZ_4K) &&
	       read_register(page, RING_HEAD_AT, RING_HEAD, &value) &&
	       read_register(page, RING_TAIL_AT, RING_TAIL, &value) &&
	       read_register(page, CTX_TIMESTAMP_AT, CTX_TIMESTAMP, &value);
}

bool gpuprof_intel_read_meter(const void *page, u32 *ticks)
{
	return read_register(page, CTX_TIMESTAMP_AT, CTX_TIMESTAMP, ticks) &&
	       *ticks != CONTEXT_IS_RUNNING;
}

bool gpuprof_intel_has_commands(const void *page)
{
	u32 head, tail;

	return read_register(page, RING_HEAD_AT, RING_HEAD, &head) &&
	       read_register(page, RING_TAIL_AT, RING_TAIL, &tail) &&
	       (head ^ tail) & RING_PLACE_MASK;
}

/* A crystal's rate, divided by 1, 2, 4 or 8. */
bool gpuprof_intel_is_meter_hz(u32 hz)
{
	static const u32 crystals_hz[] = { 19200000, 24000000, 25000000, 38400000 };
	unsigned int i, shift;

	for (i = 0; i < ARRAY_SIZE(crystals_hz); i++)
		for (shift = 0; shift < 4; shift++)
			if (hz == crystals_hz[i] >> shift)
				return true;
	return false;
}

int gpuprof_intel_instance(const char *name, const char *class_name)
{
	size_t length = strlen(class_name);

	if (strncmp(name, class_name, length) || !isdigit(name[length]) || name[length + 1])
		return -1;
	return name[length] - '0';
}
