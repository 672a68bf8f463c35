// SPDX-License-Identifier: GPL-2.0

#include <linux/ctype.h>
#include <linux/kallsyms.h>
#include <linux/seq_file.h>
#include <linux/spinlock.h>
#include <linux/string.h>

#include "common/rings.h"
#include "i915_engines.h"

#define MAX_GPUS 16

static const char *const mode_notes[] = {
	[GPUPROF_I915_MODE_UNKNOWN] = "unrecognised submission, so job times are estimates",
	[GPUPROF_I915_MODE_RING] = "ring submission",
	[GPUPROF_I915_MODE_EXECLISTS] = "execlists",
	[GPUPROF_I915_MODE_GUC] =
		"GuC, which timeslices unseen, so the split among a process's jobs is an estimate",
};

struct gpuprof_i915_gpu gpuprof_i915_gpus[MAX_GPUS + 1];
static DEFINE_RAW_SPINLOCK(gpus_lock);
static bool overflowed;

/*
 * The mode lies deep in private structs, and a probe on a function that only GuC
 * calls would tax every job. But each mode hands requests over from its own code.
 */
static enum gpuprof_i915_mode mode_of(unsigned long caller)
{
	static char symbol[KSYM_SYMBOL_LEN];

	lockdep_assert_held(&gpus_lock);
	snprintf(symbol, sizeof(symbol), "%ps", (void *)caller);
	*strchrnul(symbol, ' ') = '\0';
	if (strstr(symbol, "guc_"))
		return GPUPROF_I915_MODE_GUC;
	if (strstr(symbol, "execlists_") || strstr(symbol, "virtual_"))
		return GPUPROF_I915_MODE_EXECLISTS;
	if (strstr(symbol, "i915_request_submit"))
		return GPUPROF_I915_MODE_RING;
	return GPUPROF_I915_MODE_UNKNOWN;
}

/* A virtual engine is called v<class>x<siblings>. */
static bool is_virtual(const char *name)
{
	return name[0] == 'v' && isdigit(name[1]) && name[2] == 'x' && isdigit(name[3]);
}

/*
 * GuC does not say on which engine a virtual engine's job ran, so all of a class's jobs are
 * counted together, those pinned to one engine too. A class of one keeps that engine's name.
 */
static void describe_class(const struct gpuprof_ring *ring, struct gpuprof_i915_class class,
			   struct gpuprof_engine_desc *desc)
{
	desc->shared = class.meter_khz;
	/* A virtual engine of one sibling is a batch of a parallel submission, which has at least two. */
	desc->width = class.width ?: is_virtual(desc->name) ? max(ring->width, 2U) : 1;
	if (desc->width > 1)
		snprintf(desc->name, sizeof(desc->name), "v%ux%u", ring->intel_class, desc->width);
}

static void describe_engine(const struct gpuprof_i915_engine *hw, const char *name,
			    enum gpuprof_i915_mode mode, const struct gpuprof_i915_ways *ways,
			    struct gpuprof_engine_desc *desc)
{
	struct gpuprof_i915_class class;
	struct gpuprof_ring ring;

	gpuprof_ring_of_engine(name, &ring);
	*desc = (struct gpuprof_engine_desc){
		.role = ring.role,
		.width = ring.width ?: 1,
		.order = GPUPROF_ORDER_IMPLIED,
		.estimate = mode != GPUPROF_I915_MODE_RING &&
			    !(mode == GPUPROF_I915_MODE_EXECLISTS && ways->sees_switches),
		.timesliced = mode == GPUPROF_I915_MODE_GUC,
		.reports_ends = true,
		.backend = "i915",
		.ops = ways->ops,
	};
	strscpy(desc->name, name, sizeof(desc->name));
	if (ring.intel_class == GPUPROF_INTEL_NONE ||
	    (mode != GPUPROF_I915_MODE_GUC && mode != GPUPROF_I915_MODE_EXECLISTS))
		return;
	class = gpuprof_i915_survey(hw, gpuprof_intel_class_name(ring.intel_class));
	desc->meter_khz = class.meter_khz;
	if (mode == GPUPROF_I915_MODE_GUC)
		describe_class(&ring, class, desc);
}

/* The GPU of that name, or else the entry after the last. */
static struct gpuprof_i915_gpu *gpu_named(const char *name)
{
	struct gpuprof_i915_gpu *gpu = gpuprof_i915_gpus;

	lockdep_assert_held(&gpus_lock);
	while (gpu->i915 && strncmp(gpuprof_device_name(gpu->dev), name, GPUPROF_DEV_LEN - 1))
		gpu++;
	return gpu;
}

