/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A copy of what the job slots hold, since kbase says that a slot's head ended
 * and not which atom that was. Every hook that changes a slot is called under
 * the driver's own lock for that GPU, which therefore guards the copy too.
 */
#ifndef GPUPROF_KBASE_SLOTS_H
#define GPUPROF_KBASE_SLOTS_H

#include "mali.h"

/**
 * struct gpuprof_slot - a job slot; an atom is a nonzero number, never followed
 * @engine: NULL if the core had no room for it
 * @head: the atom that runs, or 0
 * @next: the atom behind it, or 0
 * @stopped_at: if the slot's last tracepoint was a soft-stop, its time in jiffies; else 0
 */
struct gpuprof_slot {
	struct gpuprof_engine *engine;
	u64 head;
	u64 next;
	unsigned long stopped_at;
};

/**
 * struct gpuprof_kbase_gpu - a GPU with a job manager
 * @dev: NULL if the entry is free; set last
 * @kbdev: the driver's struct for it, compared and never followed
 * @generation: the gpuprof_mali_generation in which @kbdev holds
 * @slots: js0 to js2
 * @seqno: numbers the atoms whose context is not known
 * @ending: the slot whose head has ended, until the driver names the atom
 * @ender: the task in which it will; compared and never followed
 * @error: how it ended
 * @returning: the atom that is leaving its slot, unless it goes back to its queue
 */
struct gpuprof_kbase_gpu {
	struct gpuprof_device *dev;
	const void *kbdev;
	unsigned int generation;
	struct gpuprof_slot slots[GPUPROF_MALI_SLOTS];
	u64 seqno;
	struct gpuprof_slot *ending;
	const struct task_struct *ender;
	int error;
	u64 returning;
};

extern struct gpuprof_kbase_gpu gpuprof_kbase_gpus[GPUPROF_MALI_GPUS];

#define gpuprof_kbase_for_each_gpu(gpu) \
	for (gpu = gpuprof_kbase_gpus; gpu < gpuprof_kbase_gpus + GPUPROF_MALI_GPUS; gpu++)

/* Forgets every GPU. With @estimate, the slots met from now on are marked so. */
void gpuprof_kbase_gpus_init(bool estimate);
/* Tells "backends" of GPUs that there was no room for. */
void gpuprof_kbase_gpus_describe(struct seq_file *m);
/* Adds the GPU if it is new. NULL if @dev is, or there is no room. */
struct gpuprof_kbase_gpu *gpuprof_kbase_gpu(struct gpuprof_device *dev);

/* NULL if @gpu is, or has no such slot. */
static inline struct gpuprof_slot *gpuprof_kbase_slot(struct gpuprof_kbase_gpu *gpu,
						      unsigned int js)
{
	return gpu && js < GPUPROF_MALI_SLOTS && gpu->slots[js].engine ? &gpu->slots[js] : NULL;
}

static inline struct gpuprof_key gpuprof_atom_key(u64 atom)
{
	return (struct gpuprof_key){ .major = atom };
}

/* Hands @atom over, and returns false if the core does not know it. */
bool gpuprof_slot_submit(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u64 atom);
/* If the slot holds @atom, takes it out as one that never began. */
void gpuprof_slot_evict(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u64 atom);
/* Takes the head out, and tells the core nothing. The key names no job if the slot was empty. */
struct gpuprof_key gpuprof_slot_pop(struct gpuprof_slot *slot);
/* The head has ended, with 0 or a negative errno. */
void gpuprof_slot_complete(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, int error);

#endif
