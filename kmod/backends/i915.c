// SPDX-License-Identifier: GPL-2.0

#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#include "clocks.h"
#include "compat/fence_signaling.h"
#include "compat/kprobe_caller.h"
#include "hook/hook.h"
#include "hook/probe.h"
#include "i915.h"
#include "i915_engines.h"
#include "intel_meter.h"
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
 * Execlists takes requests back, with __i915_request_unsubmit(), before it asks the
 * hardware to switch, and often only to hand the same ones over again. The switch
 * itself comes up to 640 ms later, and shows as a call of lrc_update_runtime().
 *
 * Execlists may also hand a request over while one that it depends on still runs on
 * another engine, behind a semaphore. Building that semaphore is the only use of
 * intel_timeline_read_hwsp(), which names both requests. A balanced request can also
 * stall while another engine is being switched: see core/gate.c.
 *
 * GuC shows none of this. Its engines' time is shared out by the contexts' meters:
 * see intel_meter.h.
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
static atomic64_t accounted[512];

/* The places in each hook set. */
enum {
	ADD_HOOK,
	AWAIT_START_HOOK,
	SEMAPHORE_HOOK,
	SUBMIT_HOOK,
	UNSUBMIT_HOOK,
	SWITCH_HOOK,
	RESET_HOOK,
	SIGNAL_HOOK,
};

static const struct gpuprof_hook *hooks;

/* For some requests that are being built, a fence that they await only the start of. */
static struct start_wait {
	const void *request;
	struct gpuprof_key fence;
} start_waits[16];

static struct gpuprof_i915_request *mirror(const void *request)
{
	return (struct gpuprof_i915_request *)request;
}

static bool is_hooked(unsigned int place)
{
	return hooks && READ_ONCE(hooks[place].attached);
}

static struct gpuprof_key key_of(const struct dma_fence *fence)
{
	return (struct gpuprof_key){ fence->context, fence->seqno };
}

static bool is_request(const struct dma_fence *fence)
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
static struct gpuprof_i915_gpu *gpu_of(struct gpuprof_i915_request *rq)
{
	return gpuprof_i915_gpu_find(rq->i915) ?: seek_gpu(rq);
}

/*
 * The timeline of a context that no process owns is named after the driver. Once
 * a request may have signalled, its name needs RCU.
 */
static bool is_drivers_own(struct dma_fence *fence)
{
	const char *name = gpuprof_fence_ops(fence)->get_timeline_name(fence);

	return unlikely(name[0] == '[') && !strcmp(name, "[i915]");
}

/* A request that fails thus is skipped. The others mark one that is run all the same. */
static int fatal_error(const struct dma_fence *fence)
{
	int error = READ_ONCE(fence->error);

	return likely(!error) || error == -EAGAIN || error == -ETIMEDOUT ? 0 : error;
}

static atomic64_t *mark_of(u64 context)
{
	return &accounted[context & (ARRAY_SIZE(accounted) - 1)];
}

static bool is_before(u64 context, u32 seqno, u64 mark)
{
	return upper_32_bits(mark) == lower_32_bits(context) &&
	       (s32)(lower_32_bits(mark) - seqno) > 0;
}

static void account_before(u64 context, u32 seqno)
{
	atomic64_t *slot = mark_of(context);
	s64 mark = atomic64_read(slot);

	while (!is_before(context, seqno, mark))
		if (atomic64_try_cmpxchg(slot, &mark, context << 32 | seqno))
			break;
}

/* The fence's lock sleeps on PREEMPT_RT, which a probe may not. */
static bool prompt(void)
{
	return !IS_ENABLED(CONFIG_PREEMPT_RT) && READ_ONCE(i915_prompt);
}

/* A request is freed only after its signal, which takes its job out of the core's table. */
static bool has_ended(const void *request, struct gpuprof_key key)
{
	const struct dma_fence_ops *ops = READ_ONCE(request_ops);
	struct dma_fence *fence = &mirror(request)->fence;
	u64 context;

	/* One that was adopted may have signalled just before, so make sure that it is there. */
	if (!ops->signaled || !gpuprof_intel_peek(&context, &fence->context, sizeof(context)) ||
	    context != key.major || fence->seqno != key.minor)
		return false;
	if (fatal_error(fence) || !ops->signaled(fence))
		return false;
	account_before(key.major, key.minor + 1);
	return true;
}

