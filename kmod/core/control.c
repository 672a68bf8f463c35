// SPDX-License-Identifier: GPL-2.0
/* What happens to all devices at once: the tick, resets, stopping, and drivers that leave. */

#include <linux/module.h>
#include <linux/mutex.h>

#include "control.h"
#include "gpuprof_events.h"
#include "state.h"
#include "tick.h"
#include "unseen.h"

static unsigned int job_timeout_s = 60;
module_param(job_timeout_s, uint, 0644);
MODULE_PARM_DESC(
	job_timeout_s,
	"Seconds after which a job whose end may have been missed is given up; 0 for never (default: 60)");

/* Makes resetting and stopping take turns, and guards the epoch. */
static DEFINE_MUTEX(control_lock);
static u64 epoch;

int gpuprof_core_init(void)
{
	int err = gpuprof_pool_init();

	if (err)
		return err;
	epoch = 0;
	err = gpuprof_devices_init();
	if (err)
		gpuprof_pool_exit();
	return err;
}

void gpuprof_core_exit(void)
{
	gpuprof_devices_exit();
	gpuprof_pool_exit();
}

/* A job that waits its turn is not silent while its engine finishes others. */
static u64 last_heard_ns(const struct gpuprof_job *job)
{
	u64 heard_ns = job->model.queued_ns;

	if (gpuprof_model_holds(&job->model))
		heard_ns = max(job->model.submit_ns, heard_ns + job->model.wait_ns);
	if (job->model.state == GPUPROF_JOB_WAITING ||
	    (job->model.state == GPUPROF_JOB_RUNNING && !job->run_ns))
		heard_ns = max(heard_ns, job->engine->finished_ns);
	return heard_ns;
}

static enum gpuprof_drop drop_if_silent(struct gpuprof_device *dev, struct gpuprof_job *job,
					const void *unused)
{
	u64 timeout_ns = (u64)READ_ONCE(job_timeout_s) * NSEC_PER_SEC;
	bool overtaken = job->model.state == GPUPROF_JOB_OVERTAKEN;

	/* Its completion may only be late, so it gets a whole tick. */
	if (overtaken && job->overdue)
		return GPUPROF_DROP_LOST;
	job->overdue = overtaken;
	/* Its end will be reported, so silence means only that it is slow, or waits. */
	if (job->engine && job->engine->desc.reports_ends)
		return GPUPROF_KEEP;
	if (timeout_ns && dev->now_ns - last_heard_ns(job) > timeout_ns)
		return GPUPROF_DROP_TIMEOUT;
	return GPUPROF_KEEP;
}

bool gpuprof_core_tick(void)
{
	bool needed = trace_gpuprof_job_complete_enabled() || trace_gpuprof_freq_enabled() ||
		      trace_gpuprof_status_enabled();
	struct gpuprof_device *dev = NULL;

	while ((dev = gpuprof_device_next(dev))) {
		unsigned long flags = gpuprof_lock(dev);

		gpuprof_runs_flush(dev, GPUPROF_LONG_RUN_NS);
		gpuprof_clock_announce(dev);
		needed |= dev->in_flight != 0;
		/*
		 * An idle device must not sit on jobs that others could use. And its next job
		 * then has to go to the pool, which wakes the tick.
		 */
		while (!dev->in_flight && dev->free_jobs)
			gpuprof_pool_give(dev);
		gpuprof_unlock(dev, flags);
		gpuprof_jobs_sweep(dev, drop_if_silent, NULL);
	}
	return needed;
}

static void reset_device(struct gpuprof_device *dev)
{
	unsigned int i;

	gpuprof_runs_flush(dev, 0);
	memset(&dev->sum, 0, sizeof(dev->sum));
	for (i = 0; i < dev->engine_count; i++)
		memset(&dev->engines[i].sum, 0, sizeof(dev->engines[i].sum));
	for (i = 0; i < dev->client_count; i++)
		memset(&dev->clients[i].sum, 0, sizeof(dev->clients[i].sum));
	for (i = 0; i < dev->cgroup_count; i++)
		memset(&dev->cgroups[i].sum, 0, sizeof(dev->cgroups[i].sum));
	memset(&dev->others.sum, 0, sizeof(dev->others.sum));
	memset(&dev->clocked, 0, sizeof(dev->clocked));
	gpuprof_clock_find_row(dev);
	dev->sum.carried = dev->in_flight;
	dev->level_since_ns = dev->now_ns;
	dev->since_ns = dev->now_ns;
	dev->epoch = epoch;
}

void gpuprof_core_reset(void)
{
	struct gpuprof_device *dev = NULL;

	mutex_lock(&control_lock);
	gpuprof_devices_set(gpuprof_enabled(), ++epoch);
	gpuprof_unseen_reset();
	gpuprof_tick_wake();
	while ((dev = gpuprof_device_next(dev))) {
		unsigned long flags = gpuprof_lock(dev);

		if (dev->epoch != epoch)
			reset_device(dev);
		gpuprof_unlock(dev, flags);
	}
	mutex_unlock(&control_lock);
}

static enum gpuprof_drop drop_always(struct gpuprof_device *dev, struct gpuprof_job *job,
				     const void *why)
{
	return *(const enum gpuprof_drop *)why;
}

void gpuprof_core_enable(bool enable)
{
	static const enum gpuprof_drop why = GPUPROF_DROP_DISABLED;
	struct gpuprof_device *dev = NULL;

	mutex_lock(&control_lock);
	gpuprof_devices_set(enable, epoch);
	while ((dev = gpuprof_device_next(dev))) {
		unsigned long flags = gpuprof_lock(dev);

		gpuprof_device_advance(dev);
		dev->enabled = enable;
		gpuprof_unlock(dev, flags);
		if (!enable)
			gpuprof_jobs_sweep(dev, drop_always, &why);
	}
	mutex_unlock(&control_lock);
}

/* A job that has no engine yet belongs to whichever backend feeds its device. */
static enum gpuprof_drop drop_if_fed_by(struct gpuprof_device *dev, struct gpuprof_job *job,
					const void *backend)
{
	bool ours = job->engine ? !strcmp(job->engine->desc.backend, backend) :
				  !dev->engine_count || gpuprof_device_fed_by(dev, backend);

	return ours ? GPUPROF_DROP_DETACHED : GPUPROF_KEEP;
}

void gpuprof_backend_gone(const char *backend)
{
	struct gpuprof_device *dev = NULL;

	gpuprof_handles_forget();
	while ((dev = gpuprof_device_next(dev)))
		gpuprof_jobs_sweep(dev, drop_if_fed_by, backend);
}

void gpuprof_device_gone(const char *name)
{
	static const enum gpuprof_drop why = GPUPROF_DROP_DETACHED;
	struct gpuprof_device *dev = gpuprof_device_named(name);
	unsigned long flags;

	gpuprof_handles_forget();
	if (!dev)
		return;
	gpuprof_jobs_sweep(dev, drop_always, &why);

	flags = gpuprof_lock(dev);
	gpuprof_device_advance(dev);
	dev->khz = 0;
	dev->max_khz = 0;
	dev->clock = NULL;
	gpuprof_unlock(dev, flags);
}
