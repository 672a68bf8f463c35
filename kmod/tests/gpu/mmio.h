/* SPDX-License-Identifier: GPL-2.0 */
/* Registers that exist only in software. x86-64 only, and the kernel needs kprobes. */
#ifndef MODEL_MMIO_H
#define MODEL_MMIO_H

#include <linux/types.h>

/**
 * struct mmio_region - a model's registers
 * @start: the physical address that the driver will give to ioremap(); not RAM
 * @size: in bytes
 * @read: answers a read of @bytes (1, 2, 4 or 8) at @offset from @start
 * @write: takes a write
 *
 * @read and @write run in whatever context the driver is in, on any CPU, with no lock held.
 */
struct mmio_region {
	phys_addr_t start;
	size_t size;
	u64 (*read)(u32 offset, unsigned int bytes);
	void (*write)(u32 offset, u64 value, unsigned int bytes);
};

/* Call once, before the driver maps the region. It stays trapped until the guest ends. */
int mmio_trap(const struct mmio_region *region);

#endif
