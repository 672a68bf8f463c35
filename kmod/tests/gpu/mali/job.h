/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What mali_load tells the model about a job. No driver looks at the address of a job's commands,
 * so the description travels in its place, and the model needs neither memory nor an MMU.
 */
#ifndef MODEL_MALI_JOB_H
#define MODEL_MALI_JOB_H

#include <linux/types.h>

enum mali_fate {
	MALI_FINISHES,
	/* At the end of its time. */
	MALI_FAULTS,
	/* It heeds no request to stop, and runs until the GPU is reset. */
	MALI_HANGS,
};

union mali_job {
	__u64 address;
	struct {
		__u64 alignment : 6;
		__u64 fate : 2;
		__u64 length_us : 24;
		__u64 seqno : 22;
		__u64 tag : 10;
	};
};

#endif
