/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_UTIL_PAGES_H
#define GP_UTIL_PAGES_H

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define GP_HUGE_PAGE_BYTES (2 << 20)

/*
 * Filling long tables a small page at a time takes a fifth of a report's time. @block is from
 * malloc(). All of it is advised, so that it stays one mapping, which realloc() can move.
 */
static inline void gp_want_huge_pages(void *block)
{
	uintptr_t skipped = (uintptr_t)block % sysconf(_SC_PAGESIZE);

	if (malloc_usable_size(block) >= GP_HUGE_PAGE_BYTES)
		madvise((char *)block - skipped, skipped + malloc_usable_size(block),
			MADV_HUGEPAGE);
}

#endif
