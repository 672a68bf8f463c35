// SPDX-License-Identifier: GPL-2.0
/* Checks a request against the mirrored structs, trusting none of its pointers. */

#include <linux/ctype.h>
#include <linux/uaccess.h>

#include "i915_layout.h"

/* Like "vecs0", "v1x2", or "vcs'2" while the driver probes. */
static bool is_engine_name(const char *name)
{
	unsigned int i;

	for (i = 0; i < GPUPROF_I915_NAME_LEN && name[i]; i++)
		if (!isascii(name[i]) || !(isalnum(name[i]) || name[i] == '\''))
			return false;
	return i >= 3 && i < GPUPROF_I915_NAME_LEN && islower(name[0]);
}

static bool peek(void *to, const void *from, size_t size)
{
	return from && IS_ALIGNED((unsigned long)from, sizeof(void *)) &&
	       !copy_from_kernel_nofault(to, from, size);
}

/* The device that an engine and its GT agree on, or NULL if this is no engine. */
static const void *device_of_engine(const struct gpuprof_i915_engine *candidate)
{
	struct gpuprof_i915_engine engine;
	struct gpuprof_i915_gt gt;

	if (!peek(&engine, candidate, sizeof(engine)) || !is_engine_name(engine.name) ||
	    !peek(&gt, engine.gt, sizeof(gt)) || gt.i915 != engine.i915)
		return NULL;
	return engine.i915;
}

enum gpuprof_i915_layout gpuprof_i915_layout_of(const struct gpuprof_i915_request *rq)
{
	const void *first, *second;

	if (!peek(&first, &rq->i915, sizeof(first)) || !peek(&second, &rq->engine, sizeof(second)))
		return GPUPROF_I915_LAYOUT_UNKNOWN;
	if (first && device_of_engine(second) == first)
		return GPUPROF_I915_LAYOUT_DEVICE_FIRST;
	if (device_of_engine(first))
		return GPUPROF_I915_LAYOUT_ENGINE_FIRST;
	return GPUPROF_I915_LAYOUT_UNKNOWN;
}
