// SPDX-License-Identifier: GPL-2.0
/* The table of drivers' names for their rings. See rings.h. */

#ifdef __KERNEL__
#include <linux/kernel.h>
#include <linux/string.h>
#else
#include <string.h>
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif

#include "common/rings.h"

/* How a ring shares its engine. */
enum sharing {
	FIFO, /* it has the engine to itself, and jobs finish in order */
	UNKNOWN, /* as far as is known it has the engine to itself */
	SECOND, /* it competes with another ring, and the hardware chooses between them */
	UNION, /* its name is that of several engines */
	QUEUE, /* it is one of many queues, which firmware schedules */
	CPU, /* it has no engine */
};

/**
 * struct rule - a row of the table
 * @pattern: the ring's name. '#' stands for a number. A final '*' stands for nothing, or
 *	for any text that does not begin with a letter.
 * @sharing: how the ring shares its engine
 * @role: see &struct gpuprof_ring
 * @engine: the engine's name, if that is not the ring's
 * @drivers: where another driver might use the name too, the drivers that the row is
 *	for: the beginnings of their names, each followed by a space
 * @not_scheduler: only an engine has this name
 * @ends_frames: see &struct gpuprof_ring
 * @cpu_jobs: likewise
 */
struct rule {
	const char *pattern;
	enum sharing sharing;
	const char *role;
	const char *engine;
	const char *drivers;
	bool not_scheduler;
	bool ends_frames;
	bool cpu_jobs;
};

#define MSM "msm mdp4 adreno "

/* The first row that matches counts. Intel's names are in the next table. */
static const struct rule rules[] = {
	/* amdgpu. RDNA2 and later, and Vega, have a second ring into the one graphics engine. */
	{ "gfx_0.1.0", SECOND, "graphics", "gfx_0.0.0" },
	{ "gfx_high", SECOND, "graphics", "gfx_low" },
	{ "gfx*", FIFO, "graphics" },
	{ "comp_#*", FIFO, "compute" },
	{ "sdma*", FIFO, "copy" },
	{ "page#*", FIFO, "page tables" },
	{ "uvd*", FIFO, "video", .ends_frames = true },
	{ "vce*", FIFO, "video", .ends_frames = true },
	{ "vcn*", FIFO, "video", .ends_frames = true },
	{ "jpeg*", FIFO, "JPEG" },
	{ "vpe", FIFO, "video enhance" },

	/* Mali's job slots, under kbase and panfrost. Older panfrost names all three alike. */
	{ "js0", FIFO, "fragment", .not_scheduler = true, .ends_frames = true },
	{ "js1", FIFO, "vertex, tiler, compute", .not_scheduler = true },
	{ "js2", FIFO, "compute", .not_scheduler = true },
	{ "fragment", FIFO, "fragment", "js0", "panfrost ", .ends_frames = true },
	{ "vertex-tiler", FIFO, "vertex, tiler, compute", "js1", "panfrost " },
	{ "compute-only", FIFO, "compute", "js2", "panfrost " },
	{ "pan_js", UNION, "all job slots" },

	/* Mali-400, under lima and under Arm's Utgard driver, which numbers the cores. */
	{ "gp", FIFO, "vertex, tiler", NULL, "lima " },
	{ "pp*", FIFO, "fragment", NULL, "lima ", .ends_frames = true },

	/* Newer panthor appends the numbers of the client, the group and the queue. */
	{ "panthor-queue*", QUEUE, "all queues", "panthor" },
	{ "panthor", QUEUE, "all queues", .not_scheduler = true },
	{ "panthor-vm-bind", CPU },

	/* msm has a ring for each priority, and they preempt each other. */
	{ "ring0", FIFO, "graphics", NULL, MSM },
	{ "ring#", SECOND, "graphics", "ring0", MSM },
	{ "msm-vm-bind", CPU },

	{ "v3d_bin", FIFO, "vertex, tiler" },
	{ "v3d_render", FIFO, "fragment", .ends_frames = true },
	{ "v3d_tfu", FIFO, "texture formatting" },
	{ "v3d_csd", FIFO, "compute" },
	{ "v3d_cache_clean", CPU },
	{ "v3d_cpu", CPU },

	/* nouveau's schedulers for mapping memory have the name of its channels'. */
	{ "nouveau_sched", QUEUE, "all queues", .cpu_jobs = true },
	{ "pvr-queue", QUEUE, "all queues" },

	/* Intel's media profiler. */
	{ "video*", FIFO, .not_scheduler = true, .ends_frames = true },
	{ "vebox*", FIFO, "video enhance", .not_scheduler = true },
	{ "blt*", FIFO, "copy", .not_scheduler = true },
};

