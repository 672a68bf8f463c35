// SPDX-License-Identifier: GPL-2.0

#include "state.h"
#include "view.h"

static struct gpuprof_instant instant(const struct gpuprof_device *dev)
{
	return (struct gpuprof_instant){ dev->since_ns, dev->now_ns, dev->epoch };
}

static u64 time_from_level(struct gpuprof_device *dev, unsigned int level)
{
	u64 sum_ns = 0;

	while (level <= dev->engine_count)
		sum_ns += dev->sum.level_ns[level++];
	return sum_ns;
}

/* The engine's open runs: those of @client, or if that is NULL all. */
static u64 open_ns(struct gpuprof_engine *engine, const struct gpuprof_client *client)
{
	struct gpuprof_model *model = &engine->model;
	struct gpuprof_lane *lane;
	u64 sum_ns = 0;

	for (lane = model->lane; lane < model->lane + model->lanes; lane++)
		if (lane->job &&
		    (!client ||
		     container_of(lane->job, struct gpuprof_job, model)->client == client))
			sum_ns += gpuprof_model_show(lane, engine->dev->now_ns);
	return sum_ns;
}

void gpuprof_view_device(struct gpuprof_device *dev, struct gpuprof_device_view *view)
{
	unsigned long flags = gpuprof_lock(dev);
	unsigned int why;

	gpuprof_device_advance(dev);
	view->at = instant(dev);
	view->counted_ns = time_from_level(dev, 0);
	view->busy_ns = time_from_level(dev, 1);
	view->overlap_ns = time_from_level(dev, 2);
	view->sum = dev->sum;
	view->in_flight = dev->in_flight;
	view->engine_count = dev->engine_count;
	view->khz = dev->khz;
	view->max_khz = dev->max_khz;
	view->top_khz = dev->top_khz;
	view->enabled = dev->enabled;
	gpuprof_unlock(dev, flags);

	view->dropped = 0;
	for (why = 0; why < GPUPROF_DROP_COUNT; why++)
		view->dropped += view->sum.dropped[why];
}

bool gpuprof_view_engine(struct gpuprof_device *dev, unsigned int index,
			 struct gpuprof_engine_view *view)
{
	unsigned long flags = gpuprof_lock(dev);
	bool exists = index < dev->engine_count;

	if (exists) {
		struct gpuprof_engine *engine = &dev->engines[index];
		u64 running_ns = open_ns(engine, NULL);

		view->at = instant(dev);
		view->desc = engine->desc;
		view->sum = engine->sum;
		view->sum.busy_ns += running_ns;
		view->sum.cycles += gpuprof_cycles(dev, running_ns);
		gpuprof_device_advance(dev);
		view->counted_ns = time_from_level(dev, 0);
		view->in_flight = engine->in_flight;
		view->running = engine->model.running;
		view->estimated = (engine->sum.flags | engine->model.flags) & GPUPROF_RUN_ESTIMATE;
	}
	gpuprof_unlock(dev, flags);
	return exists;
}

bool gpuprof_view_client(struct gpuprof_device *dev, unsigned int index,
			 struct gpuprof_client_view *view)
{
	unsigned long flags = gpuprof_lock(dev);
	bool exists = index <= dev->client_count;

	if (exists) {
		const struct gpuprof_client *client = index ? &dev->clients[index - 1] :
							      &dev->others;
		u64 running_ns = 0;
		unsigned int i;

		for (i = 0; client->in_flight && i < dev->engine_count; i++)
			running_ns += open_ns(&dev->engines[i], client);
		view->at = instant(dev);
		view->owner = client->owner;
		view->sum = client->sum;
		view->sum.busy_ns += running_ns;
		view->sum.cycles += gpuprof_cycles(dev, running_ns);
		view->in_flight = client->in_flight;
	}
	gpuprof_unlock(dev, flags);
	return exists;
}
