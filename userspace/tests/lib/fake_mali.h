/* SPDX-License-Identifier: GPL-2.0 */
/* The ioctls of kbase and panfrost, for a GPU that a test describes. */
#ifndef GP_TESTS_FAKE_MALI_H
#define GP_TESTS_FAKE_MALI_H

#include <stdbool.h>
#include <stdint.h>

enum fake_driver {
	FAKE_KBASE_UK,
	FAKE_KBASE_VINSTR,
	FAKE_KBASE_KINSTR,
	FAKE_PANFROST
};

struct fake_gpu {
	uint32_t id;
	uint64_t core_mask, l2_mask;
	unsigned int l2_slices;
	/* A letter for each block of a dump: Front end, Tiler, L2, Core, or - for a hole. */
	const char *layout;
};

struct fake_mali {
	enum fake_driver driver;
	struct fake_gpu gpu;
	int enable_errno; /* panfrost */
	int bad_dump; /* the one, counted from 1, in which a counter overflows */
	int busy_dump; /* the request that is refused with EBUSY; panfrost's times out */
	int fatal_dump; /* the request that fails with ENODEV */

	int requests, dumps; /* atomic */
	int reader_fd;
	uint64_t enabled[4];
};

/* What each dump counts at an offset of its nth block. The first holds stale counts instead. */
static inline uint32_t fake_count(unsigned int nth, unsigned int offset)
{
	return 1000 * (nth + 1) + offset;
}

/* Returns as a system call does: a result, or minus an error number. */
int fake_mali_ioctl(struct fake_mali *mali, unsigned long request, void *args);

#endif
