// SPDX-License-Identifier: GPL-2.0
/* The GPU's page tables. The guest has no IOMMU, so an address for DMA is a physical one. */
#include <linux/mm.h>

#include "model.h"

#define PTE_PRESENT BIT(0)
#define PDE_2M BIT(7)
#define PDE_64K BIT(11)

static u32 scratch[SZ_8K / 4];

/* The byte at @address in the page of @page_bytes that @entry maps. */
static void *in_page(u64 entry, u64 page_bytes, u64 address)
{
	u64 physical = (entry & GENMASK_ULL(38, 0) & -page_bytes) | (address & (page_bytes - 4));

	if (!(entry & PTE_PRESENT) || !pfn_valid(PHYS_PFN(physical)))
		return scratch;
	return __va(physical);
}

u32 *ggtt(u32 address)
{
	const u64 *table = (u64 *)reg(GGTT_OFFSET);

	return in_page(READ_ONCE(table[address / SZ_4K]), SZ_4K, address);
}

/* Four levels, with pages of 4 kB, 64 kB and 2 MB. */
u32 *ppgtt(u64 pml4, u64 address)
{
	u64 entry = pml4 | PTE_PRESENT;

	for (int shift = 39; shift >= 12; shift -= 9) {
		const u64 *table = in_page(entry, SZ_4K, 0);
		unsigned int index = address >> shift & 511;

		if (table == (u64 *)scratch)
			return scratch;
		if (shift == 12 && entry & PDE_64K)
			return in_page(table[index & ~15], SZ_64K, address);
		entry = table[index];
		if (shift == 21 && entry & PDE_2M)
			return in_page(entry, SZ_2M, address);
	}
	return in_page(entry, SZ_4K, address);
}