static const struct rule unknown = { .sharing = UNKNOWN };

static const struct {
	const char *i915;
	const char *xe;
	const char *role;
} intel_classes[GPUPROF_INTEL_NONE] = {
	[GPUPROF_INTEL_RENDER] = { "rcs", "rcs", "render" },
	[GPUPROF_INTEL_VIDEO] = { "vcs", "vcs", "video" },
	[GPUPROF_INTEL_ENHANCE] = { "vecs", "vecs", "video enhance" },
	[GPUPROF_INTEL_COPY] = { "bcs", "bcs", "copy" },
	[GPUPROF_INTEL_OTHER] = { "other", "gsccs", "security" },
	[GPUPROF_INTEL_COMPUTE] = { "ccs", "ccs", "compute" },
};

/* A name, or what is left of one to be matched. */
struct span {
	const char *at;
	const char *end;
};

static struct span span_of(const char *name)
{
	return (struct span){ name, name + strlen(name) };
}

static bool at_digit(struct span text)
{
	return text.at < text.end && *text.at >= '0' && *text.at <= '9';
}

static bool at_letter(struct span text)
{
	return text.at < text.end && (*text.at | 0x20) >= 'a' && (*text.at | 0x20) <= 'z';
}

static bool matches(struct span name, const char *pattern)
{
	for (; *pattern; pattern++) {
		if (*pattern == '*')
			return !at_letter(name);
		if (*pattern == '#') {
			if (!at_digit(name))
				return false;
			while (at_digit(name))
				name.at++;
		} else if (name.at == name.end || *name.at++ != *pattern) {
			return false;
		}
	}
	return name.at == name.end;
}

/* Whether @name is @stem, and then something that matches @pattern. */
static bool matches_after(struct span name, const char *stem, const char *pattern)
{
	size_t length = strlen(stem);

	return (size_t)(name.end - name.at) >= length && !memcmp(name.at, stem, length) &&
	       matches((struct span){ name.at + length, name.end }, pattern);
}

/* An unknown driver may be any of @drivers. */
static bool is_among(const char *driver, const char *drivers)
{
	size_t length;

	if (!*driver || !drivers)
		return true;
	for (; *drivers; drivers += length + 1) {
		length = strcspn(drivers, " ");
		if (!strncmp(driver, drivers, length))
			return true;
	}
	return false;
}

static void describe(struct gpuprof_ring *ring, const struct rule *rule, struct span engine)
{
	size_t length = engine.end - engine.at;
	bool many = rule->sharing == UNION || rule->sharing == QUEUE;

	*ring = (struct gpuprof_ring){
		.role = rule->role,
		.kind = GPUPROF_RING_ENGINE,
		.width = many ? 0 : 1,
		.order = rule->sharing == FIFO ? GPUPROF_ORDER_ENGINE : GPUPROF_ORDER_CONTEXT,
		.intel_class = GPUPROF_INTEL_NONE,
		.estimate = many || rule->sharing == SECOND,
		.ends_frames = rule->ends_frames,
		.cpu_jobs = rule->cpu_jobs,
	};
	if (rule->sharing == QUEUE)
		ring->kind = GPUPROF_RING_QUEUE;
	else if (rule->sharing == CPU)
		ring->kind = GPUPROF_RING_CPU;
	if (length >= sizeof(ring->engine))
		length = sizeof(ring->engine) - 1;
	if (length)
		memcpy(ring->engine, engine.at, length);
}

static void describe_intel(struct gpuprof_ring *ring, enum gpuprof_intel_class intel_class,
			   enum sharing sharing, struct span engine)
{
	struct rule rule = {
		.sharing = sharing,
		.role = intel_classes[intel_class].role,
		.ends_frames = intel_class == GPUPROF_INTEL_VIDEO,
	};

