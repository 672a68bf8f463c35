// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Trapping a driver's register accesses
 *
 * An unmodified driver reaches its registers with plain moves, through a pointer from ioremap().
 * A probe on ioremap() flips a high bit of that pointer, so that it is not canonical and each
 * access is a general protection fault. A die notifier then decodes the move, asks the model, and
 * resumes after it. No function of the driver is probed, so gpuprof's own kprobes are undisturbed.
 */
#include <linux/bits.h>
#include <linux/kdebug.h>
#include <linux/kprobes.h>
#include <linux/spinlock.h>
#include <asm/trapnr.h>

#include "mmio.h"

#define NOT_CANONICAL BIT_ULL(62)

#define REX_W 8
#define REX_R 4
#define REX_X 2
#define REX_B 1

struct mapping {
	unsigned long address;
	unsigned long offset;
	/* 0 in a free slot. It is set last, for the fault handler takes no lock. */
	unsigned long size;
};

struct move {
	unsigned long address;
	unsigned long *reg;
	unsigned int bytes;
	unsigned int length;
	bool is_read;
};

static const struct mmio_region *region;
static struct mapping mappings[32];
static DEFINE_RAW_SPINLOCK(mappings_lock);

static struct mapping *find_mapping(unsigned long address)
{
	for (struct mapping *map = mappings; map < mappings + ARRAY_SIZE(mappings); map++) {
		/* Pairs with after_ioremap(). */
		unsigned long size = smp_load_acquire(&map->size);

		if (address - map->address < size)
			return map;
	}
	return NULL;
}

static int before_ioremap(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct mapping *asked = (struct mapping *)instance->data;

	asked->offset = regs->di - region->start;
	asked->size = regs->si;
	return asked->offset >= region->size;
}

static int after_ioremap(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct mapping *asked = (struct mapping *)instance->data;
	struct mapping *map = mappings;
	unsigned long flags;

	if (!regs->ax)
		return 0;
	raw_spin_lock_irqsave(&mappings_lock, flags);
	while (map < mappings + ARRAY_SIZE(mappings) && map->size)
		map++;
	if (!WARN_ON(map == mappings + ARRAY_SIZE(mappings))) {
		regs->ax ^= NOT_CANONICAL;
		map->address = regs->ax;
		map->offset = asked->offset;
		/* Pairs with find_mapping(). */
		smp_store_release(&map->size, asked->size);
	}
	raw_spin_unlock_irqrestore(&mappings_lock, flags);
	return 0;
}

static int before_iounmap(struct kprobe *probe, struct pt_regs *regs)
{
	struct mapping *map = find_mapping(regs->di);

	if (map) {
		regs->di ^= NOT_CANONICAL;
		WRITE_ONCE(map->size, 0);
	}
	return 0;
}

/* The register with this number in an instruction. */
static unsigned long *cpu_register(struct pt_regs *regs, unsigned int number)
{
#define AT(name) offsetof(struct pt_regs, name)
	static const u8 offsets[] = {
		AT(ax), AT(cx), AT(dx),	 AT(bx),  AT(sp),  AT(bp),  AT(si),  AT(di),
		AT(r8), AT(r9), AT(r10), AT(r11), AT(r12), AT(r13), AT(r14), AT(r15),
	};
#undef AT

	return (void *)regs + offsets[number];
}

/* readl(), writel() and their kin are one MOV each, with an opcode from 0x88 to 0x8b. */
static bool decode_move(struct pt_regs *regs, struct move *move)
{
	const u8 *code = (const u8 *)regs->ip;
	unsigned int rex = 0, opcode, mode, base;

	move->bytes = 4;
	if (*code == 0x66) {
		move->bytes = 2;
		code++;
	}
	if ((*code & 0xf0) == 0x40)
		rex = *code++;
	opcode = *code++;
	if ((opcode & 0xfc) != 0x88)
		return false;
	if (!(opcode & 1))
		move->bytes = 1;
	else if (rex & REX_W)
		move->bytes = 8;
	move->is_read = opcode & 2;

	mode = *code >> 6;
	move->reg = cpu_register(regs, (*code >> 3 & 7) | (rex & REX_R) << 1);
	base = *code++ & 7;
	move->address = 0;
	if (base == 4) {
		unsigned int index = (*code >> 3 & 7) | (rex & REX_X) << 2;

		if (index != 4)
			move->address = *cpu_register(regs, index) << (*code >> 6);
		base = *code++ & 7;
	}
	if (base == 5 && mode == 0)
		mode = 2;
	else
		move->address += *cpu_register(regs, base | (rex & REX_B) << 3);
	if (mode == 1) {
		move->address += *(const s8 *)code++;
	} else if (mode == 2) {
		move->address += *(const s32 *)code;
		code += 4;
	}
	move->length = code - (const u8 *)regs->ip;
	return true;
}

static int on_fault(struct notifier_block *block, unsigned long why, void *data)
{
	const struct die_args *fault = data;
	struct pt_regs *regs = fault->regs;
	struct mapping *map;
	struct move move;
	u32 offset;
	u64 mask;

	/* Through %rbp, a bad address is a stack fault. */
	if (why != DIE_GPF && !(why == DIE_TRAP && fault->trapnr == X86_TRAP_SS))
		return NOTIFY_DONE;
	if (user_mode(regs) || !decode_move(regs, &move))
		return NOTIFY_DONE;
	map = find_mapping(move.address);
	if (!map)
		return NOTIFY_DONE;

	offset = move.address - map->address + map->offset;
	mask = GENMASK_ULL(move.bytes * 8 - 1, 0);
	if (move.is_read) {
		u64 kept = move.bytes < 4 ? *move.reg & ~mask : 0;

		*move.reg = kept | (region->read(offset, move.bytes) & mask);
	} else {
		region->write(offset, *move.reg & mask, move.bytes);
	}
	regs->ip += move.length;
	return NOTIFY_STOP;
}

int mmio_trap(const struct mmio_region *registers)
{
	static const char *const mappers[] = { "ioremap", "ioremap_wc" };
	static struct kretprobe map_probes[ARRAY_SIZE(mappers)];
	static struct kprobe unmap_probe = {
		.symbol_name = "iounmap",
		.pre_handler = before_iounmap,
	};
	static struct notifier_block notifier = { .notifier_call = on_fault, .priority = INT_MAX };
	int error;

	region = registers;
	error = register_die_notifier(&notifier) ?: register_kprobe(&unmap_probe);
	for (int i = 0; i < ARRAY_SIZE(mappers) && !error; i++) {
		map_probes[i].kp.symbol_name = mappers[i];
		map_probes[i].entry_handler = before_ioremap;
		map_probes[i].handler = after_ioremap;
		map_probes[i].data_size = sizeof(struct mapping);
		error = register_kretprobe(&map_probes[i]);
	}
	return error;
}
