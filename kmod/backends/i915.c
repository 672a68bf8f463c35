// SPDX-License-Identifier: GPL-2.0

#include <linux/atomic.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#include "compat/fence_signaling.h"
#include "compat/kprobe_caller.h"
#include "hook/hook.h"
#include "i915.h"
#include "i915_engines.h"
#include "table.h"

/**
 * DOC: i915
 *
 * A job is a request, known by its fence's context and seqno. It is queued at
 * i915_request_add, handed over at __i915_request_submit(), which ring, execlists
 * and GuC submission all call, and finished when its fence signals. Retirement
 * comes far later and says nothing.
 *
 * The driver signals a fence promptly only if someone has asked, so the backend
 * asks. Fences that signal in one interrupt do so newest first, so a completion
 * implies the earlier ones of its context. Requests that park an engine or check
 * its heartbeat have no add event, and never become jobs.
 *
 * No pointer in a request is followed until one of its GPU's has been checked
 * against i915_layout.h.
 */

static bool i915_prompt = true;
module_param(i915_prompt, bool, 0644);
MODULE_PARM_DESC(i915_prompt,
		 "Have i915 signal each job as it ends, at the cost of an interrupt (default: Y)");

/* No fence has these. NULL would match those whose ops are cleared on signalling. */
static const struct dma_fence_ops no_ops;

/* Set once the layout has passed; a fence with other ops is another driver's. */
static const struct dma_fence_ops *request_ops = &no_ops;
static enum gpuprof_i915_layout layout;

/*
 * For recent contexts, the context's low half above a seqno. The requests before
 * that one are accounted for, so their signals are not unmatched.
 */
static atomic64_t settled[512];

static __always_inline struct gpuprof_i915_request *mirror(void *request)
{
	return request;
}

static __always_inline struct gpuprof_key key_of(const struct dma_fence *fence)
{
	return (struct gpuprof_key){ fence->context, fence->seqno };
}

static __always_inline bool is_request(const struct dma_fence *fence)
{
	/* Pairs with the release in meet_gpu(). */
	return gpuprof_fence_ops(fence) == smp_load_acquire(&request_ops);
}

/* Checks the layout on each GPU's first request. */
static struct gpuprof_i915_gpu *meet_gpu(struct gpuprof_i915_request *rq)
{
	const struct dma_fence_ops *ops = gpuprof_fence_ops(&rq->fence);
	enum gpuprof_i915_layout found = gpuprof_i915_layout_of(rq);
	struct gpuprof_i915_gpu *gpu;

	if (!ops || READ_ONCE(gpuprof_i915_backend.refused))
		return NULL;
	if (!found || (READ_ONCE(layout) && READ_ONCE(layout) != found)) {
		WRITE_ONCE(request_ops, &no_ops);
		gpuprof_backend_refuse(
			&gpuprof_i915_backend,
			"its requests have a layout that this gpuprof does not know; use a newer gpuprof");
		return NULL;
	}
	WRITE_ONCE(layout, found);
	/* Publishes the layout to is_request(). */
	smp_store_release(&request_ops, ops);

	rcu_read_lock();
	gpu = gpuprof_i915_gpu_get(gpuprof_i915_device_of(rq, found),
				   ops->get_driver_name(&rq->fence));
	rcu_read_unlock();
	return gpu;
}

static noinline __cold struct gpuprof_i915_gpu *seek_gpu(struct gpuprof_i915_request *rq)
{
	struct gpuprof_i915_gpu *gpu = NULL;

	if (is_request(&rq->fence))
		gpu = gpuprof_i915_gpu_find(gpuprof_i915_device_of(rq, layout));
	return gpu ?: meet_gpu(rq);
}

/* In any other layout, that word is the address of no GPU. */
static __always_inline struct gpuprof_i915_gpu *gpu_of(struct gpuprof_i915_request *rq)
{
	return gpuprof_i915_gpu_find(rq->i915) ?: seek_gpu(rq);
}

/*
 * The timeline of a context that no process owns is named after the driver. Once
 * a request may have signalled, its name needs RCU.
 */
