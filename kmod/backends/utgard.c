// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Utgard
 *
 * Arm's driver for Mali-200, 400 and 450 has tracepoints only if it was built for
 * profiling, so it is followed by kprobes. It drives one GPU, whose cores each run
 * one job at a time and are never preempted.
 *
 * A job is queued when its tracker is made, which is always in the submitter's task.
 * A PP job runs in parts: a sub-job on each of some cores or, in Mali-450's virtual
 * group, one share on every core of the group. Each part counts as a job of its PP,
 * as in the driver's own profiling events, and has waited since the whole was queued.
 *
 * Jobs start and end on groups, whose addresses name no core. The calls that program
 * a PP do name it, by the place of its registers. Where those calls or that layout
 * are missing, each group is taken for one PP, numbered as it is first used.
 */

#include <linux/ktime.h>
#include <linux/seq_file.h>
#include <linux/uaccess.h>

#include "mali.h"
#include "table.h"

#define NAME "utgard"

#define PP_CORES 8
#define PP_REGISTERS_SIZE 0x10f0
/* The broadcast unit, which stands for the PPs of the virtual group, follows the real ones. */
#define PP_BROADCAST PP_CORES

enum {
	TRACKER_GP,
	TRACKER_PP
};

enum {
	HOOK_TRACKER,
	HOOK_START_GP,
	HOOK_START_PP,
	HOOK_SHARE,
	HOOK_PROGRAM
};

/* How struct mali_pp_core begins. */
struct pp_registers {
	unsigned long address;
	u32 offset;
	u32 size;
};

static const u32 pp_offsets[] = {
	0x08000, 0x0a000, 0x0c000, 0x0e000, 0x28000, 0x2a000, 0x2c000, 0x2e000, 0x16000,
};

/**
 * struct core - the GP or a PP
 * @group: the group that it runs a job in or, if numbered by use, belongs to
 * @dev: the device that has that job in flight, or NULL if the core is idle
 * @key: the job's name there
 */
struct core {
	const void *group;
	struct gpuprof_device *dev;
	struct gpuprof_key key;
};

/**
 * struct utgard - the GPU
 * @gp: its geometry processor
 * @pp: its pixel processors; numbered by use, the virtual group takes one place more
 * @starting: the group on which a PP job was last started
 * @virtual_group: the group that last had a job broadcast
 * @by_use: PPs are numbered as they are first used
 * @seqno: the number of the last job or part
 */
static struct utgard {
	struct core gp;
	struct core pp[PP_CORES + 1];
	const void *starting;
	const void *virtual_group;
	bool by_use;
	u64 seqno;
} gpu;

/* Guards gpu. The table of contexts and the core are called under it. */
static DEFINE_RAW_SPINLOCK(gpu_lock);

static struct gpuprof_engine *engine_of(struct gpuprof_device *dev, const struct core *core)
{
	struct gpuprof_engine *engine = gpuprof_engine_find(core);
	struct gpuprof_engine_desc desc;
	char name[GPUPROF_ENGINE_LEN];

	if (engine)
		return engine;
	desc = (struct gpuprof_engine_desc){ .width = 1, .backend = NAME };
	snprintf(name, sizeof(name), "pp%u", (unsigned int)(core - gpu.pp));
	gpuprof_mali_name_engine(&desc, core == &gpu.gp ? "gp" : name);
	if (core != &gpu.gp && gpu.by_use)
		desc.role = "fragment; numbered by first use";
	return gpuprof_engine_get(dev, core, &desc);
}

static struct gpuprof_key key_of(const void *job, u64 part)
{
	return (struct gpuprof_key){ (unsigned long)job, part };
}

/* The driver's sessions are not seen, so a process stands for its context. */
static struct gpuprof_job_desc next_part(const void *job, const struct gpuprof_mali_context *record)
{
	return (struct gpuprof_job_desc){
		.key = key_of(job, record->seqno),
		.ctx = max(record->owner.tgid, 0),
		.seqno = ++gpu.seqno,
		.owner = &record->owner,
		.flags = record->since_ns ? 0 : GPUPROF_RUN_WAIT_UNKNOWN,
	};
}

