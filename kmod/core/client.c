// SPDX-License-Identifier: GPL-2.0
/* Processes. When the table is full, an idle one is folded into "(others)". */

#include "books.h"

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
	dev->others.sum.jobs += client->sum.jobs;
	dev->others.sum.busy_ns += client->sum.busy_ns;
	dev->others.sum.wait_ns += client->sum.wait_ns;
	dev->others.sum.cycles += client->sum.cycles;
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
	*client = (struct gpuprof_client){ .owner = *owner };
	hlist_add_head(&client->node, gpuprof_client_bucket(dev, owner->tgid));
	return client;
}
