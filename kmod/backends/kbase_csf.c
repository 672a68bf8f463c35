// SPDX-License-Identifier: GPL-2.0
/*
 * CSF. The firmware logs when each queue group turns active and idle, and the
 * driver reads that log later, with its times on CLOCK_MONOTONIC_RAW.
 */

#include "core/tick.h"
#include "kbase.h"

/* The driver reads the log more often than this, so what is older is final. */
#define LOG_DELAY_NS NSEC_PER_SEC

static void report(struct gpuprof_device *dev, const struct gpuprof_owner *owner, u64 ctx,
		   u64 raw_end_ns, u64 active_ns)
{
	static const struct gpuprof_engine_desc desc = {
		.name = "activity",
		.role = "each process's active time, on any engine",
		.order = GPUPROF_ORDER_NONE,
		.estimate = true,
		.backend = GPUPROF_KBASE,
	};
	struct gpuprof_engine *engine = dev ? gpuprof_engine_get(dev, NULL, &desc) : NULL;

	if (engine && active_ns)
		gpuprof_activity(engine, owner, ctx,
				 raw_end_ns + gpuprof_now_ns() - gpuprof_raw_now_ns(), active_ns);
}

static void report_until(struct gpuprof_mali_context *context, u64 raw_ns)
{
	if (raw_ns <= context->since_ns)
		return;
	report(context->dev, &context->owner, context->id, raw_ns, raw_ns - context->since_ns);
	context->since_ns = raw_ns;
}

/* kbase_gpu_metrics_ctx_start_activity(kctx, ns) */
int gpuprof_kbase_on_active(struct kprobe *kp, struct pt_regs *regs)
{
	const void *kctx = gpuprof_arg_ptr(regs, 0);
	struct gpuprof_mali_context *context;
	unsigned long flags;

	context = gpuprof_mali_context_get(kctx, &flags);
	if (!context->dev)
		context->dev = gpuprof_mali_device_of(kctx);
	if (!context->active++)
		context->since_ns = max(context->since_ns, gpuprof_second_arg_u64(regs));
	gpuprof_mali_context_put(flags);
	/* The core sees no job, so it would let the tick doze through a long activity. */
	gpuprof_tick_wake();
	return 0;
}

/* kbase_gpu_metrics_ctx_end_activity(kctx, ns) */
int gpuprof_kbase_on_inactive(struct kprobe *kp, struct pt_regs *regs)
{
	struct gpuprof_mali_context *context;
	unsigned long flags;

	context = gpuprof_mali_context_find(gpuprof_arg_ptr(regs, 0), &flags);
	if (context && context->active && !--context->active)
		report_until(context, gpuprof_second_arg_u64(regs));
	gpuprof_mali_context_put(flags);
	return 0;
}

/* Only the tick uses it. */
static bool any_active;

static void flush_context(struct gpuprof_mali_context *context)
{
	u64 now_ns = gpuprof_raw_now_ns();

	any_active |= context->active != 0;
	if (context->active && now_ns > LOG_DELAY_NS)
		report_until(context, now_ns - LOG_DELAY_NS);
}

bool gpuprof_kbase_flush_activity(void)
{
	any_active = false;
	gpuprof_mali_contexts_visit(flush_context);
	return any_active;
}

/* kbase_context_common_term(kctx), after the driver has read the context's last activity. */
int gpuprof_kbase_on_term(struct kprobe *kp, struct pt_regs *regs)
{
	gpuprof_mali_context_forget(gpuprof_arg_ptr(regs, 0));
	return 0;
}

/* power/gpu_work_period knows users, which on Android are apps, and no process. */
void gpuprof_kbase_on_period(void *unused, u32 gpu_id, u32 uid, u64 start_ns, u64 end_ns,
			     u64 active_ns)
{
	struct gpuprof_owner owner = {
		.tgid = GPUPROF_TGID_UNKNOWN,
		.pid = GPUPROF_TGID_UNKNOWN,
		.start_ns = uid + 1ULL,
	};

	snprintf(owner.comm, sizeof(owner.comm), "uid %u", uid);
	if (end_ns > start_ns)
		report(gpuprof_mali_device_by_id(gpu_id), &owner, uid, end_ns,
		       min(active_ns, end_ns - start_ns));
}
