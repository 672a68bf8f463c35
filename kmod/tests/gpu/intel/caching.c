// SPDX-License-Identifier: GPL-2.0
/*
 * Under GuC, i915 needs write-combined mappings, and refuses to make one on a kernel with no PAT.
 * To the model one kind of mapping is as good as another, so modules are told that there is one.
 */
#include <linux/kprobes.h>

#include "model.h"

#ifdef CONFIG_X86_PAT
int caching_init(void)
{
	return 0;
}
#else
static int after_pat_enabled(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	if (get_kretprobe_retaddr(instance) >= MODULES_VADDR)
		regs_set_return_value(regs, true);
	return 0;
}

int caching_init(void)
{
	static struct kretprobe probe = {
		.kp.symbol_name = "pat_enabled",
		.handler = after_pat_enabled,
	};

	return register_kretprobe(&probe);
}
#endif
