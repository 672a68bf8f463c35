// SPDX-License-Identifier: GPL-2.0

#include "state.h"
#include "view.h"

/* A reading this old still counts as current, so that one file cuts each run only once. */
#define FRESH_NS NSEC_PER_MSEC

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

/* An engine that firmware schedules has no open runs to show, so its runs are emitted now. */
static void flush_shares(struct gpuprof_engine *engine)
{
	if (engine->shares.count)
		gpuprof_shares_flush(&engine->shares, engine->dev->now_ns, FRESH_NS);
}

/* The engine's open runs: those of @owner, which is a client or a cgroup, or if that is NULL all. */
static u64 open_ns(struct gpuprof_engine *engine, const void *owner)
{
	struct gpuprof_model *model = &engine->model;
	struct gpuprof_lane *lane;
	u64 sum_ns = 0;

	flush_shares(engine);
	for (lane = model->lane; lane < model->lane + model->lanes; lane++) {
		const struct gpuprof_job *job;

		if (!lane->job || gpuprof_lane_stalled(lane))
			continue;
		job = gpuprof_job_of(lane->job);
		if (!owner || job->client == owner || job->cgroup == owner)
			sum_ns += gpuprof_model_show(lane, engine->dev->now_ns);
	}
	return sum_ns;
}

/* Copies the sums of a client or a cgroup, with its open runs added. */
static void copy_sums(struct gpuprof_device *dev, const void *owner, bool in_flight,
		      const struct gpuprof_client_figures *sum, struct gpuprof_client_figures *copy)
{
	u64 running_ns = 0;
	unsigned int i;

	for (i = 0; in_flight && i < dev->engine_count; i++)
		running_ns += open_ns(&dev->engines[i], owner);
	*copy = *sum;
	copy->busy_ns += running_ns;
	copy->cycles += gpuprof_cycles(dev, running_ns);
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
		if (gpuprof_lane_stalled(engine->model.lane))
			view->sum.stalled_ns += gpuprof_model_show(engine->model.lane, dev->now_ns);
		gpuprof_device_advance(dev);
		view->counted_ns = time_from_level(dev, 0);
		view->in_flight = engine->in_flight;
		view->running = engine->model.running;
		view->estimated = (engine->sum.flags | engine->model.flags) & GPUPROF_RUN_ESTIMATE;
		view->guessed = engine->model.flags & GPUPROF_RUN_GUESSED;
		view->metered = engine->shares.model && !view->guessed;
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
		bool same_cgroup = client->cgroup->id == client->cgroup_id;

		copy_sums(dev, client, client->in_flight, &client->sum, &view->sum);
		view->at = instant(dev);
		view->owner = client->owner;
		view->in_flight = client->in_flight;
		strscpy(view->cgroup, same_cgroup ? client->cgroup->path : "",
			sizeof(view->cgroup));
	}
	gpuprof_unlock(dev, flags);
	return exists;
}

bool gpuprof_view_cgroup(struct gpuprof_device *dev, unsigned int index,
			 struct gpuprof_cgroup_view *view)
{
	unsigned long flags = gpuprof_lock(dev);
	bool exists = index < dev->cgroup_count;

	if (exists) {
		const struct gpuprof_cgroup *cgroup = &dev->cgroups[index];

		copy_sums(dev, cgroup, cgroup->in_flight, &cgroup->sum, &view->sum);
		view->at = instant(dev);
		view->id = cgroup->id;
		view->in_flight = cgroup->in_flight;
		strscpy(view->path, cgroup->path, sizeof(view->path));
	}
	gpuprof_unlock(dev, flags);
	return exists;
}