static int on_tracker(struct kprobe *kp, struct pt_regs *regs)
{
	unsigned int type = gpuprof_arg(regs, 1);
	const void *job = gpuprof_arg_ptr(regs, 3);
	struct gpuprof_mali_context *record;
	unsigned long flags, table_flags;
	struct gpuprof_job_desc desc;
	struct gpuprof_device *dev;

	if (type != TRACKER_GP && type != TRACKER_PP)
		return 0;
	dev = gpuprof_mali_device_by_id(0);
	if (!dev)
		return 0;

	flags = gpuprof_spin_lock(&gpu_lock);
	record = gpuprof_mali_context_get(job, &table_flags);
	gpuprof_mali_context_claim(record);
	record->seqno = 0;
	record->since_ns = gpuprof_now_ns();
	desc = next_part(job, record);
	gpuprof_job_queue(dev, type == TRACKER_GP ? engine_of(dev, &gpu.gp) : NULL, &desc);
	gpuprof_mali_context_put(table_flags);
	raw_spin_unlock_irqrestore(&gpu_lock, flags);
	return 0;
}

/* The first part takes the place of the job that was queued; others are added as they start. */
static void begin(struct core *core, const void *group, const void *job)
{
	struct gpuprof_device *dev = gpuprof_mali_device_by_id(0);
	struct gpuprof_engine *engine = dev ? engine_of(dev, core) : NULL;
	struct gpuprof_mali_context *record;
	struct gpuprof_job_desc desc;
	unsigned long flags;

	if (core->dev)
		gpuprof_job_drop(core->dev, core->key, GPUPROF_DROP_LOST);
	core->group = group;
	core->dev = engine ? dev : NULL;
	if (!engine)
		return;

	record = gpuprof_mali_context_get(job, &flags);
	core->key = key_of(job, record->seqno);
	if (record->seqno || !gpuprof_job_submit(dev, engine, core->key)) {
		desc = next_part(job, record);
		gpuprof_job_start_part(engine, &desc, record->since_ns ?: U64_MAX);
	}
	record->seqno++;
	gpuprof_mali_context_put(flags);
}

static int on_start_gp(struct kprobe *kp, struct pt_regs *regs)
{
	unsigned long flags;

	flags = gpuprof_spin_lock(&gpu_lock);
	begin(&gpu.gp, gpuprof_arg_ptr(regs, 0), gpuprof_arg_ptr(regs, 1));
	raw_spin_unlock_irqrestore(&gpu_lock, flags);
	return 0;
}

static void begin_by_use(const void *group, const void *job)
{
	struct core *core;

	gpu.by_use = true;
	for (core = gpu.pp; core < gpu.pp + ARRAY_SIZE(gpu.pp); core++) {
		if (!core->group || core->group == group) {
			begin(core, group, job);
			return;
		}
	}
}

static bool sees_cores(void);

static int on_start_pp(struct kprobe *kp, struct pt_regs *regs)
{
	unsigned long flags;

	flags = gpuprof_spin_lock(&gpu_lock);
	gpu.starting = gpuprof_arg_ptr(regs, 0);
	if (gpu.by_use || !sees_cores())
		begin_by_use(gpu.starting, gpuprof_arg_ptr(regs, 1));
	raw_spin_unlock_irqrestore(&gpu_lock, flags);
	return 0;
}

/* An index into pp_offsets, or -1 if the driver's core is not laid out as expected. */
static int number_of(const void *driver_core)
{
	struct pp_registers registers;
	int number;

	if (copy_from_kernel_nofault(&registers, driver_core, sizeof(registers)) ||
	    registers.size != PP_REGISTERS_SIZE)
		return -1;
	for (number = ARRAY_SIZE(pp_offsets) - 1; number >= 0; number--)
		if (pp_offsets[number] == registers.offset)
			break;
	return number;
}

/* @joins: the PP was added to the virtual group in the middle of that group's job. */
static void begin_on_core(const void *driver_core, const void *job, bool joins)
{
	int number = number_of(driver_core);
	unsigned long flags;
	const void *group;

	flags = gpuprof_spin_lock(&gpu_lock);
	group = joins ? gpu.virtual_group : gpu.starting;
	/* With no group, the job started before gpuprof looked. */
	if (group && !gpu.by_use) {
		if (number < 0)
			begin_by_use(group, job);
		else if (number == PP_BROADCAST)
			gpu.virtual_group = group;
		else
			begin(&gpu.pp[number], group, job);
	}
	raw_spin_unlock_irqrestore(&gpu_lock, flags);
}

