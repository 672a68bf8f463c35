/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_KPROBE_CALLER_H
#define GPUPROF_COMPAT_KPROBE_CALLER_H

#include <linux/ptrace.h>

/* A function's return address, as a kprobe on its first instruction sees it; or 0. */
static __always_inline unsigned long gpuprof_caller(struct pt_regs *regs)
{
#if defined(CONFIG_X86)
	return READ_ONCE_NOCHECK(*(unsigned long *)kernel_stack_pointer(regs));
#elif defined(CONFIG_ARM64)
	return procedure_link_pointer(regs);
#elif defined(CONFIG_ARM)
	return regs->ARM_lr;
#else
	return 0;
#endif
}

#endif
