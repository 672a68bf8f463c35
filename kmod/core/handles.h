/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A cache from a driver's pointers to the core's, read with no lock. Writers
 * exclude each other. An entry may be pushed out, which costs its next user a
 * search by name.
 */
#ifndef GPUPROF_HANDLES_H
#define GPUPROF_HANDLES_H

#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/kernel.h>

#define GPUPROF_HANDLE_BITS 8
#define GPUPROF_HANDLE_WAYS 4

struct gpuprof_handle {
	const void *handle;
	void *object;
};

struct gpuprof_handles {
	struct gpuprof_handle slots[(1 << GPUPROF_HANDLE_BITS) + GPUPROF_HANDLE_WAYS];
};

extern struct gpuprof_handles gpuprof_device_handles, gpuprof_engine_handles;

static __always_inline struct gpuprof_handle *gpuprof_handles_ways(struct gpuprof_handles *table,
								   const void *handle)
{
	return &table->slots[hash_32((unsigned long)handle, GPUPROF_HANDLE_BITS)];
}

static __always_inline void *gpuprof_handle_read(struct gpuprof_handle *slot, const void *handle)
{
	/* Pairs with a release in gpuprof_handles_add(). */
	void *object = smp_load_acquire(&slot->object);

	/* This second look finds a slot that was reused meanwhile. */
	return likely(READ_ONCE(slot->handle) == handle) ? object : NULL;
}

static __always_inline void *gpuprof_handles_find(struct gpuprof_handles *table, const void *handle)
{
	struct gpuprof_handle *slot = gpuprof_handles_ways(table, handle);
	unsigned int way;

	/* Pairs with the other release. The first way is apart so as not to set up the loop. */
	if (likely(smp_load_acquire(&slot->handle) == handle))
		return gpuprof_handle_read(slot, handle);
	for (way = 1; way < GPUPROF_HANDLE_WAYS; way++)
		/* Likewise. */
		if (smp_load_acquire(&slot[way].handle) == handle)
			return gpuprof_handle_read(&slot[way], handle);
	return NULL;
}

static inline void gpuprof_handles_add(struct gpuprof_handles *table, const void *handle,
				       void *object)
{
	struct gpuprof_handle *slot = gpuprof_handles_ways(table, handle);
	unsigned int way;

	for (way = 1; way < GPUPROF_HANDLE_WAYS && slot->handle && slot->handle != handle; way++)
		slot++;
	WRITE_ONCE(slot->handle, NULL);
	/* Whoever sees this object sees that the old handle is gone. */
	smp_store_release(&slot->object, object);
	/* Whoever sees this handle sees its object. */
	smp_store_release(&slot->handle, handle);
}

static inline void gpuprof_handles_remove(struct gpuprof_handles *table, const void *handle)
{
	struct gpuprof_handle *slot = gpuprof_handles_ways(table, handle);
	unsigned int way;

	for (way = 0; way < GPUPROF_HANDLE_WAYS; way++)
		if (slot[way].handle == handle)
			WRITE_ONCE(slot[way].handle, NULL);
}

static inline void gpuprof_handles_clear(struct gpuprof_handles *table)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(table->slots); i++) {
		WRITE_ONCE(table->slots[i].handle, NULL);
		WRITE_ONCE(table->slots[i].object, NULL);
	}
}

#endif
