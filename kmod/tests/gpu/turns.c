// SPDX-License-Identifier: GPL-2.0
/*
 * Under --icount a guest's CPUs take turns, and QEMU 7.2 shares them unfairly. A turn ends only
 * when a timer is due, or the CPU halts, pauses or sets the nearest timer. A CPU that does none of
 * these, as when it retries a tasklet that the other is running, leaves the other nothing but its
 * timer interrupts, for ever. So each CPU owns every second tick, and in the other's ticks it ends
 * its timer interrupt with a pause.
 */
#include <linux/module.h>
#include <linux/smp.h>
#include <linux/timekeeping.h>
#include <linux/tracepoint.h>

static void end_turn(void *unused, int vector)
{
	if (ktime_get_ns() / TICK_NSEC % 2 != smp_processor_id())
		cpu_relax();
}

static void attach(struct tracepoint *tracepoint, void *error)
{
	if (!strcmp(tracepoint->name, "local_timer_exit"))
		*(int *)error = tracepoint_probe_register(tracepoint, end_turn, NULL);
}

static int share_turns(const char *unused, const struct kernel_param *param)
{
	int error = -ENOENT;

	for_each_kernel_tracepoint(attach, &error);
	return error;
}

module_param_call(fair_turns, share_turns, NULL, NULL, 0200);
MODULE_PARM_DESC(fair_turns, "Write anything, once, to keep one CPU from starving the other");
