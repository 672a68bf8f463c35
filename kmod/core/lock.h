/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_LOCK_H
#define GPUPROF_LOCK_H

#include <linux/hardirq.h>
#include <linux/ktime.h>
#include <linux/spinlock.h>

/**
 * DOC: Locks
 *
 * Hooks run under drivers' locks and in their interrupts, so each lock that a hook
 * takes is a raw spinlock, held with interrupts off. They nest in this order:
 *
 * 1. a backend's own locks, in the order that the backend gives
 * 2. either the register of devices, or one device's lock; never two of these
 * 3. the pool of jobs, inside a device's lock
 *
 * No function that gpuprof hooks is called under any of them, so a hook never finds
 * one held by the code that it interrupted.
 *
 * On x86, a kprobe that traps is accounted as an NMI. Lockdep lets an NMI only try for
 * a lock, and read only the fast clocks. Every kernel keeps to that, so that a kernel
 * with lockdep tests the code that ships.
 */

/* Returns the flags for raw_spin_unlock_irqrestore(). */
static __always_inline unsigned long gpuprof_spin_lock(raw_spinlock_t *lock) __acquires(lock)
{
	unsigned long flags;

	if (unlikely(in_nmi())) {
		while (!raw_spin_trylock_irqsave(lock, flags))
			cpu_relax();
		return flags;
	}
	raw_spin_lock_irqsave(lock, flags);
	return flags;
}

/* CLOCK_MONOTONIC. It may step back a little while the clock is being adjusted. */
static inline u64 gpuprof_now_ns(void)
{
	return ktime_get_mono_fast_ns();
}

static inline u64 gpuprof_raw_now_ns(void)
{
	return ktime_get_raw_fast_ns();
}

#endif
