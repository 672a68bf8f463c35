// SPDX-License-Identifier: GPL-2.0
/*
 * A Mali-400 with one fragment core, for lima. The geometry processor (GP) and the pixel processor
 * (PP) each run one job, which only a reset can stop. Registers that are not named are storage.
 */
#include <linux/sizes.h>

#include "chip.h"
#include "runner.h"

#define SIZE SZ_64K

#define GP_MMU 0x3000
#define PP_MMU 0x4000
#define MMU_DIRECTORY 0x0
#define MMU_STATUS 0x4
#define MMU_COMMAND 0x8
#define MMU_PAGING BIT(0)
#define MMU_STALLED BIT(2)

enum {
	MMU_ENABLE_PAGING = 0,
	MMU_STALL = 2,
	MMU_END_STALL = 3,
	MMU_RESET = 6,
};

/**
 * struct core - the GP or the PP, which differ only in the places of registers and bits
 * @job_at: the two registers in which mali_load describes the job, lower half first
 * @command_at: the command register, with the bits @start and @reset
 * @status_at: the status register; the bus is always stopped, for the driver waits only for that
 * @irq_at: the interrupt registers, with the bits @done, @fault and @reset_done
 */
struct core {
	u32 job_at[2];
	u32 command_at, start, reset;
	u32 status_at, active, bus_stopped;
	u32 irq_at, done, fault, reset_done;
	struct irq_source irq;
	struct runner runner;
};

static struct core cores[] = {
	{
		.job_at = { 0x0004, 0x000c },
		.command_at = 0x0020,
		.start = BIT(0) | BIT(1),
		.reset = BIT(5) | BIT(10),
		.status_at = 0x0068,
		.active = BIT(1) | BIT(3),
		.bus_stopped = BIT(2),
		.irq_at = 0x0024,
		.done = BIT(0) | BIT(1),
		.fault = BIT(13),
		.reset_done = BIT(19),
	},
	{
		.job_at = { 0x8004, 0x8008 },
		.command_at = 0x900c,
		.start = BIT(6),
		.reset = BIT(5) | BIT(7),
		.status_at = 0x9008,
		.active = BIT(0),
		.bus_stopped = BIT(4),
		.irq_at = 0x9020,
		.done = BIT(0),
		.fault = BIT(9),
		.reset_done = BIT(12),
	},
};

static u32 registers[SIZE / 4];
/* No address is ever translated, so these are never raised. */
static struct line gp_mmu_line, pp_mmu_line;

static void on_end(struct runner *runner, enum runner_end why, u64 now)
{
	struct core *core = container_of(runner, struct core, runner);

	irq_source_raise(&core->irq, why == RUNNER_DONE ? core->done : core->fault);
}

static void core_command(struct core *core, u32 value)
{
	u64 job = (u64)registers[core->job_at[1] / 4] << 32 | registers[core->job_at[0] / 4];

	if (value & core->reset) {
		runner_reset(&core->runner, ktime_get_ns());
		irq_source_reset(&core->irq);
		irq_source_raise(&core->irq, core->reset_done);
	} else if (value & core->start) {
		runner_start(&core->runner, job, ktime_get_ns());
	}
}

static void mmu_command(u32 *mmu, u32 value)
{
	switch (value) {
	case MMU_ENABLE_PAGING:
		mmu[MMU_STATUS / 4] |= MMU_PAGING;
		break;
	case MMU_STALL:
		mmu[MMU_STATUS / 4] |= MMU_STALLED;
		break;
	case MMU_END_STALL:
		mmu[MMU_STATUS / 4] &= ~MMU_STALLED;
		break;
	case MMU_RESET:
		mmu[MMU_DIRECTORY / 4] = 0;
		mmu[MMU_STATUS / 4] = 0;
		break;
	}
}

static u32 utgard_read(u32 offset)
{
	for (const struct core *core = cores; core < cores + ARRAY_SIZE(cores); core++) {
		if (offset - core->irq_at < IRQ_SIZE)
			return irq_source_read(&core->irq, offset - core->irq_at);
		if (offset == core->status_at)
			return core->bus_stopped | (core->runner.busy ? core->active : 0);
	}
	return registers[offset / 4];
}

static void utgard_write(u32 offset, u32 value)
{
	u32 page = offset & ~(SZ_4K - 1);

	registers[offset / 4] = value;
	if (page == GP_MMU || page == PP_MMU) {
		if (offset == page + MMU_COMMAND)
			mmu_command(&registers[page / 4], value);
		else if (offset == page + MMU_DIRECTORY)
			registers[offset / 4] &= ~(SZ_4K - 1);
	}
	for (struct core *core = cores; core < cores + ARRAY_SIZE(cores); core++) {
		if (offset - core->irq_at < IRQ_SIZE)
			irq_source_write(&core->irq, offset - core->irq_at, value);
		else if (offset == core->command_at)
			core_command(core, value);
	}
}

static void utgard_init(void)
{
	/* The versions of the GP and the PP, and the size of the L2 cache. */
	registers[0x006c / 4] = 0x0b070101;
	registers[0x9000 / 4] = 0xcd070101;
	registers[0x1004 / 4] = 0x06100206;
	runner_init(&cores[0].runner, "gp", on_end);
	runner_init(&cores[1].runner, "pp", on_end);
}

const struct chip utgard_chip = {
	.compatible = "arm,mali-400",
	.size = SIZE,
	.lines = {
		{ "gp", &cores[0].irq.line },
		{ "gpmmu", &gp_mmu_line },
		{ "pp0", &cores[1].irq.line },
		{ "ppmmu0", &pp_mmu_line },
	},
	.init = utgard_init,
	.read = utgard_read,
	.write = utgard_write,
};