static void find_meter(const void *request, struct gpuprof_meter *meter)
{
	meter->where = gpuprof_i915_saved_context(mirror(request), layout);
	meter->instance = gpuprof_i915_engine_instance(gpuprof_i915_engine_of(request, layout));
}

/* The driver moves the saved tail only after it has handed the request over. */
static bool has_leftovers(const void *request)
{
	const void *page = gpuprof_i915_saved_context(mirror(request), layout);

	return page && gpuprof_intel_has_commands(page);
}

static const struct gpuprof_engine_ops engine_ops = {
	.has_ended = has_ended,
	.find_meter = find_meter,
	.read_meter = gpuprof_intel_read_meter,
	.has_leftovers = has_leftovers,
};

static struct gpuprof_job_desc describe_job(struct gpuprof_i915_request *rq,
					    const struct gpuprof_owner *owner, bool prompted)
{
	return (struct gpuprof_job_desc){
		.key = key_of(&rq->fence),
		.ctx = rq->fence.context,
		.seqno = rq->fence.seqno,
		.owner = owner,
		.handle = rq,
		.flags = prompted ? 0 : GPUPROF_RUN_ESTIMATE,
	};
}

static __always_inline void queue_job(struct gpuprof_i915_gpu *gpu, struct gpuprof_i915_request *rq,
				      const struct gpuprof_owner *owner, bool prompted)
{
	const struct gpuprof_i915_engine *hw = gpuprof_i915_engine_of(rq, layout);
	struct gpuprof_engine *engine = gpuprof_i915_engine_find(gpu, hw);
	struct gpuprof_job_desc job = describe_job(rq, owner, prompted);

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
	if (unlikely(!READ_ONCE(gpu->mode)) && hooks)
		gpuprof_clocks_poll_soon();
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

static struct start_wait *start_wait_of(const void *request)
{
	return &start_waits[hash_ptr(request, ilog2(ARRAY_SIZE(start_waits)))];
}

/* i915_request_await_execution(rq, fence). Its semaphore, if it makes one, does not wait for an end. */
static int on_await_start(struct kprobe *probe, struct pt_regs *regs)
{
	const void *request = gpuprof_arg_ptr(regs, 0);

	*start_wait_of(request) = (struct start_wait){ request, key_of(gpuprof_arg_ptr(regs, 1)) };
	return 0;
}

/* intel_timeline_read_hwsp(from, to, offset), in the task that is building "to". */
static int on_semaphore(struct kprobe *probe, struct pt_regs *regs)
{
	struct gpuprof_key from = key_of(gpuprof_arg_ptr(regs, 0));
	struct gpuprof_i915_request *to = gpuprof_arg_ptr(regs, 1);
	const struct start_wait *start = start_wait_of(to);
	struct gpuprof_i915_gpu *gpu = gpu_of(to);
	struct gpuprof_job_desc job;

	if (!gpu || READ_ONCE(gpu->mode) == GPUPROF_I915_MODE_GUC || is_drivers_own(&to->fence) ||
	    (start->request == to && gpuprof_same_key(start->fence, from)))
		return 0;
	job = describe_job(to, NULL, prompt() && hooks[ADD_HOOK].kind == GPUPROF_HOOK_TRACEPOINT);
	gpuprof_job_await(gpu->dev,
			  gpuprof_i915_engine_find(gpu, gpuprof_i915_engine_of(to, layout)), &job,
			  from);
	return 0;
}

/*
 * Whether a request that is no job is a program's, and unfinished: it was added before
 * accounting began, or found the table full. The others are no loss when they signal.
 */
static noinline bool is_missed_job(struct dma_fence *fence)
{
	bool drivers_own;

	rcu_read_lock();
	drivers_own = is_drivers_own(fence);
	rcu_read_unlock();
	if (drivers_own)
		account_before(fence->context, fence->seqno + 1);
	return !drivers_own && !fatal_error(fence) && gpuprof_fence_ops(fence) &&
	       gpuprof_fence_ops(fence)->signaled && !gpuprof_fence_ops(fence)->signaled(fence);
}

static noinline struct gpuprof_engine *meet_engine(struct gpuprof_i915_gpu *gpu,
						   const struct gpuprof_i915_engine *hw,
						   unsigned long caller)
{
	struct gpuprof_i915_ways ways = { &engine_ops, is_hooked(SWITCH_HOOK) };

	return gpuprof_i915_engine_get(gpu, hw, caller, &ways);
}

static __always_inline void submit_request(struct gpuprof_i915_request *rq, unsigned long caller)
{
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);
	const struct gpuprof_i915_engine *hw;
	struct gpuprof_engine *engine = NULL;

	if (!gpu)
		return;
	if (likely(!fatal_error(&rq->fence))) {
		/* Read it again: execlists has only now chosen among a virtual engine's. */
		hw = gpuprof_i915_engine_of(rq, layout);
		engine = gpuprof_i915_engine_find(gpu, hw) ?: meet_engine(gpu, hw, caller);
		if (likely(gpuprof_job_submit(gpu->dev, engine, key_of(&rq->fence))))
			return;
	} else if (gpu->mode == GPUPROF_I915_MODE_GUC) {
		/* It is handed over again only to be skipped, and GuC had no hook to take it back. */
		gpuprof_job_withdraw(gpu->dev, key_of(&rq->fence));
	}
	if (is_missed_job(&rq->fence) && engine)
		gpuprof_fence_adopt(engine, key_of(&rq->fence), rq);
}

