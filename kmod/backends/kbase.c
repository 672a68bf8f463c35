// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: kbase
 *
 * Arm's driver for Midgard, Bifrost, Valhall and later. No struct of its is read.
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

#include "hook/probe.h"
#include "kbase.h"
#include "kbase_slots.h"
#include "table.h"

/* kbase stops an atom that has run for longer than this. */
#define LONGEST_ATOM_TICKS 10

/* For how many more ticks there may be atoms and contexts from before gpuprof looked. */
static unsigned int doubt_ticks;
static atomic_t strangers;

int gpuprof_kbase_on_use(struct kprobe *kp, struct pt_regs *regs)
{
	unsigned long flags;

	gpuprof_mali_context_claim(gpuprof_mali_context_get(gpuprof_arg_ptr(regs, 0), &flags));
	gpuprof_mali_context_put(flags);
	return 0;
}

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

struct gpuprof_hook gpuprof_kbase_job_hooks[] = {
	[GPUPROF_KBASE_INIT_HOOK] = GPUPROF_KPROBE("kbase_jd_init", gpuprof_kbase_on_use,
						   .optional = true),
	[GPUPROF_KBASE_SUBMIT_HOOK] = GPUPROF_KPROBE("kbase_jd_submit", gpuprof_kbase_on_use),
	GPUPROF_KPROBE("kbasep_js_add_job", gpuprof_kbase_on_add_job),
	GPUPROF_KPROBE("kbase_job_hw_submit", gpuprof_kbase_on_hw_submit),
	GPUPROF_KPROBE("kbase_gpu_complete_hw", gpuprof_kbase_on_complete),
	[GPUPROF_KBASE_DONE_HOOK] = GPUPROF_KPROBE("kbase_jd_done", gpuprof_kbase_on_done,
						   .optional = true),
	GPUPROF_KRETPROBE("kbase_jm_return_atom_to_js", gpuprof_kbase_on_return,
			  gpuprof_kbase_on_returned, .data_size = sizeof(void *), .optional = true),
	GPUPROF_KPROBE("kbase_js_unpull", gpuprof_kbase_on_unpull),
	GPUPROF_KPROBE("kbase_backend_reset", gpuprof_kbase_on_reset),
	GPUPROF_KPROBE("kbase_jd_exit", gpuprof_kbase_on_exit, .optional = true),
	CLOCK_HOOK,
};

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

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(gpuprof_kbase_job_hooks),
	GPUPROF_HOOK_SET(activity_hooks, .note = ACTIVITY_NOTE("process's")),
	GPUPROF_HOOK_SET(period_hooks, .applies = is_csf, .note = ACTIVITY_NOTE("user's")),
	GPUPROF_HOOK_SET(csf_function, .refusal = SILENT_CSF),
	GPUPROF_HOOK_SET(csf_event, .applies = is_csf, .refusal = SILENT_CSF),
	GPUPROF_HOOK_SET(slot_hooks, .note = SLOT_NOTE),
	GPUPROF_HOOK_SET(old_slot_hooks, .note = SLOT_NOTE),
};

void gpuprof_kbase_met_stranger(void)
{
	atomic_set(&strangers, 1);
}

/*
 * Three kprobes a job suffice for contexts that were seen to open and atoms that
 * were seen to start. Two more are attached only while there may be others.
 */
static void doubt_for(unsigned int ticks)
{
	const struct gpuprof_hook *init = &gpuprof_kbase_job_hooks[GPUPROF_KBASE_INIT_HOOK];

	doubt_ticks = ticks;
	gpuprof_kbase_job_hooks[GPUPROF_KBASE_SUBMIT_HOOK].spent = !ticks && init->site &&
								   !init->error;
	WRITE_ONCE(gpuprof_kbase_job_hooks[GPUPROF_KBASE_DONE_HOOK].spent, !ticks);
}

static void attach(const struct gpuprof_hook_set *set)
{
	gpuprof_mali_watch();
	gpuprof_kbase_gpus_init(set->hooks != gpuprof_kbase_job_hooks);
	/* A driver that has no GPU yet has no contexts. */
	doubt_for(gpuprof_mali_device_count() ? LONGEST_ATOM_TICKS : 0);
}

static void detach(void)
{
	gpuprof_mali_contexts_clear();
	gpuprof_mali_unwatch();
}

/* After a hit that the kernel skipped, the copy of the slots may be wrong too. */
static bool missed_more(void)
{
	static unsigned long before;
	unsigned long missed = 0;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(gpuprof_kbase_job_hooks); i++)
		missed += gpuprof_probe_missed(&gpuprof_kbase_job_hooks[i]);
	swap(missed, before);
	return before > missed;
}

static void tick(void)
{
	if (gpuprof_kbase_backend.active->hooks == activity_hooks)
		gpuprof_kbase_flush_activity();
	else if (missed_more() || atomic_xchg(&strangers, 0))
		doubt_for(LONGEST_ATOM_TICKS);
	else
		doubt_for(doubt_ticks ? doubt_ticks - 1 : 0);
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