struct gpuprof_i915_gpu *gpuprof_i915_gpu_get(const void *i915, const char *name)
{
	struct gpuprof_device *dev = gpuprof_device_get(NULL, name);
	struct gpuprof_i915_gpu *gpu;
	unsigned long flags;

	if (!dev)
		return NULL;
	flags = gpuprof_spin_lock(&gpus_lock);
	gpu = gpu_named(name);
	if (gpu == gpuprof_i915_gpus + MAX_GPUS) {
		WRITE_ONCE(overflowed, true);
		gpu = NULL;
	} else {
		if (!gpu->i915)
			gpu->dev = dev;
		/* Publishes the entry to gpuprof_i915_gpu_find(). */
		smp_store_release(&gpu->i915, i915);
	}
	raw_spin_unlock_irqrestore(&gpus_lock, flags);
	return gpu;
}

void gpuprof_i915_gpu_gone(const char *name)
{
	struct gpuprof_i915_gpu *gpu;

	raw_spin_lock_irq(&gpus_lock);
	gpu = gpu_named(name);
	/* An address that is no driver's. */
	if (gpu->i915)
		WRITE_ONCE(gpu->i915, gpu);
	raw_spin_unlock_irq(&gpus_lock);
}

bool gpuprof_i915_engine_is_numbered(const struct gpuprof_i915_engine *hw)
{
	return !memchr(hw->name, '\'', strnlen(hw->name, sizeof(hw->name)));
}

int gpuprof_i915_engine_instance(const struct gpuprof_i915_engine *hw)
{
	size_t length = strnlen(hw->name, sizeof(hw->name));

	return !length || is_virtual(hw->name) ? -1 : hw->name[length - 1] - '0';
}

static struct gpuprof_engine *add_engine(struct gpuprof_i915_gpu *gpu,
					 const struct gpuprof_i915_engine *hw,
					 const struct gpuprof_i915_ways *ways)
{
	struct gpuprof_i915_named *named = gpu->engines;
	char name[GPUPROF_I915_NAME_LEN + 1] = {};
	struct gpuprof_engine_desc desc;
	struct gpuprof_engine *engine;

	memcpy(name, hw->name, sizeof(hw->name));
	/* Execlists leaves the engine virtual only on a request that is already over. */
	if (gpu->mode == GPUPROF_I915_MODE_EXECLISTS && is_virtual(name))
		return NULL;

	describe_engine(hw, name, gpu->mode, ways, &desc);
	engine = gpuprof_engine_get(gpu->dev, NULL, &desc);
	while (named->engine)
		named++;
	if (named < gpu->engines + GPUPROF_I915_MAX_ENGINES) {
		named->name = gpuprof_i915_name_bytes(hw);
		/* Publishes the entry to gpuprof_i915_engine_find(). */
		smp_store_release(&named->engine, engine);
	}
	return engine;
}

struct gpuprof_engine *gpuprof_i915_engine_get(struct gpuprof_i915_gpu *gpu,
					       const struct gpuprof_i915_engine *hw,
					       unsigned long caller,
					       const struct gpuprof_i915_ways *ways)
{
	struct gpuprof_engine *engine;
	unsigned long flags;

	if (!gpuprof_i915_engine_is_numbered(hw))
		return NULL;
	flags = gpuprof_spin_lock(&gpus_lock);
	if (!gpu->mode)
		WRITE_ONCE(gpu->mode, mode_of(caller));
	engine = gpuprof_i915_engine_find(gpu, hw) ?: add_engine(gpu, hw, ways);
	raw_spin_unlock_irqrestore(&gpus_lock, flags);
	return engine;
}

void gpuprof_i915_engines_describe(struct seq_file *m)
{
	struct gpuprof_i915_gpu *gpu;

	/* Pairs with the release in gpuprof_i915_gpu_get(). */
	for (gpu = gpuprof_i915_gpus; smp_load_acquire(&gpu->i915); gpu++)
		if (READ_ONCE(gpu->mode))
			seq_printf(m, "; %s uses %s", gpuprof_device_name(gpu->dev),
				   mode_notes[gpu->mode]);
	if (READ_ONCE(overflowed))
		seq_printf(m, "; the jobs of GPUs after the first %d are lost", MAX_GPUS);
}

void gpuprof_i915_engines_forget(void)
{
	raw_spin_lock_irq(&gpus_lock);
	memset(gpuprof_i915_gpus, 0, sizeof(gpuprof_i915_gpus));
	overflowed = false;
	gpuprof_i915_layout_forget();
	raw_spin_unlock_irq(&gpus_lock);
}
