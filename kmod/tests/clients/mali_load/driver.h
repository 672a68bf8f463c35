/* SPDX-License-Identifier: GPL-2.0 */
/* How mali_load submits a job to each driver. A failure ends the program. */
#ifndef MALI_LOAD_DRIVER_H
#define MALI_LOAD_DRIVER_H

#include <stdbool.h>

#include "kmod/tests/gpu/mali/job.h"

/* Each job in flight has a place, from 0, which a later job takes once it has been waited for. */
#define MAX_DEPTH 255

struct job {
	union mali_job description;
	unsigned int engine;
	unsigned int place;
	/* The place of the job that it depends on, or -1. */
	int after;
	/* Below, at or above 0. Only kbase has priorities. */
	int priority;
};

struct driver {
	void (*start)(int device, unsigned int depth);
	void (*submit)(int device, const struct job *job);
	void (*wait)(int device, unsigned int place);
};

extern const struct driver kbase, panfrost, lima;

#endif
