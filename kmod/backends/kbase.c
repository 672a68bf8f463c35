// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: kbase
 *
 * Arm's driver for Midgard, Bifrost, Valhall and later. gpuprof relies on the
 * layout of none of its structs.
 *
 * On a job manager (T6xx to G78) a job is an atom, and an engine is a job slot,
 * which holds two. Kprobes follow an atom from its process to its end, through
 * soft-stops, evictions, failed submits, faults and resets. Without them there is
 * mali_job_slots_event, which gives each slot's total and an estimate of the rest.
 *
 * On CSF (G710 and later) programs ring the firmware, and the driver sees no job.
 * What it may know is when each context was active, or failing that each user.
 * Its job tracepoint exists there too, but never fires.
 */

#include <linux/seq_file.h>

#include "kbase.h"
#include "kbase_slots.h"
#include "table.h"

/* The event numbers a GPU's clocks, the top-level one first, and names no GPU. */
static void on_frequency(void *unused, unsigned int khz, unsigned int clock)
{
	struct gpuprof_device *dev;

	if (clock || gpuprof_mali_device_count() > 1)
		return;
	dev = gpuprof_mali_device_by_id(0);
	if (dev)
		gpuprof_clock(dev, khz, 0, 0);
}

#define CLOCK_HOOK GPUPROF_TRACEPOINT("gpu_frequency", on_frequency, .optional = true)
#define SLOT_HOOK(_probe, _has_gpu_id)                                                          \
	GPUPROF_TRACEPOINT("mali_job_slots_event", _probe, .system = "mali", .field = "gpu_id", \
			   .has_field = _has_gpu_id)

#define JOB_HOOK(_name, _handler, ...) GPUPROF_KPROBE(_name, gpuprof_kbase_##_handler, __VA_ARGS__)

/* clang-format off */
#define JOB_HOOKS(prefix) {									\
	[GPUPROF_KBASE_INIT_HOOK] = JOB_HOOK(prefix "kbase_jd_init", on_use, .optional = true),	\
	[GPUPROF_KBASE_SUBMIT_HOOK] = JOB_HOOK(prefix "kbase_jd_submit", on_use),		\
	JOB_HOOK(prefix "kbasep_js_add_job", on_add_job),					\
	JOB_HOOK(prefix "kbase_job_hw_submit", on_hw_submit),					\
	JOB_HOOK(prefix "kbase_gpu_complete_hw", on_complete),					\
	[GPUPROF_KBASE_DONE_HOOK] = JOB_HOOK(prefix "kbase_jd_done", on_done, .optional = true),\
	GPUPROF_KRETPROBE(prefix "kbase_jm_return_atom_to_js", gpuprof_kbase_on_return,		\
			  gpuprof_kbase_on_returned, .data_size = sizeof(void *),		\
			  .optional = true),							\
	JOB_HOOK(prefix "kbase_js_unpull", on_unpull),						\
	JOB_HOOK(prefix "kbase_backend_reset", on_reset),					\
	JOB_HOOK(prefix "kbase_jd_exit", on_exit, .optional = true),				\
	CLOCK_HOOK,										\
}
/* clang-format on */

static struct gpuprof_hook job_hooks[] = JOB_HOOKS("");
/* Rockchip renames its Midgard driver's functions, to link it beside its Bifrost driver. */
static struct gpuprof_hook rockchip_hooks[] = JOB_HOOKS("midgard_");

static struct gpuprof_hook activity_hooks[] = {
	GPUPROF_KPROBE("kbase_csf_ctx_init", gpuprof_kbase_on_use),
	GPUPROF_KPROBE("kbase_csf_queue_kick", gpuprof_kbase_on_use, .optional = true),
	GPUPROF_KPROBE("kbase_gpu_metrics_ctx_start_activity", gpuprof_kbase_on_active),
	GPUPROF_KPROBE("kbase_gpu_metrics_ctx_end_activity", gpuprof_kbase_on_inactive),
	GPUPROF_KPROBE("kbase_context_common_term", gpuprof_kbase_on_term, .optional = true),
	CLOCK_HOOK,
};

static struct gpuprof_hook period_hooks[] = {
	GPUPROF_TRACEPOINT("gpu_work_period", gpuprof_kbase_on_period),
	CLOCK_HOOK,
};

