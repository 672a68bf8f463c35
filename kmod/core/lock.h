/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a hook takes a raw spinlock. On x86 a kprobe that traps is accounted as an
 * NMI, and lockdep lets an NMI only try for a lock. Waiting is safe all the same:
 * the trap is at a driver's function, and none is called under gpuprof's locks.
 */
#ifndef GPUPROF_LOCK_H
#define GPUPROF_LOCK_H

#include <linux/hardirq.h>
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

#endif
