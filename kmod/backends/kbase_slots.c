// SPDX-License-Identifier: GPL-2.0
/* The copy of each GPU's job slots, which the kprobes and the tracepoint both keep. */

#include <linux/seq_file.h>
#include <linux/spinlock.h>

#include "kbase_slots.h"

struct gpuprof_kbase_gpu gpuprof_kbase_gpus[GPUPROF_MALI_GPUS];

/* Taken to claim an entry. The core's locks nest in it. */
static DEFINE_RAW_SPINLOCK(claim_lock);
static bool estimated, overflowed;

void gpuprof_kbase_gpus_init(bool estimate)
{
	memset(gpuprof_kbase_gpus, 0, sizeof(gpuprof_kbase_gpus));
	estimated = estimate;
	overflowed = false;
}

void gpuprof_kbase_gpus_describe(struct seq_file *m)
{
	if (READ_ONCE(overflowed))
		seq_printf(m, "; only the first %u GPUs are followed", GPUPROF_MALI_GPUS);
}

static void claim(struct gpuprof_kbase_gpu *gpu, struct gpuprof_device *dev)
{
	struct gpuprof_engine_desc desc = {
		.width = 1,
		.order = GPUPROF_ORDER_ENGINE,
		.estimate = estimated,
		.backend = GPUPROF_KBASE,
	};
	unsigned int js;

	for (js = 0; js < GPUPROF_MALI_SLOTS; js++) {
		gpuprof_mali_name_engine(&desc, gpuprof_mali_slot_name(js));
		gpu->slots[js].engine = gpuprof_engine_get(dev, NULL, &desc);
	}
	/* Whoever sees the device sees its engines. */
	smp_store_release(&gpu->dev, dev);
}

static struct gpuprof_kbase_gpu *add_gpu(struct gpuprof_device *dev)
{
	struct gpuprof_kbase_gpu *gpu, *found = NULL;
	unsigned long flags;

	flags = gpuprof_spin_lock(&claim_lock);
	gpuprof_kbase_for_each_gpu(gpu) {
		if (!gpu->dev)
			claim(gpu, dev);
		if (gpu->dev == dev) {
			found = gpu;
			break;
		}
	}
	if (!found)
		WRITE_ONCE(overflowed, true);
	raw_spin_unlock_irqrestore(&claim_lock, flags);
	return found;
}

struct gpuprof_kbase_gpu *gpuprof_kbase_gpu(struct gpuprof_device *dev)
{
	struct gpuprof_kbase_gpu *gpu;

	if (!dev)
		return NULL;
	gpuprof_kbase_for_each_gpu(gpu)
		/* Pairs with the release in claim(). */
		if (smp_load_acquire(&gpu->dev) == dev)
			return gpu;
	return add_gpu(dev);
}

struct gpuprof_key gpuprof_slot_pop(struct gpuprof_slot *slot)
{
	u64 atom = slot->head;

	slot->head = slot->next;
	slot->next = 0;
	return gpuprof_atom_key(atom);
}

void gpuprof_slot_evict(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u64 atom)
{
	if (atom == READ_ONCE(slot->head))
		gpuprof_slot_pop(slot);
	else if (atom == READ_ONCE(slot->next))
		slot->next = 0;
	else
		return;
	gpuprof_job_evict(gpu->dev, gpuprof_atom_key(atom));
}

/*
 * kbase may pull an atom back from second place and say nothing. It then stays in
 * the driver's ring of two until it is the head. So an atom that is handed over
 * again never began, and nor did the head if there is room for a third.
 */
bool gpuprof_slot_submit(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u64 atom)
{
	if (atom == slot->head || atom == slot->next)
		gpuprof_slot_evict(gpu, slot, atom);
	else if (slot->next)
		gpuprof_slot_evict(gpu, slot, slot->head);
	*(slot->head ? &slot->next : &slot->head) = atom;
	return gpuprof_job_submit(gpu->dev, slot->engine, gpuprof_atom_key(atom));
}

void gpuprof_slot_complete(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, int error)
{
	if (!gpuprof_job_complete(gpu->dev, gpuprof_slot_pop(slot), error))
		gpuprof_job_unmatched(gpu->dev);
}
