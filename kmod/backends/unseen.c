// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Unseen work
 *
 * A GPU whose jobs pass no hook would read as idle under any load. This backend
 * times nothing. It finds such GPUs, so that debugfs and recordings can say that
 * their work is unknown.
 *
 * A GPU is unseen altogether if no attached backend follows its driver. Two drivers
 * that are followed also have ways past their scheduler. Those count only while a
 * process uses them, and then for every GPU of the driver: which one is used lies
 * in private structs, and no pointer is followed here.
 *
 * A recording may be short or keep only its end, so the event is repeated ten
 * times a second while it is on and there is a GPU to report.
 */

#include <linux/platform_device.h>
#include <linux/workqueue.h>

#include "compat/library.h"
#include "compat/sysfs.h"
#include "core/tick.h"
#include "core/unseen.h"
#include "hook/gpus.h"
#include "table.h"

#define CREATE_TRACE_POINTS
#include "gpuprof_unseen.h"

#define REPEAT_JIFFIES (HZ / 10)

/* Under /sys/devices: a folder for each process that has opened /dev/kfd. */
#define ROCM_PROCESSES "virtual/kfd/kfd/proc"

/* The driver that has each way past the scheduler. */
static const char *const bypassed_driver[GPUPROF_UNSEEN_COUNT] = {
	[GPUPROF_UNSEEN_ROCM] = "amdgpu",
	[GPUPROF_UNSEEN_USER_QUEUES] = "amdgpu",
	[GPUPROF_UNSEEN_PUSH_BUFFERS] = "nouveau",
};

/* Bit N: the way of reason N was used since the last survey. */
static unsigned long used;

/*
 * What the last tick found of the other backends. A survey outside the hook layer may meet
 * one that is between two sets of hooks, or that has attached since; neither is detached.
 */
static unsigned long followed_paths;
static bool sched_foreign;

/* Guards repeating, so that the work is never queued once it has been cancelled. */
static DEFINE_SPINLOCK(repeat_lock);
static bool repeating;

/* A bit for each path whose backend is attached now. */
static unsigned long attached_paths(void)
{
	unsigned long paths = 0;

	if (READ_ONCE(gpuprof_drm_sched_backend.active))
		paths |= BIT(GPUPROF_PATH_DRM_SCHED);
	if (READ_ONCE(gpuprof_i915_backend.active))
		paths |= BIT(GPUPROF_PATH_I915);
	if (READ_ONCE(gpuprof_kbase_backend.active) || READ_ONCE(gpuprof_utgard_backend.active))
		paths |= BIT(GPUPROF_PATH_ARM);
	return paths;
}

static bool is_followed(const struct gpuprof_gpu *gpu)
{
	if (!((READ_ONCE(followed_paths) | attached_paths()) & BIT(gpu->path)))
		return false;
	/* A vendor's scheduler comes with the vendor's build of the driver. */
	return gpu->path != GPUPROF_PATH_DRM_SCHED || gpu->in_tree || !READ_ONCE(sched_foreign);
}

static unsigned long reasons_of(const struct gpuprof_gpu *gpu, unsigned long bypasses)
{
	unsigned long reasons = 0;
	unsigned int reason;

	if (gpu->path == GPUPROF_PATH_OWN)
		return BIT(GPUPROF_UNSEEN_DRIVER);
	if (!is_followed(gpu))
		reasons = BIT(GPUPROF_UNSEEN_DETACHED);
	for (reason = 0; reason < GPUPROF_UNSEEN_COUNT; reason++)
		if (bypassed_driver[reason] && !strcmp(gpu->driver, bypassed_driver[reason]))
			reasons |= bypasses & BIT(reason);
	return reasons;
}

