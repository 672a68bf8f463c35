// SPDX-License-Identifier: GPL-2.0
/*
 * Gen9 has a mask, an identity and an enable register for each pair of engines. Gen12 has a bit for
 * each engine in two banks: the driver selects a bit, and reads what that engine wanted.
 */
#include "model.h"

#define MASTER_ENABLE BIT(31)
#define RING_MASK 0xa8

#define GEN9_MASTER 0x44200
#define GEN9_MASK(bank) (0x44304 + 16 * (bank))
#define GEN9_IDENTITY(bank) (0x44308 + 16 * (bank))
#define GEN9_ENABLE(bank) (0x4430c + 16 * (bank))

#define GEN12_MASTER 0x190010
#define GEN12_BANK(bank) (0x190018 + 4 * (bank))
#define GEN12_IDENTITY(bank) (0x190060 + 4 * (bank))
#define GEN12_SELECTOR(bank) (0x190070 + 4 * (bank))
#define IDENTITY(class, instance, bits) (BIT(31) | (instance) << 20 | (class) << 16 | (bits))

#define GUC_BANK_BIT BIT(25)
#define GUC_CLASS 4
#define GUC_TO_HOST BIT(15)

static bool guc_pending;

static u32 gen12_bank(unsigned int bank)
{
	u32 bits = bank == 0 && guc_pending ? GUC_BANK_BIT : 0;

	for_each_engine(e)
		if (e->info->irq_bank == bank && e->irqs)
			bits |= BIT(e->info->irq_shift);
	return bits;
}

static u32 master_bits(void)
{
	u32 bits = 0;

	if (gen == 12)
		return (gen12_bank(0) ? BIT(0) : 0) | (gen12_bank(1) ? BIT(1) : 0);
	for_each_engine(e) {
		unsigned int bank = e->info->irq_bank;
		u32 raised = *reg(GEN9_IDENTITY(bank)) & *reg(GEN9_ENABLE(bank));

		if (raised >> e->info->irq_shift & 0xffff)
			bits |= BIT(e->info->master_bit);
	}
	return bits;
}

static void update_line(void)
{
	if (*reg(gen == 12 ? GEN12_MASTER : GEN9_MASTER) & MASTER_ENABLE && master_bits())
		pci_interrupt();
}

static u32 gen12_wanted(const struct engine_info *info)
{
	static const struct {
		u32 enable, enable_shift, mask;
	} classes[CLASS_COUNT] = {
		[CLASS_RENDER] = { 0x190030, 16, 0x190090 },
		[CLASS_VIDEO] = { 0x190034, 16, 0x1900a8 },
		[CLASS_ENHANCE] = { 0x190034, 0, 0x1900d0 },
		[CLASS_COPY] = { 0x190030, 0, 0x1900a0 },
	};
	u32 enabled = *reg(classes[info->class].enable) >> classes[info->class].enable_shift;
	u32 masked = *reg(classes[info->class].mask + 2 * info->instance) >> 16;

	return enabled & ~masked;
}

void interrupt_engine(struct engine *e, u32 bits)
{
	const struct engine_info *info = e->info;

	if (gen == 12) {
		e->irqs |= bits & gen12_wanted(info);
	} else {
		u32 masked = *reg(info->base + RING_MASK) | *reg(GEN9_MASK(info->irq_bank));

		*reg(GEN9_IDENTITY(info->irq_bank)) |= bits << info->irq_shift & ~masked;
	}
	update_line();
}

void interrupt_guc(void)
{
	guc_pending = true;
	update_line();
}

static void gen12_select(unsigned int bank, u32 bit)
{
	for_each_engine(e) {
		const struct engine_info *info = e->info;

		if (info->irq_bank == bank && bit == BIT(info->irq_shift)) {
			*reg(GEN12_IDENTITY(bank)) = IDENTITY(info->class, info->instance, e->irqs);
			e->irqs = 0;
		}
	}
	if (bank == 0 && bit == GUC_BANK_BIT) {
		*reg(GEN12_IDENTITY(0)) = IDENTITY(GUC_CLASS, 0, guc_pending ? GUC_TO_HOST : 0);
		guc_pending = false;
	}
}

bool interrupts_read(u32 offset, u32 *value)
{
	switch (offset) {
	case GEN9_MASTER:
	case GEN12_MASTER:
		*value = *reg(offset) | master_bits();
		return true;
	case GEN12_BANK(0):
	case GEN12_BANK(1):
		*value = gen12_bank(offset == GEN12_BANK(1));
		return true;
	}
	return false;
}

bool interrupts_write(u32 offset, u32 value)
{
	switch (offset) {
	case GEN9_MASTER:
	case GEN12_MASTER:
		*reg(offset) = value & MASTER_ENABLE;
		update_line();
		return true;
	case GEN9_IDENTITY(0):
	case GEN9_IDENTITY(1):
	case GEN9_IDENTITY(2):
	case GEN9_IDENTITY(3):
		*reg(offset) &= ~value;
		return true;
	case GEN12_SELECTOR(0):
	case GEN12_SELECTOR(1):
		gen12_select(offset == GEN12_SELECTOR(1), value);
		return true;
	case GEN12_IDENTITY(0):
	case GEN12_IDENTITY(1):
		*reg(offset) = 0;
		return true;
	case 0x44400 ... 0x444ff:
		/* The display's and the power unit's identity registers stay clear. */
		return offset % 16 == 8;
	case 0xc4008:
		/* And so does the south bridge's. */
		return true;
	}
	return false;
}