void gpuprof_i915_submit(struct i915_request *request, unsigned long caller)
{
	submit_request(mirror(request), caller);
}

static void recall_request(struct gpuprof_i915_gpu *gpu, struct gpuprof_i915_request *rq)
{
	const struct gpuprof_i915_engine *hw = gpuprof_i915_engine_of(rq, layout);
	struct gpuprof_switch leave = { gpuprof_i915_context_of(rq, layout), hw };
	struct gpuprof_engine *engine;

	if (gpuprof_job_recall(gpu->dev, key_of(&rq->fence), leave))
		return;
	engine = gpuprof_i915_engine_find(gpu, hw);
	if (engine && is_missed_job(&rq->fence))
		gpuprof_fence_recall(engine, key_of(&rq->fence), rq, leave);
}

void gpuprof_i915_unsubmit(struct i915_request *request)
{
	struct gpuprof_i915_request *rq = mirror(request);
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);

	if (!gpu)
		return;
	/* A reset marks the running request, guilty or not, before it unwinds. */
	if (READ_ONCE(rq->fence.error) && !is_hooked(RESET_HOOK))
		gpuprof_job_withdraw(gpu->dev, key_of(&rq->fence));
	else if (gpu->mode == GPUPROF_I915_MODE_EXECLISTS && is_hooked(SWITCH_HOOK))
		recall_request(gpu, rq);
	else
		gpuprof_job_preempt(gpu->dev, key_of(&rq->fence));
}

/* lrc_update_runtime(context). Its word is only compared, so another layout does no harm. */
static int on_switch(struct kprobe *probe, struct pt_regs *regs)
{
	const struct gpuprof_i915_context *context = gpuprof_arg_ptr(regs, 0);
	struct gpuprof_switch left = { context, (void *)(READ_ONCE(context->inflight) & ~7UL) };
	struct gpuprof_i915_gpu *gpu;

	/* Pairs with the release in gpuprof_i915_gpu_get(). */
	for (gpu = gpuprof_i915_gpus; smp_load_acquire(&gpu->i915); gpu++)
		gpuprof_context_switch(gpu->dev, left);
	return 0;
}

/* __i915_request_reset(rq, guilty), for the request that was running. A ring keeps its requests. */
static int on_reset(struct kprobe *probe, struct pt_regs *regs)
{
	struct gpuprof_i915_request *rq = gpuprof_arg_ptr(regs, 0);
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);

	if (gpu && (gpu->mode == GPUPROF_I915_MODE_EXECLISTS || gpu->mode == GPUPROF_I915_MODE_GUC))
		gpuprof_job_reset(gpu->dev, key_of(&rq->fence));
	return 0;
}