/* Reports each GPU with unseen work. Returns whether any has some, or could have. */
static bool survey(void)
{
	unsigned long bypasses = xchg(&used, 0), reasons;
	unsigned int cursor = 0, reason;
	struct gpuprof_gpu gpu;
	bool any = false;

	while (gpuprof_gpu_next(&cursor, &gpu)) {
		if (!strcmp(gpu.driver, bypassed_driver[GPUPROF_UNSEEN_ROCM]) &&
		    gpuprof_sysfs_folders(&platform_bus.kobj.kset->kobj, ROCM_PROCESSES))
			bypasses |= BIT(GPUPROF_UNSEEN_ROCM);
		reasons = reasons_of(&gpu, bypasses);
		for (reason = 0; reason < GPUPROF_UNSEEN_COUNT; reason++)
			if (reasons & BIT(reason))
				trace_gpuprof_unseen(gpu.name, gpu.driver,
						     gpuprof_unseen_add(gpu.name, gpu.driver,
									reason));
		any |= reasons_of(&gpu, ~0UL) != 0;
	}
	return any;
}

static void repeat(struct work_struct *work);
static DECLARE_DELAYED_WORK(repeat_work, repeat);

static void repeat_soon(void)
{
	spin_lock(&repeat_lock);
	if (repeating)
		queue_delayed_work(system_freezable_wq, &repeat_work, REPEAT_JIFFIES);
	spin_unlock(&repeat_lock);
}

static void repeat(struct work_struct *work)
{
	if (survey() && trace_gpuprof_unseen_enabled())
		repeat_soon();
}

int gpuprof_unseen_event_on(void)
{
	gpuprof_tick_wake();
	repeat_soon();
	return 0;
}

void gpuprof_unseen_event_off(void)
{
}

static int note_use(enum gpuprof_unseen_reason reason)
{
	set_bit(reason, &used);
	gpuprof_tick_wake();
	return 0;
}

static int on_rocm(struct kprobe *probe, struct pt_regs *regs)
{
	return note_use(GPUPROF_UNSEEN_ROCM);
}

static int on_user_queue(struct kprobe *probe, struct pt_regs *regs)
{
	return note_use(GPUPROF_UNSEEN_USER_QUEUES);
}

static int on_push_buffer(struct kprobe *probe, struct pt_regs *regs)
{
	return note_use(GPUPROF_UNSEEN_PUSH_BUFFERS);
}

enum {
	ROCM_HOOK,
	USER_QUEUE_HOOK,
	PUSH_BUFFER_HOOK,
};

static struct gpuprof_hook hooks[] = {
	[ROCM_HOOK] = GPUPROF_KPROBE("kfd_create_process", on_rocm, .optional = true,
				     .irqs_off = true),
	[USER_QUEUE_HOOK] = GPUPROF_KPROBE("amdgpu_userq_signal_ioctl", on_user_queue,
					   .optional = true, .irqs_off = true),
	[PUSH_BUFFER_HOOK] = GPUPROF_KPROBE("nouveau_gem_ioctl_pushbuf", on_push_buffer,
					    .optional = true, .irqs_off = true),
};

static void tick(void)
{
	WRITE_ONCE(followed_paths, attached_paths());
	WRITE_ONCE(sched_foreign, !!*gpuprof_drm_sched_backend.foreign);
	/* With no kprobe to tell, push buffers must be presumed: OpenGL uses them. */
	if (!hooks[PUSH_BUFFER_HOOK].site || hooks[PUSH_BUFFER_HOOK].error)
		set_bit(GPUPROF_UNSEEN_PUSH_BUFFERS, &used);
	repeat(NULL);
}

static void attach(const struct gpuprof_hook_set *set)
{
	spin_lock(&repeat_lock);
	repeating = true;
	spin_unlock(&repeat_lock);
	tick();
}

static void detach(void)
{
	spin_lock(&repeat_lock);
	repeating = false;
	spin_unlock(&repeat_lock);
	cancel_delayed_work_sync(&repeat_work);
}

static void describe(struct seq_file *m)
{
	tick();
	if (!gpuprof_unseen_explain(m, "; ", ""))
		seq_puts(m, "; no GPU is known to have work that cannot be seen");
}

static const struct gpuprof_hook_set sets[] = { GPUPROF_HOOK_SET(hooks) };

struct gpuprof_backend gpuprof_unseen_backend = {
	.name = "unseen",
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.attach = attach,
	.detach = detach,
	.tick = tick,
	.may_doze = true,
	.describe = describe,
};
