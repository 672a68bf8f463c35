// SPDX-License-Identifier: GPL-2.0
/* BAR 0. A register that is named nowhere in the model is plain storage. */
#include <linux/math64.h>
#include <linux/vmalloc.h>

#include "guc.h"
#include "model.h"

/* From an engine's base. */
#define RING_TAIL 0x30
#define RING_HEAD 0x34
#define RING_START 0x38
#define RING_CONTROL 0x3c
#define RING_VALID BIT(0)
#define RING_ON_SEMAPHORE BIT(10)
#define RING_MODE 0x9c
#define RING_STOP BIT(8)
#define RING_IDLE BIT(9)
#define RING_RESET 0xd0
#define RING_ACTIVE_CONTEXT 0x238
#define RING_TIMESTAMP 0x358
#define RING_STATUS_POINTER 0x3a0
#define RING_CONTEXT_TIMESTAMP 0x3a8
#define RING_BYTES 0x800

#define RESET 0x941c
#define RESET_ALL BIT(0)
#define RESET_GUC BIT(3)
#define GEN9_FREQUENCY 0xa01c
#define GEN12_FREQUENCY 0x1381b4
#define GPM_TIMESTAMP 0xa500
#define PCODE_MAILBOX 0x138124
#define PCODE_DATA 0x138128

static void *bar;

u32 *reg(u32 offset)
{
	return bar + offset;
}

/* The clock behind every timestamp: 12 MHz on Gen9, and 19.2 MHz on Gen12. */
u64 gpu_clock(u64 ns)
{
	return mul_u64_u32_div(ns, gen == 9 ? 12000 : 19200, NSEC_PER_MSEC);
}

/* The high half of the value says which bits of the low half to change. */
static void write_masked(u32 offset, u32 value)
{
	u32 mask = value >> 16;

	*reg(offset) = (*reg(offset) & ~mask) | (value & mask);
}

static u32 engine_read(struct engine *e, u32 offset)
{
	u32 stored = *reg(e->info->base + offset);

	switch (offset) {
	case RING_TAIL:
		return e->image ? e->tail : 0;
	case RING_HEAD:
		return e->image ? e->at.head : 0;
	case RING_START:
		return e->ring_start;
	case RING_CONTROL:
		if (!e->image)
			return 0;
		return (e->ring_bytes - SZ_4K) | RING_VALID | (e->waiting ? RING_ON_SEMAPHORE : 0);
	case RING_MODE:
		return stored | (!e->image || e->stopped ? RING_IDLE : 0);
	case RING_RESET:
		/* Ready for a reset as soon as asked. */
		return stored & 1 ? 3 : 0;
	case RING_ACTIVE_CONTEXT:
		return e->image ? upper_32_bits(e->execlists.active[0]) : 0;
	case RING_TIMESTAMP:
		return gpu_clock(ktime_get_ns());
	case RING_TIMESTAMP + 4:
		return upper_32_bits(gpu_clock(ktime_get_ns()));
	case RING_STATUS_POINTER:
		/*
		 * i915 reads this just after it lifts its pause semaphore. Hardware would see that
		 * at once; a poll later, two contexts would yield to each other for ever.
		 */
		if (e->waiting)
			engine_run(e);
		return 0;
	case RING_CONTEXT_TIMESTAMP:
		return e->image ? context_timestamp(e, ktime_get_ns()) : 0;
	}
	return stored;
}

static void engine_write(struct engine *e, u32 offset, u32 value)
{
	u32 address = e->info->base + offset;

	if (offset == RING_MODE) {
		write_masked(address, value);
		engine_stop(e, *reg(address) & RING_STOP);
	} else if (offset == RING_RESET) {
		write_masked(address, value);
	} else if (!execlists_write(e, offset, value)) {
		*reg(address) = value;
	}
}

static void reset(u32 domains)
{
	for_each_engine(e) {
		if (domains & (RESET_ALL | BIT(e->info->reset_bit))) {
			*reg(e->info->base + RING_MODE) = 0;
			engine_reset(e);
		}
	}
	if (gen == 12 && domains & (RESET_ALL | RESET_GUC))
		guc_reset();
}

