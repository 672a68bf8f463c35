// SPDX-License-Identifier: GPL-2.0

#include <linux/ctype.h>
#include <linux/kallsyms.h>
#include <linux/seq_file.h>
#include <linux/spinlock.h>
#include <linux/string.h>

#include "i915_engines.h"

#define MAX_GPUS 16
#define MAX_ENGINES 32

enum mode { MODE_UNKNOWN, MODE_RING, MODE_EXECLISTS, MODE_GUC };

static const char *const mode_notes[] = {
	[MODE_UNKNOWN] = "unrecognised submission, so job times are estimates",
	[MODE_RING] = "ring submission",
	[MODE_EXECLISTS] = "execlists, where waiting on a semaphore counts as busy (compare the PMU's -sema)",
	[MODE_GUC] = "GuC, which timeslices unseen, so the split among jobs is an estimate",
};

/* In the order of the driver's class numbers, which name its virtual engines. */
static const struct {
	const char *prefix;
	const char *role;
} classes[] = {
	{ "rcs", "render" }, { "vcs", "video" },      { "vecs", "video enhance" },
	{ "bcs", "copy" },   { "other", "security" }, { "ccs", "compute" },
};

/**
 * struct gpu - a GPU that has been handed a request
 * @dev: the core's device
 * @mode: how it is fed
 * @count: how many of @engines are in use
 * @engines: the core's engines, by the bytes of the driver's name. An address
 *	would not do: virtual engines come and go with their contexts.
 *
 * Entries are appended under gpus_lock and never change, so readers take no lock.
 */
struct gpu {
	struct gpuprof_device *dev;
	enum mode mode;
	unsigned int count;
	struct {
		u64 name;
		struct gpuprof_engine *engine;
	} engines[MAX_ENGINES];
};

static DEFINE_RAW_SPINLOCK(gpus_lock);
static struct gpu gpus[MAX_GPUS];
static unsigned int gpu_count;
static bool overflowed;

/*
 * The mode lies deep in private structs, and a probe on a function that only GuC
 * calls would tax every job. But each mode hands requests over from its own code.
 */
static enum mode mode_of(unsigned long caller)
{
	static char symbol[KSYM_SYMBOL_LEN];

	lockdep_assert_held(&gpus_lock);
	sprint_symbol_no_offset(symbol, caller);
	*strchrnul(symbol, ' ') = '\0';
	if (strstr(symbol, "guc_"))
		return MODE_GUC;
	if (strstr(symbol, "execlists_") || strstr(symbol, "virtual_"))
		return MODE_EXECLISTS;
	if (strstr(symbol, "i915_request_submit"))
		return MODE_RING;
	return MODE_UNKNOWN;
}

/* A virtual engine is called v<class>x<siblings>. */
static bool is_virtual(const char *name)
{
	return name[0] == 'v' && isdigit(name[1]) && name[2] == 'x' && isdigit(name[3]);
}

static void describe_engine(const char *name, enum mode mode, struct gpuprof_engine_desc *desc)
{
	unsigned int class, width;

	*desc = (struct gpuprof_engine_desc){
		.width = 1,
		.order = GPUPROF_ORDER_IMPLIED,
		.estimate = mode != MODE_RING && mode != MODE_EXECLISTS,
		.backend = "i915",
	};
	if (is_virtual(name) && sscanf(name, "v%ux%u", &class, &width) == 2) {
		/*
		 * Only a batch of a parallel submission gets a virtual engine with
		 * one sibling, and such batches run at least two abreast.
		 */
		desc->width = max(width, 2U);
		snprintf(desc->name, sizeof(desc->name), "v%ux%u", class, desc->width);
	} else {
		strscpy(desc->name, name, sizeof(desc->name));
		for (class = 0; class < ARRAY_SIZE(classes); class++)
			if (str_has_prefix(name, classes[class].prefix))
				break;
	}
	if (class < ARRAY_SIZE(classes))
		desc->role = classes[class].role;
}

