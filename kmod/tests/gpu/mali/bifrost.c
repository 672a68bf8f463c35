// SPDX-License-Identifier: GPL-2.0
/*
 * A Mali-G52 with two cores, for panfrost and for Arm's kbase: what a driver needs around the job
 * manager. Waking from no power takes WAKE_NS. Resets, cache flushes and MMU commands take no time.
 */
#include <linux/sizes.h>

#include "compat/hrtimer.h"
#include "job_manager.h"
#include "truth.h"

/* Invented, and long enough that a profiler which counts it as work is found out. */
#define WAKE_NS (500 * NSEC_PER_USEC)

#define JOB_MANAGER 0x1000
#define MMU 0x2000

#define GPU_IRQ 0x20
#define RESET_DONE BIT(8)
#define POWER_CHANGED (BIT(9) | BIT(10))
#define COUNTERS_SAMPLED BIT(16)
#define CACHES_CLEANED BIT(17)

#define GPU_COMMAND 0x30
enum {
	SOFT_RESET = 1,
	HARD_RESET = 2,
	SAMPLE_COUNTERS = 4,
	CLEAN_CACHES = 7,
	CLEAN_AND_INVALIDATE_CACHES = 8,
};

/* Five groups of registers, each with a bitmap of the shader cores, the tiler and the L2 cache. */
#define PRESENT 0x100
#define READY 0x140
#define POWER_ON 0x180
#define POWER_OFF 0x1c0
#define CHANGING 0x200
#define POWER_SIZE 0x40
#define SHADERS 0x00
#define TILER 0x10
#define L2 0x20

/* Registers that are not named here read as 0, which to a driver is idle. */
static u32 control[(CHANGING + POWER_SIZE) / 4] = {
	[0x00 / 4] = 0x74021000, /* G52 r1p0 */
	[0x04 / 4] = 0x07110206, /* a 128 kB L2 cache, with lines of 64 bytes */
	[0x0c / 4] = 0x0209, /* the tiler's bins */
	[0x10 / 4] = 0x1, /* one coherent group of cores */
	[0x14 / 4] = 40 << 8 | 48, /* the bits of a physical and of a virtual address */
	[0x18 / 4] = 0xff, /* eight address spaces */
	[0x1c / 4] = 0x7, /* three job slots */
	[0xc0 / 4] = 0x20e, /* the kinds of job that each takes */
	[0xc4 / 4] = 0x1fe,
	[0xc8 / 4] = 0x07e,
	[(PRESENT + SHADERS) / 4] = 0x3,
	[(PRESENT + TILER) / 4] = 0x1,
	[(PRESENT + L2) / 4] = 0x1,
};

static struct irq_source gpu_irq, mmu_irq;
static struct hrtimer wake_timer;

static void command(u32 value)
{
	switch (value) {
	case SOFT_RESET:
	case HARD_RESET:
		job_manager_reset();
		irq_source_reset(&gpu_irq);
		irq_source_reset(&mmu_irq);
		memset(&control[READY / 4], 0, POWER_SIZE);
		memset(&control[CHANGING / 4], 0, POWER_SIZE);
		irq_source_raise(&gpu_irq, RESET_DONE);
		break;
	case SAMPLE_COUNTERS:
		irq_source_raise(&gpu_irq, COUNTERS_SAMPLED);
		break;
	case CLEAN_CACHES:
	case CLEAN_AND_INVALIDATE_CACHES:
		irq_source_raise(&gpu_irq, CACHES_CLEANED);
		break;
	}
}

static enum hrtimer_restart on_awake(struct hrtimer *timer)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	for (u32 unit = 0; unit < POWER_SIZE; unit += 4) {
		control[(READY + unit) / 4] |= control[(CHANGING + unit) / 4];
		control[(CHANGING + unit) / 4] = 0;
	}
	irq_source_raise(&gpu_irq, POWER_CHANGED);
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return HRTIMER_NORESTART;
}

/* The other units lie inside the L2 cache's power domain, and kbase relies on that. */
static void set_power(u32 unit, u32 cores, bool on)
{
	u32 *ready = &control[(READY + unit) / 4];

	if (!cores)
		return;
	if (on && !control[(READY + L2) / 4]) {
		control[(CHANGING + unit) / 4] |= cores;
		control[(CHANGING + L2) / 4] = 1;
		hrtimer_start(&wake_timer, ns_to_ktime(WAKE_NS), HRTIMER_MODE_REL_HARD);
		return;
	}
	*ready = on ? *ready | cores : *ready & ~cores;
	if (!control[(READY + L2) / 4])
		memset(&control[READY / 4], 0, POWER_SIZE);
	irq_source_raise(&gpu_irq, POWER_CHANGED);
}

static u32 bifrost_read(u32 offset)
{
	if (offset - JOB_MANAGER < SZ_4K)
		return job_manager_read(offset - JOB_MANAGER);
	if (offset - GPU_IRQ < IRQ_SIZE)
		return irq_source_read(&gpu_irq, offset - GPU_IRQ);
	if (offset - MMU < IRQ_SIZE)
		return irq_source_read(&mmu_irq, offset - MMU);
	return offset < sizeof(control) ? control[offset / 4] : 0;
}

static void bifrost_write(u32 offset, u32 value)
{
	if (offset - JOB_MANAGER < SZ_4K)
		job_manager_write(offset - JOB_MANAGER, value);
	else if (offset - GPU_IRQ < IRQ_SIZE)
		irq_source_write(&gpu_irq, offset - GPU_IRQ, value);
	else if (offset - MMU < IRQ_SIZE)
		irq_source_write(&mmu_irq, offset - MMU, value);
	else if (offset == GPU_COMMAND)
		command(value);
	else if (offset - POWER_ON < 2 * POWER_SIZE)
		set_power(offset % POWER_SIZE, value, offset < POWER_OFF);
}

static void bifrost_init(void)
{
	hrtimer_setup(&wake_timer, on_awake, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	job_manager_init();
}

const struct chip bifrost_chip = {
	.compatible = "arm,mali-bifrost",
	.size = SZ_16K,
	.lines = {
		{ "job", &job_manager_irq.line },
		{ "mmu", &mmu_irq.line },
		{ "gpu", &gpu_irq.line },
	},
	.init = bifrost_init,
	.read = bifrost_read,
	.write = bifrost_write,
};
