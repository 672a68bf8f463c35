/* SPDX-License-Identifier: GPL-2.0 */
/* All that gpuprof assumes of i915's private structs: how four of them begin. */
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

/* struct intel_context. @inflight is the engine that it is on, with a count in the low bits. */
struct gpuprof_i915_context {
	struct rcu_head rcu;
	const struct gpuprof_i915_engine *engine;
	unsigned long inflight;
};

/* struct i915_request. Where it has no @i915, as in 5.10, the rest comes one place sooner. */
struct gpuprof_i915_request {
	struct dma_fence fence;
	spinlock_t lock; /* the driver's; only its size matters */
	union {
		const void *i915;
		const struct gpuprof_i915_engine *bare_engine;
	};
	const struct gpuprof_i915_engine *engine;
	const struct gpuprof_i915_context *context;
};

enum gpuprof_i915_layout {
	GPUPROF_I915_LAYOUT_UNKNOWN,
	GPUPROF_I915_LAYOUT_DEVICE_FIRST,
	GPUPROF_I915_LAYOUT_ENGINE_FIRST,
};

/* Which layout a live request has. Safe whatever it holds after its fence. */
enum gpuprof_i915_layout gpuprof_i915_layout_of(const struct gpuprof_i915_request *rq);

/**
 * struct gpuprof_i915_class - what a GT has of one class of engine
 * @width: how many engines; 0 if they were not found
 * @meter_khz: the rate of their contexts' meters; 0 if it was not found
 */
struct gpuprof_i915_class {
	unsigned int width;
	u32 meter_khz;
};

/* Searches the GT of a checked engine for the class of that name, such as "vcs". It is slow. */
struct gpuprof_i915_class gpuprof_i915_survey(const struct gpuprof_i915_engine *engine,
					      const char *class_name);

/* The saved registers of a live request's context, or NULL. The request's layout must have passed. */
const void *gpuprof_i915_saved_context(const struct gpuprof_i915_request *rq,
				       enum gpuprof_i915_layout layout);

/* The driver may have been replaced. */
void gpuprof_i915_layout_forget(void);

/* For comparing only: this pointer has not been checked. */
static inline const void *gpuprof_i915_context_of(const struct gpuprof_i915_request *rq,
						  enum gpuprof_i915_layout layout)
{
	if (layout == GPUPROF_I915_LAYOUT_DEVICE_FIRST)
		return rq->context;
	return rq->engine;
}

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
