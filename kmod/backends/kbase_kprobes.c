// SPDX-License-Identifier: GPL-2.0
/* The job manager, followed by its functions. An atom is known by its address. */

#include <linux/sched.h>

#include "kbase.h"
#include "kbase_slots.h"

/* What a slot's status register says of the job that ended. */
#define CODE_DONE 1
#define CODE_SOFT_STOPPED 3
#define CODE_TERMINATED 4

static noinline struct gpuprof_kbase_gpu *find_gpu(const void *kbdev)
{
	unsigned int generation = READ_ONCE(gpuprof_mali_generation);
	struct gpuprof_kbase_gpu *gpu = gpuprof_kbase_gpu(gpuprof_mali_device(kbdev));

	if (gpu) {
		WRITE_ONCE(gpu->kbdev, kbdev);
		/* Whoever sees the generation sees the address that goes with it. */
		smp_store_release(&gpu->generation, generation);
	}
	return gpu;
}

/* For a function whose first argument is the kbase_device. */
static __always_inline struct gpuprof_kbase_gpu *gpu_of(struct pt_regs *regs)
{
	const void *kbdev = gpuprof_arg_ptr(regs, 0);
	struct gpuprof_kbase_gpu *gpu;

	gpuprof_kbase_for_each_gpu(gpu)
		/* Pairs with the release in find_gpu(). */
		if (smp_load_acquire(&gpu->generation) == READ_ONCE(gpuprof_mali_generation) &&
		    READ_ONCE(gpu->kbdev) == kbdev)
			return gpu;
	return find_gpu(kbdev);
}

/* The driver adds a context's atoms one at a time, which guards their numbering. */
static __always_inline void queue(struct gpuprof_device *dev, struct gpuprof_mali_context *context,
				  u64 atom, const struct gpuprof_owner *owner)
{
	struct gpuprof_job_desc desc = {
		.key = gpuprof_atom_key(atom),
		.ctx = context->id,
		.seqno = context->seqno + 1,
		.owner = owner,
	};

	if (gpuprof_job_queue_once(dev, &desc))
		context->seqno++;
}

static noinline void queue_slowly(const void *kctx, u64 atom)
{
	bool in_worker = current->flags & PF_KTHREAD;
	struct gpuprof_mali_context *context;
	unsigned long flags;
	int tgid;

	context = gpuprof_mali_context_get(kctx, &flags);
	tgid = context->owner.tgid;
	if (in_worker && tgid == GPUPROF_TGID_UNKNOWN)
		gpuprof_kbase_met_stranger();
	/* Another process may have inherited the file, or be resuming the system. */
	if (!in_worker && (tgid == GPUPROF_TGID_UNKNOWN || tgid == current->tgid))
		gpuprof_mali_context_claim(context);
	if (!context->dev)
		context->dev = gpuprof_mali_device_of(kctx);
	if (context->dev)
		queue(context->dev, context, atom, in_worker ? &context->owner : NULL);
	gpuprof_mali_context_put(flags);
}

/*
 * kbasep_js_add_job(kctx, atom), in the task that submits the atom. One that has
 * to wait for something is added by a worker, or added again by one.
 */
int gpuprof_kbase_on_add_job(struct kprobe *kp, struct pt_regs *regs)
{
	struct gpuprof_mali_context *context = gpuprof_mali_context_peek(gpuprof_arg_ptr(regs, 0));
	struct gpuprof_device *dev = context ? READ_ONCE(context->dev) : NULL;

	if (likely(dev && context->owner.pid == current->pid))
		queue(dev, context, gpuprof_arg(regs, 1), NULL);
	else
		queue_slowly(gpuprof_arg_ptr(regs, 0), gpuprof_arg(regs, 1));
	return 0;
}

/* An atom added before gpuprof looked still takes the slot's time. */
static noinline void adopt(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u64 atom)
{
	struct gpuprof_job_desc desc = {
		.key = gpuprof_atom_key(atom),
		.seqno = ++gpu->seqno,
		.owner = &gpuprof_owner_unknown,
		.flags = GPUPROF_RUN_WAIT_UNKNOWN,
	};

	gpuprof_job_start(slot->engine, &desc);
}

/* kbase_job_hw_submit(kbdev, atom, js). If it fails, it is called again. */
int gpuprof_kbase_on_hw_submit(struct kprobe *kp, struct pt_regs *regs)
{
	struct gpuprof_kbase_gpu *gpu = gpu_of(regs);
	struct gpuprof_slot *slot = gpuprof_kbase_slot(gpu, gpuprof_arg(regs, 2));
	u64 atom = gpuprof_arg(regs, 1);

	if (slot && !gpuprof_slot_submit(gpu, slot, atom))
		adopt(gpu, slot, atom);
	return 0;
}

/* The hook stays for a tick after it is spent, for a completion that counted on it. */
static __always_inline bool names_completions(void)
{
	const struct gpuprof_hook *hook = &gpuprof_kbase_job_hooks[GPUPROF_KBASE_DONE_HOOK];

	return !READ_ONCE(hook->spent) && READ_ONCE(hook->attached);
}

