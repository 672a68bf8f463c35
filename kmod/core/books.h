/* SPDX-License-Identifier: GPL-2.0 */
/* The steps taken for every job, inline for speed. The device's lock is held. */
#ifndef GPUPROF_BOOKS_H
#define GPUPROF_BOOKS_H

#include <linux/hardirq.h>
#include <linux/hash.h>
#include <linux/sched.h>

#include "state.h"

/* A kprobe that traps is accounted as an NMI, and so also as one hard interrupt. */
static __always_inline bool gpuprof_in_process(void)
{
	unsigned int count = preempt_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET);

	return (likely(!count) || count == NMI_OFFSET + HARDIRQ_OFFSET) &&
	       !(current->flags & PF_KTHREAD);
}

/* Needs no lock, only that preemption be off, which keeps the group leader. */
static __always_inline void gpuprof_owner_fill(struct gpuprof_owner *owner)
{
	const struct task_struct *leader = current->group_leader;

	if (unlikely(!gpuprof_in_process())) {
		*owner = gpuprof_owner_driver;
		return;
	}
	owner->tgid = current->tgid;
	owner->pid = current->pid;
	owner->start_ns = leader->start_time;
	memcpy(owner->comm, leader->comm, GPUPROF_COMM_LEN);
	owner->comm[GPUPROF_COMM_LEN - 1] = '\0';
}

static inline struct hlist_head *gpuprof_client_bucket(struct gpuprof_device *dev, int tgid)
{
	return &dev->client_table[hash_32(tgid, GPUPROF_CLIENT_HASH_BITS)];
}

static __always_inline struct gpuprof_client *gpuprof_client_get(struct gpuprof_device *dev,
								 const struct gpuprof_owner *owner)
{
	struct gpuprof_client *client;

	hlist_for_each_entry(client, gpuprof_client_bucket(dev, owner->tgid), node) {
		if (likely(client->owner.tgid == owner->tgid &&
			   client->owner.start_ns == owner->start_ns)) {
			/* The name changes at exec. */
			memcpy(client->owner.comm, owner->comm, GPUPROF_COMM_LEN);
			client->recent = true;
			return client;
		}
	}
	return gpuprof_client_add(dev, owner);
}

/* Takes a job that its engine no longer counts off the books. */
static __always_inline void gpuprof_job_free(struct gpuprof_device *dev, struct gpuprof_job *job)
{
	__hlist_del(&job->node);
	job->client->in_flight--;
	dev->in_flight--;
	job->next_free = dev->free_jobs;
	dev->free_jobs = job;
	if (unlikely(!--dev->free_room))
		gpuprof_pool_give(dev);
}

/* The engine was not @busy, and now is. */
static __always_inline void gpuprof_engine_turn(struct gpuprof_device *dev,
						struct gpuprof_engine *engine, bool busy)
{
	gpuprof_level_advance(dev);
	engine->busy = busy;
	dev->level += busy ? 1 : -1;
}

/* Follows each call into the model that may start or end an engine's work. */
static inline void gpuprof_engine_settle(struct gpuprof_device *dev, struct gpuprof_engine *engine)
{
	if (engine->busy != !!engine->model.running)
		gpuprof_engine_turn(dev, engine, !engine->busy);
}

#endif
