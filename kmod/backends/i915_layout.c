// SPDX-License-Identifier: GPL-2.0
/* Checks i915's structs against the mirrored ones, and searches them, trusting no pointer. */

#include <linux/ctype.h>
#include <linux/sizes.h>

#include "i915_layout.h"
#include "intel_meter.h"

/* How far each search looks. A GT's tables of engines lie together. */
#define GT_SPAN SZ_32K
#define ENGINE_TABLES_SPAN SZ_1K
#define CONTEXT_WORDS 64

/* Which word of a context points to its saved registers; 0 until one has shown it. */
static unsigned int saved_context_at;

/* Like "vecs0", "v1x2", or "vcs'2" while the driver probes. */
static bool is_engine_name(const char *name)
{
	unsigned int i;

	for (i = 0; i < GPUPROF_I915_NAME_LEN && name[i]; i++)
		if (!isascii(name[i]) || !(isalnum(name[i]) || name[i] == '\''))
			return false;
	return i >= 3 && i < GPUPROF_I915_NAME_LEN && islower(name[0]);
}

/* The device that an engine and its GT agree on, or NULL if this is no engine. */
static const void *device_of_engine(const struct gpuprof_i915_engine *candidate)
{
	struct gpuprof_i915_engine engine;
	struct gpuprof_i915_gt gt;

	if (!gpuprof_intel_peek(&engine, candidate, sizeof(engine)) ||
	    !is_engine_name(engine.name) || !gpuprof_intel_peek(&gt, engine.gt, sizeof(gt)) ||
	    gt.i915 != engine.i915)
		return NULL;
	return engine.i915;
}

enum gpuprof_i915_layout gpuprof_i915_layout_of(const struct gpuprof_i915_request *rq)
{
	const void *first, *second;

	if (!gpuprof_intel_peek(&first, &rq->i915, sizeof(first)) ||
	    !gpuprof_intel_peek(&second, &rq->engine, sizeof(second)))
		return GPUPROF_I915_LAYOUT_UNKNOWN;
	if (first && device_of_engine(second) == first)
		return GPUPROF_I915_LAYOUT_DEVICE_FIRST;
	if (device_of_engine(first))
		return GPUPROF_I915_LAYOUT_ENGINE_FIRST;
	return GPUPROF_I915_LAYOUT_UNKNOWN;
}

/* The GT keeps the meters' rate in Hz, and right after it their period, rounded. */
static u32 meter_khz_at(const void *word)
{
	u32 dwords[3];
	unsigned int i;

	if (!gpuprof_intel_peek(dwords, word, sizeof(dwords)))
		return 0;
	for (i = 0; i < 2; i++)
		if (dwords[i] && dwords[i + 1] - (u32)NSEC_PER_SEC / dwords[i] <= 1 &&
		    gpuprof_intel_is_meter_hz(dwords[i]))
			return dwords[i] / 1000;
	return 0;
}

struct gpuprof_i915_class gpuprof_i915_survey(const struct gpuprof_i915_engine *engine,
					      const char *class_name)
{
	const void *word = engine->gt, *end = word + GT_SPAN;
	struct gpuprof_i915_class class = {};
	struct gpuprof_i915_engine other;
	unsigned long instances = 0;
	const void *candidate;
	int instance;

	for (; word < end; word += sizeof(candidate)) {
		class.meter_khz = class.meter_khz ?: meter_khz_at(word);
		if (!gpuprof_intel_peek(&candidate, word, sizeof(candidate)) ||
		    !gpuprof_intel_peek_slab(&other.i915, candidate, sizeof(other.i915)) ||
		    other.i915 != engine->i915 ||
		    !gpuprof_intel_peek(&other, candidate, sizeof(other)) ||
		    other.gt != engine->gt || !is_engine_name(other.name))
			continue;
		instance = gpuprof_intel_instance(other.name, class_name);
		if (instance < 0)
			continue;
		instances |= BIT(instance);
		if (class.meter_khz)
			end = min(end, word + ENGINE_TABLES_SPAN);
	}
	class.width = hweight_long(instances);
	return class;
}

static noinline unsigned int seek_saved_context(const struct gpuprof_i915_request *rq,
						enum gpuprof_i915_layout layout)
{
	const void *const *words = gpuprof_i915_context_of(rq, layout);
	struct gpuprof_i915_context context;
	const void *page;
	unsigned int at;

	if (!gpuprof_intel_peek_slab(&context, words, sizeof(context)) ||
	    device_of_engine(context.engine) != gpuprof_i915_device_of(rq, layout))
		return 0;
	for (at = 1; at < CONTEXT_WORDS; at++)
		if (gpuprof_intel_peek(&page, &words[at], sizeof(page)) &&
		    gpuprof_intel_is_saved_context(page))
			return at;
	return 0;
}

const void *gpuprof_i915_saved_context(const struct gpuprof_i915_request *rq,
				       enum gpuprof_i915_layout layout)
{
	const void *const *words = gpuprof_i915_context_of(rq, layout);
	unsigned int at = READ_ONCE(saved_context_at);

	if (unlikely(!at)) {
		at = seek_saved_context(rq, layout);
		if (!at)
			return NULL;
		WRITE_ONCE(saved_context_at, at);
	}
	return READ_ONCE(words[at]);
}

void gpuprof_i915_layout_forget(void)
{
	saved_context_at = 0;
}
