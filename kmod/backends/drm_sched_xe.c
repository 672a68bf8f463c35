// SPDX-License-Identifier: GPL-2.0
/*
 * xe has a scheduler per queue, named by its class and GuC id: "rcs17" is no
 * engine 17. GuC picks the instance and timeslices unseen, so queues are folded
 * into their class. No public struct or event says how wide a class is.
 */

#include <linux/module.h>
#include <linux/string.h>

#include "drm_sched.h"

#define WIDTH_PARAMETER(class, role)                  \
	static unsigned int xe_##class##_width;       \
	module_param(xe_##class##_width, uint, 0444); \
	MODULE_PARM_DESC(xe_##class##_width,          \
			 "How many " role " engines an xe GPU has (default: 0, unknown)")

WIDTH_PARAMETER(vcs, "video");
WIDTH_PARAMETER(vecs, "video enhance");
WIDTH_PARAMETER(bcs, "copy");
WIDTH_PARAMETER(ccs, "compute");

static const unsigned int one = 1;

static const struct {
	const char *name;
	const char *role;
	const unsigned int *width;
} classes[] = {
	{ "rcs", "render", &one },
	{ "vcs", "video", &xe_vcs_width },
	{ "vecs", "video enhance", &xe_vecs_width },
	{ "bcs", "copy", &xe_bcs_width },
	{ "ccs", "compute", &xe_ccs_width },
	{ "gsccs", "security", &one },
};

enum gpuprof_sched_kind gpuprof_sched_name_xe(const struct drm_gpu_scheduler *sched,
					      const char *driver, struct gpuprof_engine_desc *desc)
{
	unsigned int i;

	if (strcmp(driver, "xe"))
		return GPUPROF_SCHED_FOREIGN;

	desc->name[strcspn(desc->name, "0123456789")] = '\0';
	desc->width = 0;
	desc->order = GPUPROF_ORDER_CONTEXT;
	desc->estimate = true;
	for (i = 0; i < ARRAY_SIZE(classes); i++) {
		if (!strcmp(desc->name, classes[i].name)) {
			desc->role = classes[i].role;
			desc->width = *classes[i].width;
			break;
		}
	}
	return GPUPROF_SCHED_QUEUE;
}
