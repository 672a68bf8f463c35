/* SPDX-License-Identifier: GPL-2.0 */
/* What i915's engines stand for, which depends on how each GPU is fed. */
#ifndef GPUPROF_I915_ENGINES_H
#define GPUPROF_I915_ENGINES_H

#include <linux/string.h>

#include "core/core.h"
#include "i915_layout.h"

struct seq_file;

/* The driver's work at probe runs on engines with working names, like "vcs'2". */
static inline bool gpuprof_i915_engine_is_numbered(const struct gpuprof_i915_engine *hw)
{
	return !memchr(hw->name, '\'', strnlen(hw->name, sizeof(hw->name)));
}

/* The core's engine, if a request was already handed over on one of that name. */
struct gpuprof_engine *gpuprof_i915_engine_find(struct gpuprof_device *dev,
						const struct gpuprof_i915_engine *hw);

/*
 * The same for a request that is being handed over, from the code at @caller.
 * NULL if it will run no more, or if there is no room for its engine.
 */
struct gpuprof_engine *gpuprof_i915_engine_get(struct gpuprof_device *dev,
					       const struct gpuprof_i915_engine *hw,
					       unsigned long caller);

/* Appends each GPU's submission mode to the line in "backends". */
void gpuprof_i915_engines_describe(struct seq_file *m);

/* Only while no hook is attached. */
void gpuprof_i915_engines_forget(void);

#endif