static __always_inline bool is_drivers_own(struct dma_fence *fence)
{
	const char *name = gpuprof_fence_ops(fence)->get_timeline_name(fence);

	return unlikely(name[0] == '[') && !strcmp(name, "[i915]");
}

/* A request that fails thus is skipped. The others mark one that is run all the same. */
static __always_inline int fatal_error(const struct dma_fence *fence)
{
	int error = READ_ONCE(fence->error);

	return likely(!error) || error == -EAGAIN || error == -ETIMEDOUT ? 0 : error;
}

static __always_inline atomic64_t *settled_slot(u64 context)
{
	return &settled[context & (ARRAY_SIZE(settled) - 1)];
}

static __always_inline bool is_before(u64 context, u32 seqno, u64 mark)
{
	return upper_32_bits(mark) == lower_32_bits(context) &&
	       (s32)(lower_32_bits(mark) - seqno) > 0;
}

static __always_inline void settle_before(u64 context, u32 seqno)
{
	atomic64_t *slot = settled_slot(context);
	s64 mark = atomic64_read(slot);

	while (!is_before(context, seqno, mark))
		if (atomic64_try_cmpxchg(slot, &mark, context << 32 | seqno))
			break;
}

/* The fence's lock sleeps on PREEMPT_RT, which a probe may not. */
static __always_inline bool prompt(void)
{
	return !IS_ENABLED(CONFIG_PREEMPT_RT) && READ_ONCE(i915_prompt);
}

static __always_inline void queue_job(struct gpuprof_i915_gpu *gpu, struct gpuprof_i915_request *rq,
				      const struct gpuprof_owner *owner, bool prompted)
{
	const struct gpuprof_i915_engine *hw = gpuprof_i915_engine_of(rq, layout);
	struct gpuprof_engine *engine = gpuprof_i915_engine_find(gpu, hw);
	struct gpuprof_job_desc job = {
		.key = key_of(&rq->fence),
		.ctx = rq->fence.context,
		.seqno = rq->fence.seqno,
		.owner = owner,
		.flags = prompted ? 0 : GPUPROF_RUN_ESTIMATE,
	};

	if (likely(engine) || gpuprof_i915_engine_is_numbered(hw))
		gpuprof_job_queue(gpu->dev, engine, &job);
}

void gpuprof_i915_add(void *unused, struct i915_request *request)
{
	struct gpuprof_i915_request *rq = mirror(request);
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);
	bool prompted = prompt();

	if (!gpu || !gpuprof_enabled())
		return;
	queue_job(gpu, rq, is_drivers_own(&rq->fence) ? &gpuprof_owner_driver : NULL, prompted);
	/* Only here: the later hooks run under locks that this takes. */
	if (prompted)
		dma_fence_enable_signaling(&rq->fence);
}

void gpuprof_i915_queue(struct i915_request *request)
{
	struct gpuprof_i915_request *rq = mirror(request);
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);

	if (gpu && !is_drivers_own(&rq->fence))
		queue_job(gpu, rq, NULL, false);
}

/* The signal of a request that the driver made for itself, and never added, is no loss. */
static noinline void pass_over(struct dma_fence *fence)
{
	rcu_read_lock();
	if (is_drivers_own(fence))
		settle_before(fence->context, fence->seqno + 1);
	rcu_read_unlock();
}

static __always_inline void submit_request(struct gpuprof_i915_request *rq, unsigned long caller)
{
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);
	const struct gpuprof_i915_engine *hw;
	struct gpuprof_engine *engine;

	if (!gpu)
		return;
	if (!fatal_error(&rq->fence)) {
		/* Read it again: execlists has only now chosen among a virtual engine's. */
		hw = gpuprof_i915_engine_of(rq, layout);
		engine = gpuprof_i915_engine_find(gpu, hw) ?:
							     gpuprof_i915_engine_get(gpu, hw, caller);
		if (gpuprof_job_submit(gpu->dev, engine, key_of(&rq->fence)))
			return;
	}
	pass_over(&rq->fence);
}

void gpuprof_i915_submit(struct i915_request *request, unsigned long caller)
{
	submit_request(mirror(request), caller);
}

