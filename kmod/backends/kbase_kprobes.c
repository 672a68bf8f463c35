// SPDX-License-Identifier: GPL-2.0
/* The job manager, followed by its functions. An atom is known by its address. */

#include <linux/gcd.h>
#include <linux/sched.h>

#include "hook/probe.h"
#include "kbase.h"
#include "kbase_slots.h"

/* What a slot's status register says of the job that ended. */
#define CODE_DONE 1
#define CODE_SOFT_STOPPED 3
#define CODE_TERMINATED 4

/* A context holds its atoms in one array, of this many. */
#define CONTEXT_ATOMS 256
/* kbase stops an atom that has run for longer than this. */
#define LONGEST_ATOM_TICKS 10

/* The set that is attached. It changes only while no handler runs. */
static const struct gpuprof_hook_set *job_set;
/* For how many more ticks there may be atoms and contexts from before gpuprof looked. */
static unsigned int unseen_ticks;
/* Since the last tick, a worker has added an atom to a context whose process is not known. */
static atomic_t met_unknown_owner;

/*
 * Three kprobes a job suffice for contexts that were seen to open and atoms that
 * were seen to start. Two more are attached only while there may be others.
 */
static void expect_unseen(unsigned int ticks)
{
	const struct gpuprof_hook *init = &job_set->hooks[GPUPROF_KBASE_INIT_HOOK];

	unseen_ticks = ticks;
	job_set->hooks[GPUPROF_KBASE_SUBMIT_HOOK].spent = !ticks && init->site && !init->error;
	WRITE_ONCE(job_set->hooks[GPUPROF_KBASE_DONE_HOOK].spent, !ticks);
}

void gpuprof_kbase_kprobes_attach(const struct gpuprof_hook_set *set)
{
	job_set = set;
	/* A driver that has no GPU yet has no contexts. */
	expect_unseen(gpuprof_mali_device_count() ? LONGEST_ATOM_TICKS : 0);
}

/* After a hit that the kernel skipped, the copy of the slots may be wrong. */
static bool missed_more(void)
{
	static unsigned long before;
	unsigned long missed = 0;
	unsigned int i;

	for (i = 0; i < job_set->count; i++)
		missed += gpuprof_probe_missed(&job_set->hooks[i]);
	swap(missed, before);
	return before > missed;
}

void gpuprof_kbase_kprobes_tick(void)
{
	if (missed_more() || atomic_xchg(&met_unknown_owner, 0))
		expect_unseen(LONGEST_ATOM_TICKS);
	else
		expect_unseen(unseen_ticks ? unseen_ticks - 1 : 0);
}

int gpuprof_kbase_on_use(struct kprobe *kp, struct pt_regs *regs)
{
	unsigned long flags;

	gpuprof_mali_context_claim(gpuprof_mali_context_get(gpuprof_arg_ptr(regs, 0), &flags));
	gpuprof_mali_context_put(flags);
	return 0;
}

static struct gpuprof_kbase_gpu *find_gpu(const void *kbdev)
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
static struct gpuprof_kbase_gpu *gpu_of(struct pt_regs *regs)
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

/* An atom's size differs by release, so it is learnt from the addresses that are seen. */
static void widen_range(struct gpuprof_atom_range *range, unsigned long atom)
{
	unsigned long lowest = range->lowest ?: atom;
	unsigned long distance = atom > lowest ? atom - lowest : lowest - atom;

	if (!range->stride || distance % range->stride)
		range->stride = gcd(range->stride, distance);
	range->lowest = min(lowest, atom);
	range->highest = max(range->highest, atom);
}

/* The driver adds a context's atoms one at a time, which guards their numbering and range. */
static void queue(struct gpuprof_device *dev, struct gpuprof_mali_context *context, u64 atom,
		  const struct gpuprof_owner *owner)
{
	struct gpuprof_job_desc desc = {
		.key = gpuprof_atom_key(atom),
		.ctx = context->id,
		.seqno = context->seqno + 1,
		.owner = owner,
	};

	widen_range(&context->atoms, atom);
	if (gpuprof_job_queue_once(dev, &desc))
		context->seqno++;
}

/* For a context's first atom, and for one that another thread adds than the last did. */
static void queue_locked(const void *kctx, u64 atom)
{
	bool in_worker = current->flags & PF_KTHREAD;
	struct gpuprof_mali_context *context;
	unsigned long flags;
	int tgid;

	context = gpuprof_mali_context_get(kctx, &flags);
	tgid = context->owner.tgid;
	if (in_worker && tgid == GPUPROF_TGID_UNKNOWN)
		atomic_set(&met_unknown_owner, 1);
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
		queue_locked(gpuprof_arg_ptr(regs, 0), gpuprof_arg(regs, 1));
	return 0;
}

/* An atom added before gpuprof looked still takes the slot's time. */
static void adopt(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u64 atom)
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

/*
 * Whether kbase_jd_done() will say which atom ended. Its hook stays attached for a tick
 * after this turns false, for a completion that was already counting on it.
 */
static bool names_completions(void)
{
	const struct gpuprof_hook *hook = &job_set->hooks[GPUPROF_KBASE_DONE_HOOK];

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

/*
 * kbase_backend_reset(kbdev, ...) cancels the atoms that would not stop. The driver took
 * back each slot's second atom when it asked for that stop, and will hand it over again.
 */
int gpuprof_kbase_on_reset(struct kprobe *kp, struct pt_regs *regs)
{
	struct gpuprof_kbase_gpu *gpu = gpu_of(regs);
	struct gpuprof_slot *slot;

	if (!gpu)
		return 0;
	for (slot = gpu->slots; slot < gpu->slots + GPUPROF_MALI_SLOTS; slot++) {
		if (slot->next)
			gpuprof_slot_evict(gpu, slot, slot->next);
		if (slot->head)
			gpuprof_slot_complete(gpu, slot, -ECANCELED);
	}
	return 0;
}

/*
 * kbase_jd_exit(kctx). The atoms of a closed context that had yet to run never will.
 * Any user of the GPU can get here, with preemption off, so only the places in this
 * context's own array are looked up. Atoms that lie in no such array are left to time out.
 */
int gpuprof_kbase_on_exit(struct kprobe *kp, struct pt_regs *regs)
{
	const void *kctx = gpuprof_arg_ptr(regs, 0);
	struct gpuprof_mali_context *context, last = {};
	unsigned long flags, steps, i;

	context = gpuprof_mali_context_find(kctx, &flags);
	if (context)
		last = *context;
	gpuprof_mali_context_put(flags);
	gpuprof_mali_context_forget(kctx);

	steps = last.atoms.stride ? (last.atoms.highest - last.atoms.lowest) / last.atoms.stride :
				    0;
	if (!last.dev || steps >= CONTEXT_ATOMS)
		return 0;
	for (i = 0; i <= steps; i++)
		gpuprof_job_drop(last.dev,
				 gpuprof_atom_key(last.atoms.lowest + i * last.atoms.stride),
				 GPUPROF_DROP_CANCELLED);
	return 0;
}
