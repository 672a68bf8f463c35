/* SPDX-License-Identifier: GPL-2.0 */
/* A function's arguments, as a kprobe on its first instruction sees them. */
#ifndef GPUPROF_COMPAT_KPROBE_ARGS_H
#define GPUPROF_COMPAT_KPROBE_ARGS_H

#include <linux/ptrace.h>

/* Argument @n, from 0 to 3. Neither it nor any before it may be wider than a long. */
static __always_inline unsigned long gpuprof_arg(struct pt_regs *regs, unsigned int n)
{
#ifdef CONFIG_ARM
	return regs->uregs[n];
#else
	return regs_get_kernel_argument(regs, n);
#endif
}

static __always_inline void *gpuprof_arg_ptr(struct pt_regs *regs, unsigned int n)
{
	return (void *)gpuprof_arg(regs, n);
}

/* A u64 that is the second argument. 32-bit Arm aligns it to an even register pair. */
static __always_inline u64 gpuprof_second_arg_u64(struct pt_regs *regs)
{
#ifdef CONFIG_ARM
	return (u64)regs->uregs[3] << 32 | regs->uregs[2];
#elif defined(CONFIG_64BIT)
	return gpuprof_arg(regs, 1);
#else
	return (u64)gpuprof_arg(regs, 2) << 32 | gpuprof_arg(regs, 1);
#endif
}

#endif