void gpuprof_i915_unsubmit(struct i915_request *request)
{
	struct gpuprof_i915_request *rq = mirror(request);
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);

	if (!gpu)
		return;
	/* A reset marks the running request, guilty or not, before it unwinds. */
	if (READ_ONCE(rq->fence.error))
		gpuprof_job_withdraw(gpu->dev, key_of(&rq->fence));
	else
		gpuprof_job_preempt(gpu->dev, key_of(&rq->fence));
}

static noinline void complete_request(struct gpuprof_i915_request *rq)
{
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);
	struct dma_fence *fence = &rq->fence;
	int error = fatal_error(fence);

	if (!gpu)
		return;
	/* Off the engine, a failed job implies no others, which would lose their errors. */
	if (error)
		gpuprof_job_withdraw(gpu->dev, key_of(fence));
	/* First, for another CPU may signal an implied request at any moment. */
	settle_before(fence->context, fence->seqno);
	if (!gpuprof_job_complete(gpu->dev, key_of(fence), error) &&
	    !is_before(fence->context, fence->seqno, atomic64_read(settled_slot(fence->context))))
		gpuprof_job_unmatched(gpu->dev);
}

void gpuprof_i915_signaled(void *unused, struct dma_fence *fence)
{
	if (is_request(fence))
		complete_request(mirror(fence));
}

static int on_queue(struct kprobe *probe, struct pt_regs *regs)
{
	gpuprof_i915_queue(gpuprof_arg_ptr(regs, 0));
	return 0;
}

static int on_submit(struct kprobe *probe, struct pt_regs *regs)
{
	submit_request(gpuprof_arg_ptr(regs, 0), gpuprof_caller(regs));
	return 0;
}

static int on_unsubmit(struct kprobe *probe, struct pt_regs *regs)
{
	gpuprof_i915_unsubmit(gpuprof_arg_ptr(regs, 0));
	return 0;
}

static struct gpuprof_hook traced_hooks[] = {
	GPUPROF_TRACEPOINT("i915_request_add", gpuprof_i915_add),
	GPUPROF_KPROBE("__i915_request_submit", on_submit),
	GPUPROF_KPROBE("__i915_request_unsubmit", on_unsubmit),
	GPUPROF_TRACEPOINT("dma_fence_signaled", gpuprof_i915_signaled),
};

/* The real-time patches compile i915's tracepoints out. */
static struct gpuprof_hook untraced_hooks[] = {
	GPUPROF_KPROBE("__i915_request_queue", on_queue),
	GPUPROF_KPROBE("__i915_request_submit", on_submit),
	GPUPROF_KPROBE("__i915_request_unsubmit", on_unsubmit),
	GPUPROF_TRACEPOINT("dma_fence_signaled", gpuprof_i915_signaled),
};

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(traced_hooks),
	GPUPROF_HOOK_SET(
		untraced_hooks,
		.note = "this i915 has no tracepoints, so the driver's own jobs are left out"),
};

static void i915_detach(void)
{
	unsigned int i;

	request_ops = &no_ops;
	layout = GPUPROF_I915_LAYOUT_UNKNOWN;
	for (i = 0; i < ARRAY_SIZE(settled); i++)
		atomic64_set(&settled[i], 0);
	gpuprof_i915_engines_forget();
}

static const char *why_not_prompt(void)
{
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return "on a real-time kernel";
	if (untraced_hooks[0].attached)
		return "without tracepoints";
	return prompt() ? NULL : "with i915_prompt=0";
}

static void i915_describe(struct seq_file *m)
{
	const char *why = why_not_prompt();

	if (why)
		seq_printf(
			m,
			"; no prompt completion %s: a job that nobody waits on can read a second or more too long, so all times are estimates",
			why);
	seq_puts(m, READ_ONCE(layout) ? "; layout checked" : "; no request seen yet");
	gpuprof_i915_engines_describe(m);
}

struct gpuprof_backend gpuprof_i915_backend = {
	.name = "i915",
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent = "the i915 driver is not loaded; gpuprof attaches when it is",
	.detach = i915_detach,
	.device_gone = gpuprof_i915_gpu_gone,
	.describe = i915_describe,
};
