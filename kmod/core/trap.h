/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a hook takes a lock and reads the clock. On x86 a kprobe that traps is accounted
 * as an NMI, and lockdep lets an NMI only try for a lock, and use only the fast clocks.
 * Without lockdep the usual calls are safe: the trap is at a driver's function, and
 * none is called under gpuprof's locks or the timekeeper's.
 */
#ifndef GPUPROF_TRAP_H
#define GPUPROF_TRAP_H

#include <linux/hardirq.h>
#include <linux/ktime.h>
#include <linux/spinlock.h>

/* Returns the flags for raw_spin_unlock_irqrestore(). */
static __always_inline unsigned long gpuprof_spin_lock(raw_spinlock_t *lock) __acquires(lock)
{
	unsigned long flags;

#ifdef CONFIG_LOCKDEP
	if (in_nmi()) {
		while (!raw_spin_trylock_irqsave(lock, flags))
			cpu_relax();
		return flags;
	}
#endif
	raw_spin_lock_irqsave(lock, flags);
	return flags;
}

static __always_inline u64 gpuprof_now_ns(void)
{
	return IS_ENABLED(CONFIG_LOCKDEP) ? ktime_get_mono_fast_ns() : ktime_get_ns();
}

static inline u64 gpuprof_raw_now_ns(void)
{
	return IS_ENABLED(CONFIG_LOCKDEP) ? ktime_get_raw_fast_ns() : ktime_get_raw_ns();
}

#endif
