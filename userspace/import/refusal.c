// SPDX-License-Identifier: GPL-2.0
/* The error for a trace that has events, but neither jobs nor frames. */

#include "import/refusal.h"

#include <inttypes.h>

#include "util/array.h"
#include "util/error.h"

#define LISTED_TYPES 12

#define LINUX_ADVICE \
	"Load gpuprof.ko and run 'trace-cmd record -e gpuprof PROGRAM'; without the module, record -e gpu_scheduler, -e i915 -e dma_fence, -e virtio_gpu, -e mali, -e kgsl or -e drm_msm_gpu"
#define ANDROID_ADVICE \
	"On Android, record the atrace category gfx, or Perfetto's frame timeline, while an app draws; see Documentation/android.md"
#define FRAMES_ADVICE \
	"Its frames can still be timed: record them with gpuprof-record, or on Android with the category gfx"
#define SCHEDULER_ADVICE \
	"This driver's jobs are read from the DRM scheduler: record -e gpu_scheduler"
#define KGSL_ADVICE \
	"This driver's jobs are read from adreno_cmdbatch_queued, _submitted and _retired: record -e kgsl"

/* The first row that fits an event's name tells its driver, and the first driver present counts. */
static const struct {
	const char *pattern;
	const char *advice;
} drivers[] = {
	{ "kgsl_*", KGSL_ADVICE },
	{ "adreno_*", KGSL_ADVICE },
	{ "msm_gpu_*",
	  "This driver's jobs are read from msm_gpu_submit, _flush and _retired: record -e drm_msm_gpu" },
	{ "mali_*",
	  "This driver's jobs are read from mali_job_slots_event, mali_timeline_event or power:gpu_work_period, or by gpuprof.ko" },
	{ "i915_*", "This driver's jobs are read from its requests: record -e i915 -e dma_fence" },
	{ "amdgpu_*", SCHEDULER_ADVICE },
	{ "xe_*", SCHEDULER_ADVICE },
	{ "v3d_*", SCHEDULER_ADVICE },
	{ "lima_*", SCHEDULER_ADVICE },
	{ "etnaviv_*", SCHEDULER_ADVICE },
	{ "pvr*", FRAMES_ADVICE },
	{ "rogue_*", FRAMES_ADVICE },
	{ "sgx_*", FRAMES_ADVICE },
	{ "vc4_*", FRAMES_ADVICE },
	{ "radeon_*", FRAMES_ADVICE },
	{ "nouveau_*", FRAMES_ADVICE },
	{ "gk20a_*", FRAMES_ADVICE },
	{ "host1x_*", FRAMES_ADVICE },
	{ "gckGALDEVICE*", FRAMES_ADVICE },
	{ "*gpu*", FRAMES_ADVICE },
};

/* Returns a row of drivers[], or their number for an event that is no GPU's. */
static size_t driver_of(const struct gp_event_type *type)
{
	size_t row = 0;

	/* Every Android GPU tells of its memory and clock, whatever else it can tell. */
	if (!strcmp(type->name, "gpu_mem_total") || !strcmp(type->name, "gpu_frequency") ||
	    g_str_has_prefix(type->name, "gpuprof_") || g_str_has_prefix(type->name, "virtio_gpu_"))
		return G_N_ELEMENTS(drivers);
	while (row < G_N_ELEMENTS(drivers) &&
	       !g_pattern_match_simple(drivers[row].pattern, type->name))
		row++;
	return row;
}

static int by_most_seen(const void *first, const void *second)
{
	const struct gp_event_type *a = *(void *const *)first, *b = *(void *const *)second;

	return GP_COMPARE(b->seen, a->seen) ?: strcmp(a->name, b->name);
}

static void add_to_list(GString *list, unsigned int *count, const struct gp_event_type *type)
{
	if (*count < LISTED_TYPES)
		g_string_append_printf(list, "%s%.64s (%" PRIu64 "%s)", *count ? ", " : "",
				       type->name, type->seen,
				       type->unreadable ? ", lacking fields" : "");
	else if (*count == LISTED_TYPES)
		g_string_append(list, ", and others");
	++*count;
}

void gp_refuse_for_no_work(GPtrArray *types, bool android, GError **error)
{
	g_autoptr(GString) all = g_string_new(NULL), unsupported = g_string_new(NULL);
	const char *advice = android ? ANDROID_ADVICE : LINUX_ADVICE;
	unsigned int count = 0, unsupported_count = 0;
	size_t first_driver = G_N_ELEMENTS(drivers);

	g_ptr_array_sort(types, by_most_seen);
	for (unsigned int i = 0; i < types->len; i++) {
		const struct gp_event_type *type = types->pdata[i];
		size_t driver = driver_of(type);

		if (!type->seen)
			break;
		if (type->hidden_address) {
			gp_fail(error, "its %.64s events cannot be read: " GP_HIDDEN_ADDRESSES,
				type->name);
			return;
		}
		add_to_list(all, &count, type);
		if (driver < G_N_ELEMENTS(drivers) && !type->handler)
			add_to_list(unsupported, &unsupported_count, type);
		first_driver = MIN(first_driver, driver);
	}
	if (first_driver < G_N_ELEMENTS(drivers))
		advice = drivers[first_driver].advice;
	if (unsupported_count)
		gp_fail(error,
			"no GPU work that can be read: these GPU events are unsupported: %s. %s",
			unsupported->str, advice);
	else
		gp_fail(error, "no GPU work in it: %s%s. %s",
			count ? "it has only " : "it has no events", all->str, advice);
}