static __always_inline u64 name_bytes(const struct gpuprof_i915_engine *hw)
{
	u64 name;

	BUILD_BUG_ON(sizeof(name) != sizeof(hw->name));
	memcpy(&name, hw->name, sizeof(name));
	return name;
}

static __always_inline struct gpu *find_gpu(const struct gpuprof_device *dev)
{
	/* Pairs with the release in add_gpu(). */
	struct gpu *gpu, *end = gpus + smp_load_acquire(&gpu_count);

	for (gpu = gpus; gpu < end; gpu++)
		if (gpu->dev == dev)
			return gpu;
	return NULL;
}

static __always_inline struct gpuprof_engine *find_engine(const struct gpu *gpu, u64 name)
{
	/* Pairs with the release in add_engine(). */
	unsigned int i, count = smp_load_acquire(&gpu->count);

	for (i = 0; i < count; i++)
		if (gpu->engines[i].name == name)
			return gpu->engines[i].engine;
	return NULL;
}

static struct gpu *add_gpu(struct gpuprof_device *dev, unsigned long caller)
{
	struct gpu *gpu = &gpus[gpu_count];

	if (gpu_count == MAX_GPUS) {
		WRITE_ONCE(overflowed, true);
		return NULL;
	}
	gpu->dev = dev;
	gpu->mode = mode_of(caller);
	gpu->count = 0;
	/* Publishes the entry to find_gpu(). */
	smp_store_release(&gpu_count, gpu_count + 1);
	return gpu;
}

static struct gpuprof_engine *add_engine(struct gpu *gpu, const struct gpuprof_i915_engine *hw)
{
	char name[GPUPROF_I915_NAME_LEN + 1] = {};
	struct gpuprof_engine_desc desc;
	struct gpuprof_engine *engine;

	memcpy(name, hw->name, sizeof(hw->name));
	/* Execlists leaves the engine virtual only on a request that is already over. */
	if (gpu->mode == MODE_EXECLISTS && is_virtual(name))
		return NULL;

	describe_engine(name, gpu->mode, &desc);
	engine = gpuprof_engine_get(gpu->dev, NULL, &desc);
	if (engine && gpu->count < MAX_ENGINES) {
		gpu->engines[gpu->count].name = name_bytes(hw);
		gpu->engines[gpu->count].engine = engine;
		/* Publishes the entry to find_engine(). */
		smp_store_release(&gpu->count, gpu->count + 1);
	}
	return engine;
}

struct gpuprof_engine *gpuprof_i915_engine_find(struct gpuprof_device *dev,
						const struct gpuprof_i915_engine *hw)
{
	struct gpu *gpu = find_gpu(dev);

	return gpu ? find_engine(gpu, name_bytes(hw)) : NULL;
}

struct gpuprof_engine *gpuprof_i915_engine_get(struct gpuprof_device *dev,
					       const struct gpuprof_i915_engine *hw,
					       unsigned long caller)
{
	struct gpuprof_engine *engine = NULL;
	unsigned long flags;
	struct gpu *gpu;

	if (!gpuprof_i915_engine_is_numbered(hw))
		return NULL;
	raw_spin_lock_irqsave(&gpus_lock, flags);
	gpu = find_gpu(dev) ?: add_gpu(dev, caller);
	if (gpu)
		engine = find_engine(gpu, name_bytes(hw)) ?: add_engine(gpu, hw);
	raw_spin_unlock_irqrestore(&gpus_lock, flags);
	return engine;
}

void gpuprof_i915_engines_describe(struct seq_file *m)
{
	/* Pairs with the release in add_gpu(). */
	unsigned int i, count = smp_load_acquire(&gpu_count);

	for (i = 0; i < count; i++)
		seq_printf(m, "; %s uses %s", gpuprof_device_name(gpus[i].dev),
			   mode_notes[gpus[i].mode]);
	if (READ_ONCE(overflowed))
		seq_printf(m, "; the jobs of GPUs after the first %d are lost", MAX_GPUS);
}

void gpuprof_i915_engines_forget(void)
{
	gpu_count = 0;
	overflowed = false;
}