/* kbase_gpu_complete_hw(kbdev, js, code, ...) */
int gpuprof_kbase_on_complete(struct kprobe *kp, struct pt_regs *regs)
{
	struct gpuprof_kbase_gpu *gpu = gpu_of(regs);
	struct gpuprof_slot *slot = gpuprof_kbase_slot(gpu, gpuprof_arg(regs, 1));
	u32 code = gpuprof_arg(regs, 2);
	int error = 0;

	if (unlikely(!slot))
		return 0;
	if (unlikely(code != CODE_DONE)) {
		if (code == CODE_SOFT_STOPPED) {
			gpuprof_job_preempt(gpu->dev, gpuprof_slot_pop(slot));
			return 0;
		}
		error = code == CODE_TERMINATED ? -ECANCELED : -EIO;
	}
	if (unlikely(names_completions())) {
		gpu->ending = slot;
		gpu->ender = current;
		gpu->error = error;
		return 0;
	}
	gpuprof_slot_complete(gpu, slot, error);
	return 0;
}

/*
 * An atom other than our head has ended. If it is the second, the head's end was
 * missed. If we never saw it start, only now does our head begin.
 */
static void catch_up(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u64 atom)
{
	u64 head = slot->head;

	if (!gpuprof_job_complete(gpu->dev, gpuprof_atom_key(atom), gpu->error))
		gpuprof_job_unmatched(gpu->dev);
	if (atom == slot->next) {
		slot->head = 0;
		slot->next = 0;
	} else if (head) {
		gpuprof_slot_submit(gpu, slot, head);
	}
}

/*
 * kbase_jd_done(atom, ...), which the function above leads to. A slot that was busy
 * when gpuprof came holds atoms that it never saw. Were their ends taken for those
 * of later atoms, each would get its neighbour's time until the slot ran dry.
 */
int gpuprof_kbase_on_done(struct kprobe *kp, struct pt_regs *regs)
{
	u64 atom = gpuprof_arg(regs, 0);
	struct gpuprof_kbase_gpu *gpu;

	gpuprof_kbase_for_each_gpu(gpu) {
		struct gpuprof_slot *slot = READ_ONCE(gpu->ending);

		/* Only the holder of a GPU's lock can find itself there. */
		if (!slot || READ_ONCE(gpu->ender) != current)
			continue;
		gpu->ending = NULL;
		gpu->ender = NULL;
		if (slot->head == atom)
			gpuprof_slot_complete(gpu, slot, gpu->error);
		else
			catch_up(gpu, slot, atom);
	}
	return 0;
}

/* kbase_js_unpull(kctx, atom). An atom that ran has left its slot by now. */
int gpuprof_kbase_on_unpull(struct kprobe *kp, struct pt_regs *regs)
{
	u64 atom = gpuprof_arg(regs, 1);
	struct gpuprof_kbase_gpu *gpu;
	unsigned int js;

	/* Other GPUs are not locked, but none of them holds this atom. */
	gpuprof_kbase_for_each_gpu(gpu) {
		if (READ_ONCE(gpu->returning) == atom)
			gpu->returning = 0;
		for (js = 0; js < GPUPROF_MALI_SLOTS; js++)
			gpuprof_slot_evict(gpu, &gpu->slots[js], atom);
	}
	return 0;
}

/*
 * kbase_jm_return_atom_to_js(kbdev, atom) either unpulls the atom, or ends it with
 * no further run, as when one that it depends on has failed.
 */
int gpuprof_kbase_on_return(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct gpuprof_kbase_gpu *gpu = gpu_of(regs);

	if (!gpu)
		return 1;
	gpu->returning = gpuprof_arg(regs, 1);
	memcpy(call->data, &gpu, sizeof(gpu));
	return 0;
}

int gpuprof_kbase_on_returned(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct gpuprof_kbase_gpu *gpu;
	unsigned int js;

	memcpy(&gpu, call->data, sizeof(gpu));
	if (!gpu->returning)
		return 0;
	for (js = 0; js < GPUPROF_MALI_SLOTS; js++)
		gpuprof_slot_evict(gpu, &gpu->slots[js], gpu->returning);
	gpuprof_job_complete(gpu->dev, gpuprof_atom_key(gpu->returning), -ECANCELED);
	gpu->returning = 0;
	return 0;
}

/* kbase_backend_reset(kbdev, ...) cancels whatever the slots hold. */
int gpuprof_kbase_on_reset(struct kprobe *kp, struct pt_regs *regs)
{
	struct gpuprof_kbase_gpu *gpu = gpu_of(regs);
	struct gpuprof_slot *slot;

	if (!gpu)
		return 0;
	for (slot = gpu->slots; slot < gpu->slots + GPUPROF_MALI_SLOTS; slot++) {
		struct gpuprof_key next = gpuprof_atom_key(slot->next);

		if (slot->next) {
			gpuprof_slot_evict(gpu, slot, slot->next);
			gpuprof_job_complete(gpu->dev, next, -ECANCELED);
		}
		if (slot->head)
			gpuprof_slot_complete(gpu, slot, -ECANCELED);
	}
	return 0;
}

/* kbase_jd_exit(kctx). The atoms of a closed context that had yet to run never will. */
int gpuprof_kbase_on_exit(struct kprobe *kp, struct pt_regs *regs)
{
	const void *kctx = gpuprof_arg_ptr(regs, 0);
	struct gpuprof_mali_context *context, last = {};
	unsigned long flags;

	context = gpuprof_mali_context_find(kctx, &flags);
	if (context)
		last = *context;
	gpuprof_mali_context_put(flags);
	gpuprof_mali_context_forget(kctx);
	if (last.dev)
		gpuprof_jobs_cancel(last.dev, last.id);
	return 0;
}
