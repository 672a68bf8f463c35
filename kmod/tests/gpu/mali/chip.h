/* SPDX-License-Identifier: GPL-2.0 */
/* What the board needs to know of a Mali, and what all its chips share. */
#ifndef MODEL_MALI_CHIP_H
#define MODEL_MALI_CHIP_H

#include "line.h"

#define CHIP_LINES 4

/**
 * struct chip - a model of one GPU
 * @compatible: its name in a device tree
 * @size: of its registers, in bytes
 * @lines: its interrupts, in the order in which a driver without names counts them
 * @init: sets up its engines
 * @read: answers a read of the register at @offset; model_lock is held
 * @write: takes a write, likewise
 */
struct chip {
	const char *compatible;
	size_t size;
	struct {
		const char *name;
		struct line *line;
	} lines[CHIP_LINES];
	void (*init)(void);
	u32 (*read)(u32 offset);
	void (*write)(u32 offset, u32 value);
};

extern const struct chip bifrost_chip, utgard_chip;

/* Every source of interrupts in a Mali has these four registers, in this order. */
enum {
	IRQ_RAW = 0x0,
	IRQ_CLEAR = 0x4,
	IRQ_MASK = 0x8,
	IRQ_STATUS = 0xc,
	IRQ_SIZE = 0x10,
};

struct irq_source {
	u32 raw, mask;
	struct line line;
};

/* The hardware's line is a level, so an edge is sent after each change that leaves it high. */
static inline void irq_source_raise(struct irq_source *source, u32 bits)
{
	source->raw |= bits;
	if (source->raw & source->mask)
		line_raise(&source->line);
}

static inline u32 irq_source_read(const struct irq_source *source, u32 offset)
{
	if (offset == IRQ_MASK)
		return source->mask;
	return offset == IRQ_STATUS ? source->raw & source->mask : source->raw;
}

static inline void irq_source_write(struct irq_source *source, u32 offset, u32 value)
{
	if (offset == IRQ_CLEAR)
		source->raw &= ~value;
	else if (offset == IRQ_MASK)
		source->mask = value;
	irq_source_raise(source, offset == IRQ_RAW ? value : 0);
}

static inline void irq_source_reset(struct irq_source *source)
{
	source->raw = 0;
	source->mask = 0;
}

#endif
