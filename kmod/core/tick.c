// SPDX-License-Identifier: GPL-2.0
/*
 * A timer that fired every second would keep waking an idle machine. So when nothing has
 * happened for a while the tick dozes: it runs on a deferrable timer, which waits until
 * its CPU is awake for another reason. That may be never, so whatever needs a tick wakes it.
 */

#include <linux/atomic.h>
#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "tick.h"

/* How many quiet ticks pass before it dozes. */
#define QUIET_TICKS 5U

enum {
	QUIET, /* nothing has happened since the last tick */
	STIRRED, /* something has */
	DOZING,
};

static atomic_t state;
/* Makes ticks take turns, and guards the two variables below. */
static DEFINE_MUTEX(tick_lock);
static bool (*callback)(void);
static unsigned int quiet_ticks;

static void tick(struct work_struct *work);
static DECLARE_DELAYED_WORK(timely_work, tick);
static DECLARE_DEFERRABLE_WORK(dozing_work, tick);

/* A kprobe's handler may count as an NMI, and so cannot queue work itself. */
static void tick_now(struct irq_work *work)
{
	schedule_delayed_work(&timely_work, 0);
}

static struct irq_work wake_work;

static void run_tick(void)
{
	bool stirred = atomic_xchg(&state, QUIET) == STIRRED;

	quiet_ticks = callback() || stirred ? 0 : min(quiet_ticks + 1, QUIET_TICKS);
	if (quiet_ticks == QUIET_TICKS && atomic_cmpxchg(&state, QUIET, DOZING) == QUIET) {
		schedule_delayed_work(&dozing_work, HZ);
	} else {
		cancel_delayed_work(&dozing_work);
		schedule_delayed_work(&timely_work, HZ);
	}
}

static void tick(struct work_struct *work)
{
	mutex_lock(&tick_lock);
	if (callback)
		run_tick();
	mutex_unlock(&tick_lock);
}

void gpuprof_tick_wake(void)
{
	if (atomic_read(&state) == STIRRED)
		return;
	/* Stopping waits for the callers that are between these two steps. */
	preempt_disable();
	if (atomic_xchg(&state, STIRRED) == DOZING)
		irq_work_queue(&wake_work);
	preempt_enable();
}

void gpuprof_tick_start(bool (*housekeeping)(void))
{
	init_irq_work(&wake_work, tick_now);
	mutex_lock(&tick_lock);
	callback = housekeeping;
	mutex_unlock(&tick_lock);
	schedule_delayed_work(&timely_work, HZ);
}

void gpuprof_tick_stop(void)
{
	mutex_lock(&tick_lock);
	callback = NULL;
	atomic_set(&state, STIRRED);
	mutex_unlock(&tick_lock);
	synchronize_rcu();
	irq_work_sync(&wake_work);
	cancel_delayed_work_sync(&timely_work);
	cancel_delayed_work_sync(&dozing_work);
}
