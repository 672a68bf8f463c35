/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the backends for Mali GPUs share. Their locks nest in this order, outside the core's:
 * Utgard's GPU, the table of contexts, the list of devices. kbase's claim_lock holds none of them.
 */
#ifndef GPUPROF_MALI_H
#define GPUPROF_MALI_H

#include <linux/kernel.h>
#include <linux/string.h>

#include "common/rings.h"
#include "core/core.h"

struct seq_file;

#define GPUPROF_MALI_GPUS 4
/* The name of the backend for Arm's kbase. */
#define GPUPROF_KBASE "kbase"

/* Gives @desc the name of a Mali's engine, such as "js0" or "pp3", and that engine's role. */
static inline void gpuprof_mali_name_engine(struct gpuprof_engine_desc *desc, const char *name)
{
	struct gpuprof_ring ring;

	gpuprof_ring_of_engine(name, &ring);
	strscpy(desc->name, ring.engine, sizeof(desc->name));
	desc->role = ring.role;
}

/*
 * mali_device.c: the GPUs that Arm's drivers are bound to. A backend calls _watch()
 * as it attaches and _unwatch() as it detaches; both may sleep. The look-ups work
 * in any context, and name a GPU that sysfs does not show "maliN".
 */
void gpuprof_mali_watch(void);
void gpuprof_mali_unwatch(void);
/* The GPU whose driver data is @kbdev. */
struct gpuprof_device *gpuprof_mali_device(const void *kbdev);
/* The GPU that kbase's events call @id; with 0, the only one. */
struct gpuprof_device *gpuprof_mali_device_by_id(unsigned int id);
/* The GPU of a live kbase context. */
struct gpuprof_device *gpuprof_mali_device_of(const void *kctx);
unsigned int gpuprof_mali_device_count(void);
/* Changes when a GPU goes, after which its driver data may be another's. */
extern unsigned int gpuprof_mali_generation;
/* These two ask the bus, so they need no _watch(), and may sleep. */
/* How many GPUs the driver of that name has; with NULL, all of Arm's drivers. */
unsigned int gpuprof_mali_count_bound(const char *driver);
/* Whether some GPU has that file in sysfs. */
bool gpuprof_mali_has_attribute(const char *name);

/**
 * struct gpuprof_mali_context - a driver's object that a process made, and others use
 * @dev: its GPU, or NULL until the backend fills it in
 * @id: its number in events
 * @seqno: the number of its last job
 * @since_ns: a kbase context on CSF has been active since then; an Utgard job was made then
 * @active: how many of a CSF context's queue groups are active
 * @owner: the process
 * @atoms: where the atoms that a kbase context has used lie, in its array of them
 * @atoms.lowest: the lowest address; 0 if it has used none
 * @atoms.highest: the highest
 * @atoms.stride: the greatest number that divides the distance between any two
 */
struct gpuprof_mali_context {
	struct gpuprof_device *dev;
	u64 id;
	u64 seqno;
	u64 since_ns;
	unsigned int active;
	struct gpuprof_owner owner;
	struct gpuprof_atom_range {
		unsigned long lowest, highest, stride;
	} atoms;
};

/*
 * mali_context.c: a fixed table of those, by the object's address. _get() and _find()
 * return with the table locked, which _put() undoes; the core may be called meanwhile.
 * _get() makes a missing context, of no known owner. _find() may return NULL.
 */
struct gpuprof_mali_context *gpuprof_mali_context_get(const void *key, unsigned long *flags);
struct gpuprof_mali_context *gpuprof_mali_context_find(const void *key, unsigned long *flags);
void gpuprof_mali_context_put(unsigned long flags);
/*
 * _find() with no lock, for a context in use. Were it pushed out meanwhile, the
 * caller would see another's fields.
 */
struct gpuprof_mali_context *gpuprof_mali_context_peek(const void *key);
/* Makes the current task the owner. A context that had another process gets a new number. */
void gpuprof_mali_context_claim(struct gpuprof_mali_context *context);
void gpuprof_mali_context_forget(const void *key);
void gpuprof_mali_contexts_clear(void);
/* Calls @visit with the table locked, a few contexts at a time. */
void gpuprof_mali_contexts_visit(void (*visit)(struct gpuprof_mali_context *context));
/* Tells "backends" of contexts that there was no room for. */
void gpuprof_mali_contexts_describe(struct seq_file *m);

/* The owner of a job, for events that give only numbers. */
void gpuprof_mali_owner_by_pid(struct gpuprof_owner *owner, int tgid, int pid);

#endif