static struct gpuprof_hook csf_function[] = { GPUPROF_KPROBE("kbase_csf_ctx_init", NULL) };
static struct gpuprof_hook csf_event[] = { GPUPROF_TRACEPOINT("mali_job_slots_event", NULL) };
static struct gpuprof_hook slot_hooks[] = { SLOT_HOOK(gpuprof_kbase_on_slot, true), CLOCK_HOOK };
static struct gpuprof_hook old_slot_hooks[] = {
	SLOT_HOOK(gpuprof_kbase_on_old_slot, false),
	CLOCK_HOOK,
};

static struct gpuprof_hook old_slot_event[] = { SLOT_HOOK(NULL, false) };

/*
 * A Rockchip kernel often has both drivers, whichever GPU the board has. Two platform
 * drivers cannot share a name, so there the renamed one is "midgard" and the other "mali".
 */
static bool is_rockchip_midgard(void)
{
	if (!job_hooks[GPUPROF_KBASE_SUBMIT_HOOK].site && !csf_function->site)
		return true;
	return gpuprof_mali_count_bound(NULL) == gpuprof_mali_count_bound("midgard");
}

static bool has_several_gpus(void)
{
	return gpuprof_mali_count_bound(NULL) > 1;
}

/* The tracepoints are the same on both kinds of GPU. */
static bool is_csf(void)
{
	return csf_function->site || gpuprof_mali_has_attribute("csg_scheduling_period");
}

#define ACTIVITY_NOTE(whose) \
	"CSF: each " whose " active time, up to a second late, with no jobs or engines"
#define SLOT_NOTE \
	"without kprobes, waits and faults are unknown and the split among jobs is an estimate"
#define SILENT_CSF                                                                        \
	"this CSF driver reports no GPU time: it has neither the activity functions nor " \
	"gpu_work_period (CONFIG_MALI_TRACE_POWER_GPU_WORK_PERIOD); gpuprof-counters still works"
#define UNNUMBERED_GPUS \
	"this driver's events do not say which of its GPUs they are from; it needs a kernel with kprobes"

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(rockchip_hooks, .applies = is_rockchip_midgard),
	GPUPROF_HOOK_SET(job_hooks),
	GPUPROF_HOOK_SET(activity_hooks, .note = ACTIVITY_NOTE("process's")),
	GPUPROF_HOOK_SET(period_hooks, .applies = is_csf, .note = ACTIVITY_NOTE("user's")),
	GPUPROF_HOOK_SET(csf_function, .refusal = SILENT_CSF),
	GPUPROF_HOOK_SET(csf_event, .applies = is_csf, .refusal = SILENT_CSF),
	GPUPROF_HOOK_SET(slot_hooks, .note = SLOT_NOTE),
	GPUPROF_HOOK_SET(old_slot_event, .applies = has_several_gpus, .refusal = UNNUMBERED_GPUS),
	GPUPROF_HOOK_SET(old_slot_hooks, .note = SLOT_NOTE),
};

static bool follows_atoms(const struct gpuprof_hook_set *set)
{
	return set->hooks == job_hooks || set->hooks == rockchip_hooks;
}

static void attach(const struct gpuprof_hook_set *set)
{
	gpuprof_kbase_backend.may_doze = true;
	gpuprof_mali_watch();
	gpuprof_kbase_gpus_init(!follows_atoms(set));
	if (follows_atoms(set))
		gpuprof_kbase_kprobes_attach(set);
}

static void detach(void)
{
	gpuprof_mali_contexts_clear();
	gpuprof_mali_unwatch();
}

static void tick(void)
{
	const struct gpuprof_hook_set *set = gpuprof_kbase_backend.active;

	if (follows_atoms(set))
		gpuprof_kbase_kprobes_tick();
	else if (set->hooks == activity_hooks)
		gpuprof_kbase_backend.may_doze = !gpuprof_kbase_flush_activity();
	else
		gpuprof_kbase_event_tick();
}

static void describe(struct seq_file *m)
{
	gpuprof_kbase_gpus_describe(m);
	gpuprof_mali_contexts_describe(m);
}

struct gpuprof_backend gpuprof_kbase_backend = {
	.name = GPUPROF_KBASE,
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent =
		"Arm's kbase is not loaded, or has neither its usual functions nor mali_job_slots_event (CONFIG_MALI_GATOR_SUPPORT)",
	.attach = attach,
	.detach = detach,
	.tick = tick,
	.describe = describe,
};
