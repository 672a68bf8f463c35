// SPDX-License-Identifier: GPL-2.0
/*
 * Puts a Mali on the platform bus, as a board's device tree would: registers, interrupts and a
 * clock. panfrost and lima find it by its compatible string, in a node or, without
 * CONFIG_OF, in its platform data (see without_of/). kbase then finds it by its name.
 */
#include <linux/clk-provider.h>
#include <linux/clkdev.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>

#include "chip.h"
#include "mmio.h"
#include "truth.h"

/* QEMU's PC has neither memory nor a device here. */
#define REGISTERS 0xf9a00000

static bool utgard;
module_param(utgard, bool, 0444);
MODULE_PARM_DESC(utgard, "Be a Mali-400, and not a Mali-G52");

static const struct chip *chip;

static u64 read_register(u32 offset, unsigned int bytes)
{
	unsigned long flags;
	u32 value;

	raw_spin_lock_irqsave(&model_lock, flags);
	value = chip->read(offset);
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return value;
}

static void write_register(u32 offset, u64 value, unsigned int bytes)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	chip->write(offset, value);
	raw_spin_unlock_irqrestore(&model_lock, flags);
}

/* The clock takes any rate. Jobs last as long at one as at another. */
static unsigned long clock_hz = 200000000;

static unsigned long get_rate(struct clk_hw *hw, unsigned long parent_hz)
{
	return clock_hz;
}

static int determine_rate(struct clk_hw *hw, struct clk_rate_request *request)
{
	return 0;
}

static int set_rate(struct clk_hw *hw, unsigned long hz, unsigned long parent_hz)
{
	clock_hz = hz;
	return 0;
}

static int add_clock(void)
{
	static const struct clk_ops ops = {
		.recalc_rate = get_rate,
		.determine_rate = determine_rate,
		.set_rate = set_rate,
	};
	static const struct clk_init_data init = { .name = "mali", .ops = &ops };
	static struct clk_hw clock = { .init = &init };

	/* With no name of a connection, it answers for every clock that the driver asks for. */
	return clk_hw_register(NULL, &clock) ?: clk_hw_register_clkdev(&clock, NULL, "mali.0");
}

/* A driver reads only its own node, so the change that would put this in a tree is never applied. */
static struct fwnode_handle *make_node(void)
{
#ifdef CONFIG_OF_DYNAMIC
	/* Pairs of kHz and microvolts, for devfreq. */
	static __be32 steps[] = {
		cpu_to_be32(200000), cpu_to_be32(900000), cpu_to_be32(400000),
		cpu_to_be32(900000), cpu_to_be32(800000), cpu_to_be32(900000),
	};
	static struct property points = {
		.name = "operating-points",
		.length = sizeof(steps),
		.value = steps,
	};
	static struct property compatible = { .name = "compatible", .next = &points };
	static struct of_changeset change;
	struct device_node *node;

	compatible.value = (void *)chip->compatible;
	compatible.length = strlen(chip->compatible) + 1;
	of_changeset_init(&change);
	node = of_changeset_create_node(&change, NULL, "gpu");
	if (!node)
		return NULL;
	node->properties = &compatible;
	return of_fwnode_handle(node);
#else
	return NULL;
#endif
}

static int add_device(void)
{
	struct resource resources[1 + CHIP_LINES] = { DEFINE_RES_MEM(REGISTERS, chip->size) };
	struct platform_device_info info = {
		.name = "mali",
		.fwnode = make_node(),
		.res = resources,
		.num_res = 1,
		.data = chip->compatible,
		.size_data = strlen(chip->compatible) + 1,
	};

	for (int i = 0; i < CHIP_LINES && chip->lines[i].name; i++) {
		struct line *line = chip->lines[i].line;
		int error = line_init(line);

		if (error)
			return error;
		resources[info.num_res++] =
			(struct resource)DEFINE_RES_IRQ_NAMED(line->irq, chip->lines[i].name);
	}
	return PTR_ERR_OR_ZERO(platform_device_register_full(&info));
}

static int __init board_init(void)
{
	static struct mmio_region region = {
		.start = REGISTERS,
		.read = read_register,
		.write = write_register,
	};

	chip = utgard ? &utgard_chip : &bifrost_chip;
	region.size = chip->size;
	chip->init();
	return truth_init() ?: mmio_trap(&region) ?: add_clock() ?: add_device();
}

module_init(board_init);
MODULE_DESCRIPTION("A software Mali, for gpuprof's tests");
MODULE_LICENSE("GPL");
