// SPDX-License-Identifier: GPL-2.0
/* Processes. When the table is full, an idle one is folded into "(others)". */

#include "client.h"
#include "events.h"

#define EVICTION_STEPS 32

const struct gpuprof_owner gpuprof_owner_driver = {
	.tgid = GPUPROF_TGID_DRIVER,
	.comm = "(driver)",
};

const struct gpuprof_owner gpuprof_owner_unknown = {
	.tgid = GPUPROF_TGID_UNKNOWN,
	.pid = GPUPROF_TGID_UNKNOWN,
	.comm = "(unknown)",
};

void gpuprof_owner_current(struct gpuprof_owner *owner)
{
	preempt_disable();
	gpuprof_owner_fill(owner);
	preempt_enable();
}

/* Prefers a client that has queued nothing since the search last passed it. */
static struct gpuprof_client *find_idle(struct gpuprof_device *dev)
{
	struct gpuprof_client *idle = NULL;
	unsigned int step;

	for (step = 0; step < EVICTION_STEPS; step++) {
		struct gpuprof_client *client = &dev->clients[dev->evict_next];

		dev->evict_next = (dev->evict_next + 1) % GPUPROF_MAX_CLIENTS;
		if (client->in_flight)
			continue;
		if (!client->recent)
			return client;
		client->recent = false;
		idle = client;
	}
	return idle;
}

static struct gpuprof_client *evict(struct gpuprof_device *dev)
{
	struct gpuprof_client *client = find_idle(dev);

	if (!client || client->sum.jobs || client->sum.busy_ns)
		dev->sum.clients_evicted++;
	if (!client)
		return NULL;
	gpuprof_sums_add(&dev->others.sum, &client->sum);
	hlist_del(&client->node);
	return client;
}

struct gpuprof_client *gpuprof_client_add(struct gpuprof_device *dev,
					  const struct gpuprof_owner *owner)
{
	struct gpuprof_client *client;

	/* A backend may know owners apart, by start_ns, without knowing their processes. */
	if (owner->tgid == GPUPROF_TGID_UNKNOWN && !owner->start_ns)
		return &dev->others;
	if (dev->client_count < GPUPROF_MAX_CLIENTS)
		client = &dev->clients[dev->client_count++];
	else
		client = evict(dev);
	if (!client)
		return &dev->others;
	*client = (struct gpuprof_client){ .owner = *owner, .cgroup = dev->cgroups };
	hlist_add_head(&client->node, gpuprof_client_bucket(dev, owner->tgid));
	return client;
}

/* A job may be queued by a worker on its owner's behalf. The owner's last cgroup then stands. */
void gpuprof_client_find_cgroup(struct gpuprof_device *dev, struct gpuprof_client *client)
{
	if (client->owner.tgid > 0 && client->owner.tgid == current->tgid)
		client->cgroup = gpuprof_cgroup_get_current(dev);
	else if (client->cgroup_id != client->cgroup->id)
		client->cgroup = dev->cgroups;
	if (client->cgroup_id != client->cgroup->id)
		client->announced_ns = 0;
	client->cgroup_id = client->cgroup->id;
}

/* The event is repeated because a recording may have lost it, or may keep only its last seconds. */
void gpuprof_client_announce(struct gpuprof_device *dev, struct gpuprof_client *client)
{
	if (client->owner.tgid <= 0 ||
	    (dev->now_ns - client->announced_ns < NSEC_PER_SEC &&
	     client->announced_ns > atomic64_read(&gpuprof_event_enabled_ns)))
		return;
	client->announced_ns = dev->now_ns;
	trace_gpuprof_process(&client->owner, client->cgroup_id, client->cgroup->path);
}

bool gpuprof_client_exit(struct gpuprof_device *dev, const struct gpuprof_owner *owner)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_client *client = gpuprof_client_find(dev, owner);
	bool first = client && !client->exited;

	if (first)
		client->exited = true;
	gpuprof_unlock(dev, flags);
	return first;
}
