/* SPDX-License-Identifier: GPL-2.0 */
/* Whose a job is. Every job comes this way, so the common case is inline. */
#ifndef GPUPROF_CLIENT_H
#define GPUPROF_CLIENT_H

#include <linux/hardirq.h>
#include <linux/hash.h>
#include <linux/sched.h>

#include "cgroup.h"
#include "gpuprof_events.h"
#include "state.h"

/* A kprobe that traps is accounted as an NMI, and so also as one hard interrupt. */
static inline bool gpuprof_in_process(void)
{
	unsigned int count = preempt_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET);

	return (likely(!count) || count == NMI_OFFSET + HARDIRQ_OFFSET) &&
	       !(current->flags & PF_KTHREAD);
}

/* Needs no lock, only that preemption be off, which keeps the group leader. */
static inline void gpuprof_owner_fill(struct gpuprof_owner *owner)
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

/* Takes the device's lock. Returns whether the process was a client that had not yet exited. */
bool gpuprof_client_exit(struct gpuprof_device *dev, const struct gpuprof_owner *owner);

/* The rest is called with the device's lock held. */

struct gpuprof_client *gpuprof_client_add(struct gpuprof_device *dev,
					  const struct gpuprof_owner *owner);
void gpuprof_client_find_cgroup(struct gpuprof_device *dev, struct gpuprof_client *client);
void gpuprof_client_announce(struct gpuprof_device *dev, struct gpuprof_client *client);

static inline struct hlist_head *gpuprof_client_bucket(struct gpuprof_device *dev, int tgid)
{
	return &dev->client_table[hash_32(tgid, GPUPROF_CLIENT_HASH_BITS)];
}

static inline struct gpuprof_client *gpuprof_client_find(struct gpuprof_device *dev,
							 const struct gpuprof_owner *owner)
{
	struct gpuprof_client *client;

	hlist_for_each_entry(client, gpuprof_client_bucket(dev, owner->tgid), node)
		if (likely(client->owner.tgid == owner->tgid &&
			   client->owner.start_ns == owner->start_ns))
			break;
	return client;
}

/* The client for a job of @owner, with its name and its cgroup up to date. */
static __always_inline struct gpuprof_client *gpuprof_client_get(struct gpuprof_device *dev,
								 const struct gpuprof_owner *owner)
{
	struct gpuprof_client *client = gpuprof_client_find(dev, owner);

	if (likely(client)) {
		/* The name changes at exec. */
		memcpy(client->owner.comm, owner->comm, GPUPROF_COMM_LEN);
		client->recent = true;
	} else {
		client = gpuprof_client_add(dev, owner);
	}
	if (unlikely(client->cgroup_id != gpuprof_cgroup_current_id() ||
		     client->cgroup_id != client->cgroup->id))
		gpuprof_client_find_cgroup(dev, client);
	if (trace_gpuprof_process_enabled())
		gpuprof_client_announce(dev, client);
	return client;
}

#endif
