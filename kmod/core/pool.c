// SPDX-License-Identifier: GPL-2.0
/* The jobs that all devices share. A device takes them in batches, so this lock is rare. */

#include <linux/module.h>
#include <linux/vmalloc.h>

#include "state.h"
#include "tick.h"

#define MOST_JOBS (1 << 20)

static unsigned int max_jobs = 10240;
module_param(max_jobs, uint, 0444);
MODULE_PARM_DESC(max_jobs, "Jobs that can be in flight, on all devices together (default: 10240)");

static DEFINE_RAW_SPINLOCK(pool_lock);
static struct gpuprof_job *jobs;
static struct gpuprof_job *free_jobs;

int gpuprof_pool_init(void)
{
	unsigned int i;

	if (!max_jobs || max_jobs > MOST_JOBS) {
		pr_err("gpuprof: max_jobs must be from 1 to %u\n", MOST_JOBS);
		return -EINVAL;
	}
	jobs = vzalloc(array_size(max_jobs, sizeof(*jobs)));
	if (!jobs)
		return -ENOMEM;
	for (i = 1; i < max_jobs; i++)
		jobs[i - 1].next_free = &jobs[i];
	free_jobs = jobs;
	return 0;
}

void gpuprof_pool_exit(void)
{
	vfree(jobs);
}

static unsigned int move_batch(struct gpuprof_job **from, struct gpuprof_job **to)
{
	unsigned long flags = gpuprof_spin_lock(&pool_lock);
	unsigned int moved;

	for (moved = 0; moved < GPUPROF_POOL_BATCH && *from; moved++) {
		struct gpuprof_job *job = *from;

		*from = job->next_free;
		job->next_free = *to;
		*to = job;
	}
	raw_spin_unlock_irqrestore(&pool_lock, flags);
	return moved;
}

bool gpuprof_pool_take(struct gpuprof_device *dev)
{
	/* The first job on an idle device comes here. */
	gpuprof_tick_wake();
	dev->free_room -= move_batch(&free_jobs, &dev->free_jobs);
	return dev->free_jobs;
}

void gpuprof_pool_give(struct gpuprof_device *dev)
{
	dev->free_room += move_batch(&dev->free_jobs, &free_jobs);
}
