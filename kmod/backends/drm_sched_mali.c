// SPDX-License-Identifier: GPL-2.0
/* What the schedulers of the mainline Mali drivers stand for: panfrost, lima and panthor. */
#include <linux/string.h>
#include <linux/uaccess.h>

#include "drm_sched.h"
#include "mali.h"

/*
 * panfrost keeps its schedulers in an array, one for each slot. What follows each
 * in its element differs by kernel, and is never more than this.
 */
#define PANFROST_EXTRA (sizeof(struct mutex) + 8 * sizeof(u64))

/* Kernels that name panfrost's schedulers apart call them this. */
static const char *const panfrost_names[GPUPROF_MALI_SLOTS] = {
	"fragment",
	"vertex-tiler",
	"compute-only",
};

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

/* Three schedulers of one name: only the place in their array tells the slot. */
static void name_pan_js(const struct drm_gpu_scheduler *sched, struct gpuprof_engine_desc *desc)
{
	long stride;
	int before;

	for (stride = sizeof(*sched); stride <= sizeof(*sched) + PANFROST_EXTRA;
	     stride += sizeof(long)) {
		before = count_siblings(sched, -stride);
		if (before + 1 + count_siblings(sched, stride) == GPUPROF_MALI_SLOTS) {
			gpuprof_mali_name_slot(desc, before);
			return;
		}
	}
	strscpy(desc->name, "js", sizeof(desc->name));
	desc->role = "all job slots, which could not be told apart";
	desc->width = GPUPROF_MALI_SLOTS;
	desc->order = GPUPROF_ORDER_CONTEXT;
	desc->estimate = true;
}

enum gpuprof_sched_kind gpuprof_sched_name_mali(const struct drm_gpu_scheduler *sched,
						const char *driver,
						struct gpuprof_engine_desc *desc)
{
	int slot;

	/* The firmware shares the GPU among queues, and says nothing of how. */
	if (strstarts(sched->name, "panthor-queue")) {
		strscpy(desc->name, "panthor", sizeof(desc->name));
		desc->role = "all queues";
		desc->width = 0;
		desc->order = GPUPROF_ORDER_CONTEXT;
		desc->estimate = true;
		return GPUPROF_SCHED_QUEUE;
	}
	if (!strcmp(sched->name, "panthor-vm-bind"))
		return GPUPROF_SCHED_IGNORED;

	if (!strcmp(sched->name, "pan_js")) {
		name_pan_js(sched, desc);
		return GPUPROF_SCHED_ENGINE;
	}
	if (!strcmp(driver, "panfrost")) {
		slot = match_string(panfrost_names, GPUPROF_MALI_SLOTS, sched->name);
		if (slot >= 0)
			gpuprof_mali_name_slot(desc, slot);
		return GPUPROF_SCHED_ENGINE;
	}

	if (*driver && strcmp(driver, "lima"))
		return GPUPROF_SCHED_FOREIGN;
	if (!strcmp(sched->name, "gp"))
		desc->role = "vertex and tiler";
	else if (!strcmp(sched->name, "pp"))
		desc->role = "fragment, on all cores";
	else
		return GPUPROF_SCHED_FOREIGN;
	return GPUPROF_SCHED_ENGINE;
}
