// SPDX-License-Identifier: GPL-2.0
/*
 * The hook layer leaves out a scheduler that was built outside the kernel's tree. But a
 * module can claim to be in-tree, or be built from other headers than gpuprof was. So
 * the first job is also checked for what holds of every job.
 */

#include <linux/ctype.h>
#include <linux/uaccess.h>

#include "compat/drm.h"
#include "drm_sched_layout.h"

#define FETCH(to, from) (!copy_from_kernel_nofault(&(to), &(from), sizeof(to)))

/* Text up to a terminator, or for as long as any name that gpuprof keeps. */
static bool is_name(const char *name)
{
	unsigned int i;
	char letter;

	for (i = 0; i < 64; i++) {
		if (!FETCH(letter, name[i]))
			return false;
		if (!letter)
			return i;
		if (!isascii(letter) || !isprint(letter))
			return false;
	}
	return true;
}

static bool device_fits(const struct device *dev)
{
	const struct device_driver *driver;
	const char *name, *early_name;

	return FETCH(name, dev->kobj.name) && FETCH(early_name, dev->init_name) &&
	       is_name(early_name ?: name) && FETCH(driver, dev->driver) &&
	       (!driver || (FETCH(name, driver->name) && is_name(name)));
}

static bool scheduler_fits(const struct drm_gpu_scheduler *sched)
{
	const struct device *dev;
	const char *name;
	char last;

	if (!FETCH(name, sched->name) || (name && !is_name(name)) ||
	    !FETCH(last, ((const char *)(sched + 1))[-1]))
		return false;
	dev = gpuprof_sched_device(sched);
	return !dev || device_fits(dev);
}

bool gpuprof_sched_job_fits(const struct drm_sched_job *job)
{
	const struct drm_gpu_scheduler *sched, *fence_sched;
	const struct drm_sched_fence *fence;
	u64 scheduled, finished;

	return FETCH(fence, job->s_fence) && FETCH(sched, job->sched) &&
	       FETCH(fence_sched, fence->sched) && fence_sched == sched &&
	       FETCH(scheduled, fence->scheduled.context) &&
	       FETCH(finished, fence->finished.context) && finished == scheduled + 1 &&
	       scheduler_fits(sched);
}