static u32 register_read(u32 offset)
{
	u32 value;

	for_each_engine(e)
		if (offset - e->info->base < RING_BYTES)
			return engine_read(e, offset - e->info->base);
	if (interrupts_read(offset, &value))
		return value;

	switch (offset) {
	/* The frequency is what was asked for. It does not change how long a job takes. */
	case GEN9_FREQUENCY:
		return *reg(FREQUENCY_REQUEST) & GENMASK(31, 23);
	case GEN12_FREQUENCY:
		return *reg(FREQUENCY_REQUEST) >> 23 << 11;
	case GPM_TIMESTAMP:
		return gpu_clock(ktime_get_ns());
	case GPM_TIMESTAMP + 4:
		return upper_32_bits(gpu_clock(ktime_get_ns()));
	}
	return *reg(offset);
}

/* Each request to keep a power domain awake shows at once in its acknowledgement. */
static bool forcewake_write(u32 offset, u32 value)
{
	if (offset == 0xa188)
		write_masked(0x130044, value);
	else if (offset == 0xa278)
		write_masked(0xd84, value);
	else if (offset == 0xa270)
		write_masked(0xd88, value);
	else if (offset >= 0xa540 && offset <= 0xa56c)
		write_masked(offset - 0xa540 + 0xd50, value);
	else
		return false;
	return true;
}

static void register_write(u32 offset, u32 value)
{
	for_each_engine(e)
		if (offset - e->info->base < RING_BYTES)
			return engine_write(e, offset - e->info->base, value);
	if (interrupts_write(offset, value) || forcewake_write(offset, value) ||
	    guc_write(offset, value))
		return;

	switch (offset) {
	case RESET:
		reset(value);
		break;
	case PCODE_MAILBOX:
		/* Done, with no error. Command 7 wants to hear that the display clock may change. */
		*reg(PCODE_DATA) = (value & 0xff) == 7;
		break;
	/* These read 0: TLB invalidations are done, and no access went unclaimed. */
	case 0x4260 ... 0x4270:
	case 0xced8 ... 0xcee8:
	case 0xcf04:
	case 0x42300:
		break;
	/* Linux 5.10 powers the display up even when it is fused off. */
	case 0x45404:
		*reg(offset) = (value & 0xaaaaaaaa) | (value & 0xaaaaaaaa) >> 1;
		break;
	case 0x45008:
	case 0x46010:
		*reg(offset) = (value & ~BIT(30)) | value >> 31 << 30;
		break;
	case 0x64834:
	case 0x64838:
		break;
	default:
		*reg(offset) = value;
	}
}

u64 bar_read(u32 offset, unsigned int bytes)
{
	unsigned long flags;
	u64 value;

	raw_spin_lock_irqsave(&model_lock, flags);
	value = register_read(offset & ~3) >> offset % 4 * 8;
	if (bytes == 8)
		value |= (u64)register_read(offset + 4) << 32;
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return value;
}

void bar_write(u32 offset, u64 value, unsigned int bytes)
{
	unsigned long flags;

	/* A page table entry. */
	if (bytes == 8) {
		WRITE_ONCE(*(u64 *)reg(offset), value);
		return;
	}
	raw_spin_lock_irqsave(&model_lock, flags);
	if (bytes == 4)
		register_write(offset, value);
	else
		memcpy(reg(offset), &value, bytes);
	raw_spin_unlock_irqrestore(&model_lock, flags);
}

int registers_init(void)
{
	bar = vzalloc(BAR_BYTES);
	if (!bar)
		return -ENOMEM;

	/* Every display pipe is fused off, and the power wells' fuses have been read. */
	*reg(0x51000) = BIT(30) | BIT(28) | BIT(22) | BIT(21);
	*reg(0x42000) = ~0;
	/* The state kept across RC6 is sound. */
	*reg(0x8504) = 1;
	/* 300 to 1100 MHz, in steps of 50. */
	*reg(0x145998) = 6 << 16 | 6 << 8 | 22;
	if (gen == 9) {
		/* One slice of three subslices, and the divider of the timestamp clock. */
		*reg(0x9120) = 1 << 25 | 8 << 20;
		*reg(0xa26c) = 2 << 1;
	} else {
		/* One slice of six; vcs0, vcs2 and vecs0; the timestamp clock. */
		*reg(0x9138) = 1;
		*reg(0x913c) = 0x3f;
		*reg(0x9140) = 0xf00ff & ~(BIT(0) | BIT(2) | BIT(16));
		*reg(0xd00) = 1 << 3 | 3 << 1;
		/* No function-level reset, which xe would wait for. */
		*reg(0x10100c) = BIT(31);
	}
	guc_reset();
	return 0;
}
