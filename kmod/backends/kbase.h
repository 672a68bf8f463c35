/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the kbase backend. kbase.c lists the hooks that lead to them. */
#ifndef GPUPROF_KBASE_H
#define GPUPROF_KBASE_H

#include "hook/hook.h"
#include "mali.h"

/* The places of some hooks in a set of the job manager's kprobes. */
enum {
	GPUPROF_KBASE_INIT_HOOK,
	GPUPROF_KBASE_SUBMIT_HOOK,
	GPUPROF_KBASE_DONE_HOOK = 5
};

/* kbase_kprobes.c: the job manager's functions. These two choose which of @set are needed. */
void gpuprof_kbase_kprobes_attach(const struct gpuprof_hook_set *set);
void gpuprof_kbase_kprobes_tick(void);
/* For any function that a process calls on its context, given first; on CSF too. */
int gpuprof_kbase_on_use(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_add_job(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_hw_submit(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_complete(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_done(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_unpull(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_return(struct kretprobe_instance *call, struct pt_regs *regs);
int gpuprof_kbase_on_returned(struct kretprobe_instance *call, struct pt_regs *regs);
int gpuprof_kbase_on_reset(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_exit(struct kprobe *kp, struct pt_regs *regs);

/* kbase_event.c: the job manager's tracepoint. */
void gpuprof_kbase_on_slot(void *unused, u32 gpu_id, u32 event, u32 tgid, u32 pid, u8 atom);
void gpuprof_kbase_on_old_slot(void *unused, u32 event, u32 tgid, u32 pid, u8 atom);
void gpuprof_kbase_event_tick(void);

/* kbase_csf.c */
int gpuprof_kbase_on_active(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_inactive(struct kprobe *kp, struct pt_regs *regs);
int gpuprof_kbase_on_term(struct kprobe *kp, struct pt_regs *regs);
void gpuprof_kbase_on_period(void *unused, u32 gpu_id, u32 uid, u64 start_ns, u64 end_ns,
			     u64 active_ns);
/* Reports the older part of each activity that goes on, and returns whether there is any. */
bool gpuprof_kbase_flush_activity(void);

#endif
