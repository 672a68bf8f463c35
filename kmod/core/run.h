/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adds each run to the accumulators and reports it, so that the two always agree.
 * Inline for speed. The device's lock is held.
 */
#ifndef GPUPROF_RUN_H
#define GPUPROF_RUN_H

#include "books.h"
#include "gpuprof_events.h"

void gpuprof_run_report(const struct gpuprof_job *job, u64 end_ns, u64 run_ns, u64 cycles,
			unsigned int flags);

static __always_inline u64 add_run(struct gpuprof_engine *engine, struct gpuprof_client *client,
				   u64 run_ns, unsigned int flags)
{
	u64 cycles = gpuprof_cycles(engine->dev, run_ns);

	engine->sum.flags |= flags;
	engine->sum.busy_ns += run_ns;
	client->sum.busy_ns += run_ns;
	if (cycles) {
		engine->sum.cycles += cycles;
		client->sum.cycles += cycles;
	}
	return cycles;
}

static __always_inline void add_wait(struct gpuprof_engine *engine, struct gpuprof_client *client,
				     u64 wait_ns)
{
	engine->sum.waits++;
	engine->sum.wait_ns += wait_ns;
	client->sum.wait_ns += wait_ns;
	if (wait_ns > engine->sum.max_wait_ns)
		engine->sum.max_wait_ns = wait_ns;
}

static __always_inline void add_job(struct gpuprof_device *dev, struct gpuprof_engine *engine,
				    struct gpuprof_job *job)
{
	u64 latency_us = div_u64(dev->now_ns - job->model.queued_ns, NSEC_PER_USEC);

	dev->sum.finished++;
	engine->finished_ns = dev->now_ns;
	engine->in_flight--;
	engine->sum.jobs++;
	if (unlikely(job->error))
		engine->sum.errors++;
	if (job->run_ns > engine->sum.max_run_ns)
		engine->sum.max_run_ns = job->run_ns;
	engine->sum.latency[min_t(unsigned int, fls64(latency_us), GPUPROF_LATENCY_BUCKETS - 1)]++;
	job->client->sum.jobs++;
}

static __always_inline void gpuprof_run_book(struct gpuprof_model *model,
					     struct gpuprof_model_job *part, u64 start_ns,
					     u64 end_ns, unsigned int flags)
{
	struct gpuprof_engine *engine = container_of(model, struct gpuprof_engine, model);
	struct gpuprof_job *job = container_of(part, struct gpuprof_job, model);
	struct gpuprof_device *dev = engine->dev;
	struct gpuprof_client *client = job->client;
	u64 run_ns = end_ns - start_ns;
	u64 cycles = add_run(engine, client, run_ns, flags);

	job->run_ns += run_ns;
	if (!(flags & (GPUPROF_RUN_CONTINUED | GPUPROF_RUN_WAIT_UNKNOWN)))
		add_wait(engine, client, part->wait_ns);

	if (trace_gpuprof_job_complete_enabled())
		gpuprof_run_report(job, end_ns, run_ns, cycles, flags);

	if (likely(!(flags & GPUPROF_RUN_PARTIAL))) {
		add_job(dev, engine, job);
		gpuprof_job_free(dev, job);
	} else if (flags & GPUPROF_RUN_PREEMPTED) {
		engine->sum.preemptions++;
	}
}

#endif
