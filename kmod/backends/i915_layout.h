/* SPDX-License-Identifier: GPL-2.0 */
/* All that gpuprof assumes of i915's private structs: how three of them begin. */
#ifndef GPUPROF_I915_LAYOUT_H
#define GPUPROF_I915_LAYOUT_H

#include <linux/dma-fence.h>

#define GPUPROF_I915_NAME_LEN 8

/* struct intel_gt */
struct gpuprof_i915_gt {
	const void *i915;
};

/* struct intel_engine_cs */
struct gpuprof_i915_engine {
	const void *i915;
	const struct gpuprof_i915_gt *gt;
	const void *uncore;
	char name[GPUPROF_I915_NAME_LEN];
};

/* struct i915_request. Where it has no @i915, as in 5.10, the engine is in that place. */
struct gpuprof_i915_request {
	struct dma_fence fence;
	spinlock_t lock; /* the driver's; only its size matters */
	union {
		const void *i915;
		const struct gpuprof_i915_engine *bare_engine;
	};
	const struct gpuprof_i915_engine *engine;
};

enum gpuprof_i915_layout {
	GPUPROF_I915_LAYOUT_UNKNOWN,
	GPUPROF_I915_LAYOUT_DEVICE_FIRST,
	GPUPROF_I915_LAYOUT_ENGINE_FIRST,
};

/* Which layout a live request has. Safe whatever it holds after its fence. */
enum gpuprof_i915_layout gpuprof_i915_layout_of(const struct gpuprof_i915_request *rq);

static inline const struct gpuprof_i915_engine *
gpuprof_i915_engine_of(const struct gpuprof_i915_request *rq, enum gpuprof_i915_layout layout)
{
	if (layout == GPUPROF_I915_LAYOUT_DEVICE_FIRST)
		return READ_ONCE(rq->engine);
	return READ_ONCE(rq->bare_engine);
}

static inline const void *gpuprof_i915_device_of(const struct gpuprof_i915_request *rq,
						 enum gpuprof_i915_layout layout)
{
	if (layout == GPUPROF_I915_LAYOUT_DEVICE_FIRST)
		return rq->i915;
	return READ_ONCE(rq->bare_engine)->i915;
}

#endif
