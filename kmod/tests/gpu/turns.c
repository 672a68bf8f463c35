// SPDX-License-Identifier: GPL-2.0
/*
 * Under --icount a guest's CPUs take turns. QEMU 7.2 lets the second run only when the first halts,
 * pauses or sets its timer, and ends that turn when the second sets its own. If the first spins
 * without a pause, as it does for a tasklet that the second is running, the second gets just one
 * turn a tick, and spends it on that tick. A quicker timer on the first gives it more.
 */
#include <linux/module.h>
#include <linux/smp.h>

#include "compat/hrtimer.h"

#define TURN_NS (300 * NSEC_PER_USEC)

static struct hrtimer timer;

static enum hrtimer_restart end_turn(struct hrtimer *unused)
{
	hrtimer_forward_now(&timer, TURN_NS);
	return HRTIMER_RESTART;
}

static void start_timer(void *unused)
{
	static bool started;

	if (started)
		return;
	started = true;
	hrtimer_setup(&timer, end_turn, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&timer, TURN_NS, HRTIMER_MODE_REL_PINNED_HARD);
}

static int shorten_turns(const char *unused, const struct kernel_param *param)
{
	return smp_call_function_single(0, start_timer, NULL, true);
}

module_param_call(short_turns, shorten_turns, NULL, NULL, 0200);
MODULE_PARM_DESC(short_turns, "Write anything to keep the first CPU from starving the second");
