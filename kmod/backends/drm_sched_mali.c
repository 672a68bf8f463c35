// SPDX-License-Identifier: GPL-2.0
/* Which job slot a scheduler of panfrost feeds, on kernels that call all three "pan_js". */
#include <linux/string.h>
#include <linux/uaccess.h>

#include "common/rings.h"
#include "drm_sched.h"

/*
 * panfrost keeps its schedulers in an array, one for each slot. What follows each
 * in its element differs by kernel, and is never more than this.
 */
#define PANFROST_EXTRA (sizeof(struct mutex) + 8 * sizeof(u64))

/* How many schedulers like @sched follow it at intervals of @stride bytes. */
static int count_siblings(const struct drm_gpu_scheduler *sched, long stride)
{
	const struct drm_gpu_scheduler *other;
	const void *ops, *name;
	int count;

	for (count = 0; count < GPUPROF_MALI_SLOTS; count++) {
		other = (const void *)sched + (count + 1) * stride;
		if (copy_from_kernel_nofault(&ops, &other->ops, sizeof(ops)) ||
		    copy_from_kernel_nofault(&name, &other->name, sizeof(name)) ||
		    ops != sched->ops || name != sched->name)
			break;
	}
	return count;
}

/* Only a scheduler's place in the array tells its slot. */
void gpuprof_sched_name_panfrost(const struct drm_gpu_scheduler *sched,
				 struct gpuprof_engine_desc *desc)
{
	struct gpuprof_ring slot;
	long stride;
	int before;

	if (strcmp(desc->name, "pan_js"))
		return;
	for (stride = sizeof(*sched); stride <= sizeof(*sched) + PANFROST_EXTRA;
	     stride += sizeof(long)) {
		before = count_siblings(sched, -stride);
		if (before + 1 + count_siblings(sched, stride) != GPUPROF_MALI_SLOTS)
			continue;
		gpuprof_ring_of_engine(gpuprof_mali_slot_name(before), &slot);
		strscpy(desc->name, slot.engine, sizeof(desc->name));
		desc->role = slot.role;
		desc->width = slot.width;
		desc->order = slot.order;
		desc->estimate = slot.estimate;
		return;
	}
	strscpy(desc->name, "js", sizeof(desc->name));
	desc->role = "all job slots, which could not be told apart";
	desc->width = GPUPROF_MALI_SLOTS;
}