static noinline void complete_unknown(struct gpuprof_i915_gpu *gpu, struct gpuprof_i915_request *rq,
				      int error)
{
	struct gpuprof_key key = key_of(&rq->fence);
	struct gpuprof_engine *engine = NULL;

	if (is_before(key.major, key.minor, atomic64_read(mark_of(key.major))))
		return;
	/* A request that has failed may have outlived its engine. */
	if (!error)
		engine = gpuprof_i915_engine_find(gpu, gpuprof_i915_engine_of(rq, layout));
	if (engine)
		gpuprof_fence_done(engine, key, 0);
	else
		gpuprof_job_unmatched(gpu->dev);
}

/* The kernel skips a kprobe in an interrupt that came during another. */
static noinline void allow_for_missed_submit(struct gpuprof_i915_gpu *gpu,
					     struct gpuprof_i915_request *rq)
{
	const struct gpuprof_i915_engine *hw = gpuprof_i915_engine_of(rq, layout);
	struct gpuprof_engine *engine = gpuprof_i915_engine_find(gpu, hw);

	if (engine)
		gpuprof_job_has_run(engine, key_of(&rq->fence));
}

static noinline void complete_request(struct gpuprof_i915_request *rq)
{
	struct gpuprof_i915_gpu *gpu = gpu_of(rq);
	struct dma_fence *fence = &rq->fence;
	int error = fatal_error(fence);

	if (!gpu)
		return;
	/* Off the engine, a failed job implies no others, which would lose their errors. */
	if (error && gpu->mode != GPUPROF_I915_MODE_GUC)
		gpuprof_job_withdraw(gpu->dev, key_of(fence));
	if (!error && hooks && unlikely(gpuprof_probe_missed(&hooks[SUBMIT_HOOK])))
		allow_for_missed_submit(gpu, rq);
	/* First, for another CPU may signal an implied request at any moment. */
	account_before(fence->context, fence->seqno);
	if (!gpuprof_job_complete(gpu->dev, key_of(fence), error))
		complete_unknown(gpu, rq, error);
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

/* clang-format off */
#define LATER_HOOKS \
	[AWAIT_START_HOOK] = GPUPROF_KPROBE("i915_request_await_execution", on_await_start, \
					    .optional = true, .irqs_off = true), \
	[SEMAPHORE_HOOK] = GPUPROF_KPROBE("intel_timeline_read_hwsp", on_semaphore, \
					  .optional = true, .irqs_off = true), \
	[SUBMIT_HOOK] = GPUPROF_KPROBE("__i915_request_submit", on_submit), \
	[UNSUBMIT_HOOK] = GPUPROF_KPROBE("__i915_request_unsubmit", on_unsubmit), \
	[SWITCH_HOOK] = GPUPROF_KPROBE("lrc_update_runtime", on_switch, .optional = true), \
	[RESET_HOOK] = GPUPROF_KPROBE("__i915_request_reset", on_reset, .optional = true), \
	[SIGNAL_HOOK] = GPUPROF_TRACEPOINT("dma_fence_signaled", gpuprof_i915_signaled)
/* clang-format on */

static struct gpuprof_hook traced_hooks[] = {
	[ADD_HOOK] = GPUPROF_TRACEPOINT("i915_request_add", gpuprof_i915_add),
	LATER_HOOKS,
};

/* The real-time patches compile i915's tracepoints out. */
static struct gpuprof_hook untraced_hooks[] = {
	[ADD_HOOK] = GPUPROF_KPROBE("__i915_request_queue", on_queue),
	LATER_HOOKS,
};

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(traced_hooks),
	GPUPROF_HOOK_SET(
		untraced_hooks,
		.note = "this i915 has no tracepoints, so the driver's own jobs are left out"),
};

static void i915_attach(const struct gpuprof_hook_set *set)
{
	hooks = set->hooks;
}

static void i915_detach(void)
{
	unsigned int i;

	request_ops = &no_ops;
	layout = GPUPROF_I915_LAYOUT_UNKNOWN;
	for (i = 0; i < ARRAY_SIZE(accounted); i++)
		atomic64_set(&accounted[i], 0);
	gpuprof_i915_engines_forget();
}

static const char *why_not_prompt(void)
{
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return "on a real-time kernel";
	if (untraced_hooks[ADD_HOOK].attached)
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
	.attach = i915_attach,
	.detach = i915_detach,
	.device_gone = gpuprof_i915_gpu_gone,
	.describe = i915_describe,
};