	describe(ring, &rule, engine);
	ring->intel_class = intel_class;
	if (sharing == FIFO)
		ring->order = GPUPROF_ORDER_IMPLIED;
	/* No Intel GPU has more than one of these. */
	if (intel_class == GPUPROF_INTEL_RENDER || intel_class == GPUPROF_INTEL_OTHER)
		ring->width = 1;
}

void gpuprof_ring_of_scheduler(const char *driver, const char *name, size_t length,
			       struct gpuprof_ring *ring)
{
	struct span text = { name, length ? name + length : name };
	const struct rule *rule;
	unsigned int i;

	/* xe names a queue by its class and its GuC id: "rcs17" is no engine 17. */
	for (i = 0; i < GPUPROF_INTEL_NONE && is_among(driver, "xe "); i++) {
		if (matches_after(text, intel_classes[i].xe, "#")) {
			describe_intel(ring, i, QUEUE, span_of(intel_classes[i].xe));
			return;
		}
	}
	for (rule = rules; rule < rules + ARRAY_SIZE(rules); rule++) {
		if (!rule->not_scheduler && matches(text, rule->pattern) &&
		    is_among(driver, rule->drivers)) {
			describe(ring, rule, rule->engine ? span_of(rule->engine) : text);
			return;
		}
	}
	describe(ring, &unknown, text);
	/* etnaviv names the scheduler of each core after that core's device. */
	if (*driver && is_among(driver, "etnaviv "))
		ring->order = GPUPROF_ORDER_ENGINE;
}

/* i915 calls the engines among which it balances a context v<class>x<width>. */
static bool describe_virtual(struct gpuprof_ring *ring, struct span name)
{
	struct span width;

	if (!matches(name, "v#x#*") || name.at[2] != 'x' || name.at[1] - '0' >= GPUPROF_INTEL_NONE)
		return false;
	describe_intel(ring, name.at[1] - '0', UNION, name);
	ring->order = GPUPROF_ORDER_IMPLIED;
	ring->width = 0;
	for (width = (struct span){ name.at + 3, name.end }; at_digit(width) && ring->width < 100;
	     width.at++)
		ring->width = ring->width * 10 + (*width.at - '0');
	return true;
}

void gpuprof_ring_of_engine(const char *name, struct gpuprof_ring *ring)
{
	struct span text = span_of(name);
	const struct rule *rule;
	unsigned int i;

	if (describe_virtual(ring, text))
		return;
	for (i = 0; i < GPUPROF_INTEL_NONE; i++) {
		if (matches(text, intel_classes[i].xe)) {
			describe_intel(ring, i, UNION, text);
			return;
		}
		if (matches_after(text, intel_classes[i].i915, "*") &&
		    !matches(text, intel_classes[i].i915)) {
			describe_intel(ring, i, FIFO, text);
			return;
		}
	}
	for (rule = rules; rule < rules + ARRAY_SIZE(rules); rule++) {
		if (matches(text, rule->pattern)) {
			describe(ring, rule, text);
			return;
		}
	}
	describe(ring, &unknown, text);
}

bool gpuprof_engine_is_instance(const char *name, const char *class_name)
{
	struct gpuprof_ring ring;

	if (describe_virtual(&ring, span_of(class_name)))
		class_name = intel_classes[ring.intel_class].i915;
	return matches_after(span_of(name), class_name, "#*");
}

const char *gpuprof_intel_class_name(unsigned int intel_class)
{
	return intel_class < GPUPROF_INTEL_NONE ? intel_classes[intel_class].i915 : NULL;
}

enum gpuprof_intel_class gpuprof_intel_class_of_uapi(__u64 number)
{
	static const enum gpuprof_intel_class classes[] = {
		GPUPROF_INTEL_RENDER,  GPUPROF_INTEL_COPY,    GPUPROF_INTEL_VIDEO,
		GPUPROF_INTEL_ENHANCE, GPUPROF_INTEL_COMPUTE,
	};

	return number < ARRAY_SIZE(classes) ? classes[number] : GPUPROF_INTEL_NONE;
}

const char *gpuprof_mali_slot_name(__u64 slot)
{
	static const char *const names[GPUPROF_MALI_SLOTS] = { "js0", "js1", "js2" };

	return slot < GPUPROF_MALI_SLOTS ? names[slot] : NULL;
}
