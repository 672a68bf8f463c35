// SPDX-License-Identifier: GPL-2.0
/*
 * A program can wait for a fence in a dozen ways: a driver's ioctl, a syncobj, a poll. All of them
 * end alike, with the fence's signal waking the thread, so it is the wake-up that is watched. A
 * fence, a display's event and a timer each leave a cue on their CPU just before they wake
 * anyone. The sleeper's own state and system call decide the rest.
 */

#include <linux/kernel_stat.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>
#include <linux/unistd.h>
#include <uapi/drm/drm.h>

#include <asm/syscall.h>

#include "threads.h"
#include "wake.h"

/* The number of ioctl for a 32-bit program, on x86 and Arm alike. */
#define NR_IOCTL_32 54

/**
 * struct cue - what a CPU last did that wakes threads; a context switch clears it
 * @reason: a fence, the display, a timer, or none
 * @in_task: it was done by a task, and not in an interrupt
 * @interrupts: the CPU's count of interrupts then, which tells one interrupt from the next
 */
struct cue {
	enum gpuprof_reason reason;
	bool in_task;
	unsigned int interrupts;
};

static DEFINE_PER_CPU(struct cue, cues);

enum call {
	CALL_NONE,
	CALL_DISPLAY,
	CALL_DRIVER,
	CALL_OTHER
};

static const char reason_names[GPUPROF_REASON_COUNT][GPUPROF_REASON_LEN] = {
	[GPUPROF_REASON_NONE] = "none",	      [GPUPROF_REASON_FENCE] = "fence",
	[GPUPROF_REASON_DISPLAY] = "display", [GPUPROF_REASON_DRIVER] = "driver",
	[GPUPROF_REASON_IO] = "io",	      [GPUPROF_REASON_TIMER] = "timer",
	[GPUPROF_REASON_THREAD] = "thread",   [GPUPROF_REASON_OTHER] = "other",
};

static unsigned int interrupt_count_here(void)
{
	return raw_cpu_read(kstat.irqs_sum);
}

static void leave_cue(enum gpuprof_reason reason)
{
	struct cue *cue = raw_cpu_ptr(&cues);

	cue->reason = reason;
	cue->in_task = in_task();
	cue->interrupts = interrupt_count_here();
}

/* A cue counts only in the task or the interrupt that left it. */
static enum gpuprof_reason current_cue(void)
{
	const struct cue *cue = raw_cpu_ptr(&cues);
	bool same = in_task() ? cue->in_task :
				!cue->in_task && cue->interrupts == interrupt_count_here();

	return same ? cue->reason : GPUPROF_REASON_NONE;
}

void gpuprof_wake_by_fence(void)
{
	/* A flip's out-fence is signalled as part of its event. */
	if (current_cue() != GPUPROF_REASON_DISPLAY)
		leave_cue(GPUPROF_REASON_FENCE);
}

void gpuprof_wake_by_timer(void)
{
	leave_cue(GPUPROF_REASON_TIMER);
}

void gpuprof_wake_by_nothing(void)
{
	raw_cpu_write(cues.reason, GPUPROF_REASON_NONE);
}

void gpuprof_threads_display_signals(void)
{
	if (READ_ONCE(gpuprof_threads_watching))
		leave_cue(GPUPROF_REASON_DISPLAY);
}

/* The system call that a sleeping task is in. A page fault is in none. */
static enum call call_of(struct task_struct *task)
{
	struct pt_regs *regs = task_pt_regs(task);
	int number = syscall_get_nr(task, regs);
	unsigned long args[6];

	if (number == -1)
		return CALL_NONE;
	if (number != __NR_ioctl && !(IS_ENABLED(CONFIG_COMPAT) && number == NR_IOCTL_32))
		return CALL_OTHER;
	syscall_get_arguments(task, regs, args);
	if (_IOC_TYPE(args[1]) != DRM_IOCTL_BASE)
		return CALL_OTHER;
	switch (_IOC_NR(args[1])) {
	case _IOC_NR(DRM_IOCTL_WAIT_VBLANK):
	case _IOC_NR(DRM_IOCTL_MODE_SETCRTC):
	case _IOC_NR(DRM_IOCTL_MODE_PAGE_FLIP):
	case _IOC_NR(DRM_IOCTL_MODE_DIRTYFB):
	case _IOC_NR(DRM_IOCTL_MODE_SETPLANE):
	case _IOC_NR(DRM_IOCTL_MODE_ATOMIC):
		return CALL_DISPLAY;
	default:
		return CALL_DRIVER;
	}
}

static enum gpuprof_reason reason_of(struct task_struct *task)
{
	bool by_program = in_task() && !(current->flags & PF_KTHREAD);
	enum gpuprof_reason cue = current_cue();
	enum call call = call_of(task);
	bool signalled = cue == GPUPROF_REASON_FENCE || cue == GPUPROF_REASON_DISPLAY;

	/* This comes first because i915 waits for its fences as if they were I/O. */
	if (call == CALL_DISPLAY || call == CALL_DRIVER) {
		if (signalled)
			return cue;
		if (by_program)
			return GPUPROF_REASON_THREAD;
		return call == CALL_DISPLAY ? GPUPROF_REASON_DISPLAY : GPUPROF_REASON_DRIVER;
	}
	/* A page fault on a GPU's buffer waits for that buffer's fences. */
	if (task->in_iowait && !(call == CALL_NONE && signalled))
		return GPUPROF_REASON_IO;
	/* A program that signalled a fence in passing may have gone on to unlock a mutex. */
	if (by_program)
		return GPUPROF_REASON_THREAD;
	if (signalled)
		return cue;
	if (task_state_to_char(task) == 'D')
		return call == CALL_NONE ? GPUPROF_REASON_IO : GPUPROF_REASON_OTHER;
	return cue == GPUPROF_REASON_TIMER ? cue : GPUPROF_REASON_OTHER;
}

void gpuprof_wake_explain(struct task_struct *task, struct gpuprof_cause *cause)
{
	cause->reason = reason_of(task);
	cause->waker = in_task() ? current->pid : 0;
}

void gpuprof_wake_describe(const struct gpuprof_cause *cause, struct gpuprof_wake *wake)
{
	memcpy(wake->reason, reason_names[cause->reason], GPUPROF_REASON_LEN);
	wake->waker = cause->waker;
}