/* Each PP of the virtual group is given its own stack, before the job is broadcast. */
static int on_share(struct kprobe *kp, struct pt_regs *regs)
{
	begin_on_core(gpuprof_arg_ptr(regs, 0), gpuprof_arg_ptr(regs, 1), false);
	return 0;
}

static int on_program(struct kprobe *kp, struct pt_regs *regs)
{
	begin_on_core(gpuprof_arg_ptr(regs, 0), gpuprof_arg_ptr(regs, 1),
		      (u32)gpuprof_arg(regs, 3));
	return 0;
}

static void end(struct core *cores, unsigned int count, struct pt_regs *regs)
{
	const void *group = gpuprof_arg_ptr(regs, 0);
	int error = (u32)gpuprof_arg(regs, 1) ? 0 : -EIO;
	struct gpuprof_device *dev;
	bool matched = false;
	unsigned long flags;
	struct core *core;

	flags = gpuprof_spin_lock(&gpu_lock);
	for (core = cores; core < cores + count; core++) {
		if (core->dev && core->group == group) {
			matched |= gpuprof_job_complete(core->dev, core->key, error);
			core->dev = NULL;
		}
	}
	raw_spin_unlock_irqrestore(&gpu_lock, flags);

	dev = matched ? NULL : gpuprof_mali_device_by_id(0);
	if (dev)
		gpuprof_job_unmatched(dev);
}

static int on_complete_gp(struct kprobe *kp, struct pt_regs *regs)
{
	end(&gpu.gp, 1, regs);
	return 0;
}

static int on_complete_pp(struct kprobe *kp, struct pt_regs *regs)
{
	end(gpu.pp, ARRAY_SIZE(gpu.pp), regs);
	return 0;
}

/* A job that is still in flight never ran: its session ended, or what it waited for failed. */
static int on_delete(struct kprobe *kp, struct pt_regs *regs)
{
	struct gpuprof_device *dev = gpuprof_mali_device_by_id(0);
	const void *job = gpuprof_arg_ptr(regs, 0);

	if (dev)
		gpuprof_job_drop(dev, key_of(job, 0), GPUPROF_DROP_CANCELLED);
	gpuprof_mali_context_forget(job);
	return 0;
}

static struct gpuprof_hook hooks[] = {
	[HOOK_TRACKER] = GPUPROF_KPROBE("mali_timeline_tracker_init", on_tracker),
	[HOOK_START_GP] = GPUPROF_KPROBE("mali_group_start_gp_job", on_start_gp),
	[HOOK_START_PP] = GPUPROF_KPROBE("mali_group_start_pp_job", on_start_pp),
	[HOOK_SHARE] = GPUPROF_KPROBE("mali_pp_write_addr_stack", on_share, .optional = true),
	[HOOK_PROGRAM] = GPUPROF_KPROBE("mali_pp_job_start", on_program, .optional = true),
	GPUPROF_KPROBE("mali_group_complete_gp", on_complete_gp),
	GPUPROF_KPROBE("mali_group_complete_pp", on_complete_pp),
	GPUPROF_KPROBE("mali_gp_job_delete", on_delete, .optional = true),
	GPUPROF_KPROBE("mali_pp_job_delete", on_delete, .optional = true),
};

static bool sees_cores(void)
{
	return READ_ONCE(hooks[HOOK_SHARE].attached) && READ_ONCE(hooks[HOOK_PROGRAM].attached);
}

static void attach(const struct gpuprof_hook_set *set)
{
	memset(&gpu, 0, offsetof(struct utgard, seqno));
	gpuprof_mali_watch();
}

static void describe(struct seq_file *m)
{
	if (READ_ONCE(gpu.by_use) || !sees_cores())
		seq_puts(
			m,
			"; this driver's cores could not be told apart, so PPs are numbered as they are first used and Mali-450's virtual group counts as one");
	gpuprof_mali_contexts_describe(m);
}

static const struct gpuprof_hook_set sets[] = { GPUPROF_HOOK_SET(hooks) };

struct gpuprof_backend gpuprof_utgard_backend = {
	.name = NAME,
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent =
		"Arm's driver for Mali-200, 400 and 450 is not loaded (lima is followed by drm_sched)",
	.attach = attach,
	.detach = gpuprof_mali_unwatch,
	.describe = describe,
};
