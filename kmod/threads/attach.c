// SPDX-License-Identifier: GPL-2.0
/* Attaches to the scheduler while the gpuprof_thread event is enabled, and only then. */

#include <linux/dma-fence.h>
#include <linux/workqueue.h>
#include <trace/events/dma_fence.h>
#include <trace/events/sched.h>
#include <trace/events/timer.h>

#include "events.h"
#include "spans.h"
#include "table.h"
#include "threads.h"

static void on_switch_with_state(void *unused, bool preempt, struct task_struct *prev,
				 struct task_struct *next, unsigned int prev_state)
{
	gpuprof_sched_switch(unused, preempt, prev, next);
}

static void on_fence(void *unused, struct dma_fence *fence)
{
	gpuprof_wake_by_fence();
}

static void on_timer(void *unused, struct hrtimer *timer, ktime_t *now)
{
	gpuprof_wake_by_timer();
}

static void on_timer_with_time(void *unused, struct hrtimer *timer, ktime_t now)
{
	gpuprof_wake_by_timer();
}

static void on_timer_end(void *unused, struct hrtimer *timer)
{
	gpuprof_wake_by_nothing();
}

/* @_probe if it has exactly the prototype that this kernel gives the tracepoint, else @_other. */
#define IF_FITS(_name, _probe, _other)                                                            \
	(__same_type(register_trace_##_name, int(typeof(&(_probe)), void *)) ? (void *)(_probe) : \
									       (_other))
#define PROBE(_name, _probe, _other)                                    \
	{                                                               \
		.name = #_name, .probe = IF_FITS(_name, _probe, _other) \
	}

/* All are built in, and the scheduler's are not exported, so they are found by name. */
static struct probe {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
} probes[] = {
	PROBE(hrtimer_expire_exit, on_timer_end, NULL),
	PROBE(hrtimer_expire_entry, on_timer,
	      IF_FITS(hrtimer_expire_entry, on_timer_with_time, NULL)),
#ifdef CONFIG_DMA_SHARED_BUFFER
	PROBE(dma_fence_signaled, on_fence, NULL),
#endif
	PROBE(sched_waking, gpuprof_sched_waking, NULL),
	PROBE(sched_switch, on_switch_with_state,
	      IF_FITS(sched_switch, gpuprof_sched_switch, NULL)),
};

/* How many of @probes are attached. Only the work changes it. */
static unsigned int attached;

static void detach(void)
{
	WRITE_ONCE(gpuprof_threads_watching, false);
	/* No thread may be reported as running once its switches can go unseen. */
	tracepoint_synchronize_unregister();
	while (attached) {
		attached--;
		tracepoint_probe_unregister(probes[attached].tracepoint, probes[attached].probe,
					    NULL);
	}
	tracepoint_synchronize_unregister();
}

static void attach(void)
{
	gpuprof_spans_clear();
	for (; attached < ARRAY_SIZE(probes); attached++) {
		const struct probe *probe = &probes[attached];
		int err = -ENOENT;

		if (probe->tracepoint && probe->probe)
			err = tracepoint_probe_register(probe->tracepoint, probe->probe, NULL);
		if (err) {
			pr_warn("gpuprof: no thread states: attaching to %s failed (%pe); record sched_switch and sched_waking instead\n",
				probe->name, ERR_PTR(err));
			detach();
			return;
		}
	}
	gpuprof_spans_begin();
}

/* The event's callbacks run under the lock that attaching takes, so they leave it to a work. */
static void follow_event(struct work_struct *work)
{
	bool wanted = gpuprof_threads_event_wanted();

	if (wanted && !attached)
		attach();
	else if (!wanted && attached)
		detach();
}

static DECLARE_WORK(follow_work, follow_event);

static void offer(struct tracepoint *tracepoint, void *unused)
{
	struct probe *probe;

	for (probe = probes; probe < probes + ARRAY_SIZE(probes); probe++)
		if (!strcmp(probe->name, tracepoint->name))
			probe->tracepoint = tracepoint;
}

int gpuprof_threads_init(void)
{
	int err = gpuprof_threads_table_init();

	if (err)
		return err;
	for_each_kernel_tracepoint(offer, NULL);
	gpuprof_threads_event_follow(&follow_work);
	return 0;
}

void gpuprof_threads_exit(void)
{
	gpuprof_threads_event_follow(NULL);
	flush_work(&follow_work);
	gpuprof_threads_table_exit();
}
