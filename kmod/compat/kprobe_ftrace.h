/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_KPROBE_FTRACE_H
#define GPUPROF_COMPAT_KPROBE_FTRACE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>

/*
 * If a registered kprobe is on a function's call to ftrace, the instruction after that call,
 * where the arguments and the stack are as they were. Otherwise NULL.
 */
static inline kprobe_opcode_t *gpuprof_kprobe_after_ftrace(struct kprobe *probe)
{
#if defined(CONFIG_X86) && defined(CONFIG_KPROBES_ON_FTRACE)
	if (kprobe_ftrace(probe))
		return probe->addr + MCOUNT_INSN_SIZE;
#endif
	return NULL;
}

#endif
