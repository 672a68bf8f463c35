/* SPDX-License-Identifier: GPL-2.0 */
/* What a backend that polls a clock asks of the core. */
#ifndef GPUPROF_CLOCK_H
#define GPUPROF_CLOCK_H

#include <linux/types.h>

struct gpuprof_device;

/**
 * struct gpuprof_clock_need - whether a device's clock is worth reading
 * @jobs: a count that changes whenever a job is queued
 * @busy: an engine is running a job now
 * @known: the device has a clock already
 */
struct gpuprof_clock_need {
	u64 jobs;
	bool busy;
	bool known;
};

/* Any context but NMI. */
struct gpuprof_clock_need gpuprof_clock_need(struct gpuprof_device *dev);

#endif
