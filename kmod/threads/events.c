// SPDX-License-Identifier: GPL-2.0
/* Defines the frame events, and passes on whether gpuprof_thread is enabled. */

#include <linux/module.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "events.h"

#define CREATE_TRACE_POINTS
#include "gpuprof_frame_events.h"

/* The event can be enabled before gpuprof's init, and disabled after an init that failed. */
static DEFINE_SPINLOCK(state_lock);
static struct work_struct *follower;
static bool enabled;

static void set_enabled(bool value)
{
	spin_lock(&state_lock);
	enabled = value;
	if (follower)
		schedule_work(follower);
	spin_unlock(&state_lock);
}

int gpuprof_threads_event_on(void)
{
	/* Unloading would take the event, and so what has been recorded, out of the buffers. */
	if (!try_module_get(THIS_MODULE))
		return -ENODEV;
	set_enabled(true);
	return 0;
}

void gpuprof_threads_event_off(void)
{
	set_enabled(false);
	module_put(THIS_MODULE);
}

void gpuprof_threads_event_follow(struct work_struct *work)
{
	spin_lock(&state_lock);
	if (work || follower)
		schedule_work(work ?: follower);
	follower = work;
	spin_unlock(&state_lock);
}

bool gpuprof_threads_event_wanted(void)
{
	bool wanted;

	spin_lock(&state_lock);
	wanted = follower && enabled;
	spin_unlock(&state_lock);
	return wanted;
}
