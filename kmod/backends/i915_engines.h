/* SPDX-License-Identifier: GPL-2.0 */
/* What i915's engines stand for, which depends on how each GPU is fed. */
#ifndef GPUPROF_I915_ENGINES_H
#define GPUPROF_I915_ENGINES_H

#include <linux/string.h>

#include "core/core.h"
#include "i915_layout.h"

#define GPUPROF_I915_MAX_ENGINES 32

struct seq_file;

enum gpuprof_i915_mode {
	GPUPROF_I915_MODE_NOT_SEEN,
	GPUPROF_I915_MODE_UNKNOWN,
	GPUPROF_I915_MODE_RING,
	GPUPROF_I915_MODE_EXECLISTS,
	GPUPROF_I915_MODE_GUC,
};

/**
 * struct gpuprof_i915_gpu - a GPU whose layout has passed
 * @i915: the driver's device, never followed; NULL in the entry after the last
 * @dev: the core's device
 * @mode: how it is fed, once a request has been handed over
 * @engines: the core's engines, by the bytes of the driver's name, up to a NULL
 *	one. An address would not do: virtual engines come and go with their contexts.
 *
 * GPUs and engines are appended under a lock, and readers take none.
 */
struct gpuprof_i915_gpu {
	const void *i915;
	struct gpuprof_device *dev;
	enum gpuprof_i915_mode mode;
	struct gpuprof_i915_named {
		u64 name;
		struct gpuprof_engine *engine;
	} engines[GPUPROF_I915_MAX_ENGINES + 1];
};

/**
 * struct gpuprof_i915_ways - what the backend can offer a new engine
 * @ops: its answers to the core
 * @sees_switches: execlists' context switches are hooked
 */
struct gpuprof_i915_ways {
	const struct gpuprof_engine_ops *ops;
	bool sees_switches;
};

extern struct gpuprof_i915_gpu gpuprof_i915_gpus[];

static inline struct gpuprof_i915_gpu *gpuprof_i915_gpu_find(const void *i915)
{
	struct gpuprof_i915_gpu *gpu;
	const void *known;

	/* Pairs with the release in gpuprof_i915_gpu_get(). */
	for (gpu = gpuprof_i915_gpus; (known = smp_load_acquire(&gpu->i915)); gpu++)
		if (likely(known == i915))
			return gpu;
	return NULL;
}

/* NULL if there is no room. */
struct gpuprof_i915_gpu *gpuprof_i915_gpu_get(const void *i915, const char *name);
/* Its address may next be another GPU's. */
void gpuprof_i915_gpu_gone(const char *name);

/* The driver's work at probe runs on engines with working names, like "vcs'2". */
bool gpuprof_i915_engine_is_numbered(const struct gpuprof_i915_engine *hw);

/* Which of its class a numbered engine is, or -1 for a virtual one. */
int gpuprof_i915_engine_instance(const struct gpuprof_i915_engine *hw);

static inline u64 gpuprof_i915_name_bytes(const struct gpuprof_i915_engine *hw)
{
	u64 name;

	BUILD_BUG_ON(sizeof(name) != sizeof(hw->name));
	memcpy(&name, hw->name, sizeof(name));
	return name;
}

/* The core's engine, if a request was already handed over on one of that name. */
static inline struct gpuprof_engine *gpuprof_i915_engine_find(const struct gpuprof_i915_gpu *gpu,
							      const struct gpuprof_i915_engine *hw)
{
	const struct gpuprof_i915_named *named;
	u64 name = gpuprof_i915_name_bytes(hw);
	struct gpuprof_engine *engine;

	/* Pairs with the release in add_engine(). */
	for (named = gpu->engines; (engine = smp_load_acquire(&named->engine)); named++)
		if (likely(named->name == name))
			break;
	return engine;
}

/*
 * The same for a request that is being handed over, from the code at @caller.
 * NULL if it will run no more, or if there is no room for its engine.
 */
struct gpuprof_engine *gpuprof_i915_engine_get(struct gpuprof_i915_gpu *gpu,
					       const struct gpuprof_i915_engine *hw,
					       unsigned long caller,
					       const struct gpuprof_i915_ways *ways);

/* Appends each GPU's submission mode to the line in "backends". */
void gpuprof_i915_engines_describe(struct seq_file *m);

/* Only while no hook is attached. */
void gpuprof_i915_engines_forget(void);

#endif
