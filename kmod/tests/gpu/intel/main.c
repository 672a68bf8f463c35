// SPDX-License-Identifier: GPL-2.0
/* The model's parameters, and the engines of each generation. */
#include <linux/module.h>

#include "model.h"

static ushort device = 0x1912;
module_param(device, ushort, 0444);
MODULE_PARM_DESC(device, "PCI device ID");

unsigned int gen = 9;
module_param(gen, uint, 0444);
MODULE_PARM_DESC(gen, "That device's generation: 9 or 12");

static bool xe;
module_param(xe, bool, 0444);
MODULE_PARM_DESC(xe, "The driver will be xe");

unsigned int poll_us = 100;
module_param(poll_us, uint, 0644);
MODULE_PARM_DESC(poll_us, "How often an engine looks at a semaphore, or goes round a loop");

unsigned int late_switch_us;
module_param(late_switch_us, uint, 0644);
MODULE_PARM_DESC(late_switch_us, "How long the CPU is kept from hearing of a preemption");

unsigned int batch_us[CLASS_COUNT];
module_param_array(batch_us, uint, NULL, 0644);
MODULE_PARM_DESC(batch_us, "Time added to each job, by class: render,video,enhance,copy");

struct engine engines[ENGINE_COUNT];

/* clang-format off */
static const struct engine_info gen9_engines[ENGINE_COUNT] = {
	{ "rcs0",  0x002000, CLASS_RENDER,  0, 0,  0, 0,  1 },
	{ "bcs0",  0x022000, CLASS_COPY,    0, 0, 16, 1,  3 },
	{ "vcs0",  0x012000, CLASS_VIDEO,   0, 1,  0, 2,  2 },
	{ "vcs1",  0x01c000, CLASS_VIDEO,   1, 1, 16, 3,  7 },
	{ "vecs0", 0x01a000, CLASS_ENHANCE, 0, 3,  0, 6,  4 },
};

static const struct engine_info gen12_engines[ENGINE_COUNT] = {
	{ "rcs0",  0x002000, CLASS_RENDER,  0, 0,  0, 0,  1 },
	{ "bcs0",  0x022000, CLASS_COPY,    0, 0, 15, 0,  2 },
	{ "vcs0",  0x1c0000, CLASS_VIDEO,   0, 1,  0, 0,  5 },
	{ "vcs1",  0x1d0000, CLASS_VIDEO,   2, 1,  2, 0,  7 },
	{ "vecs0", 0x1c8000, CLASS_ENHANCE, 0, 1, 31, 0, 13 },
};

/* clang-format on */

static int __init intel_init(void)
{
	if (gen != 9 && gen != 12)
		return -EINVAL;
	for (int i = 0; i < ENGINE_COUNT; i++)
		engine_init(&engines[i], gen == 9 ? &gen9_engines[i] : &gen12_engines[i]);
	/* The guest ends if this fails, so nothing is undone. */
	return truth_init() ?: caching_init() ?: registers_init() ?: pci_plug(device, xe);
}
module_init(intel_init);

MODULE_DESCRIPTION("A software Intel GPU, for gpuprof's tests");
MODULE_LICENSE("GPL");
