// SPDX-License-Identifier: GPL-2.0
/* Samples that name a device in their own way, and are tied to one after the last event. */
#include "common/rings.h"
#include "timeline/state.h"

struct named_clock {
	struct gp_clock_sample sample;
	const char *dev;
	enum gp_clock_origin origin;
};

struct named_pmu {
	struct gp_pmu_sample sample;
	const char *dev, *engine;
};

static GArray *table(GArray **array, size_t row_size)
{
	*array = *array ?: g_array_new(FALSE, FALSE, row_size);
	return *array;
}

void gp_build_named_clock(struct gp_builder *builder, const char *dev, enum gp_clock_origin origin,
			  int64_t time_ns, uint32_t khz)
{
	struct named_clock clock = { { time_ns, khz },
				     g_string_chunk_insert_const(builder->strings, dev),
				     origin };

	gp_build_row(builder, table(&builder->named_clocks, sizeof(clock)), &clock,
		     "clock samples");
}

void gp_build_pmu(struct gp_builder *builder, const char *dev, const char *engine,
		  const struct gp_pmu_sample *sample)
{
	struct named_pmu pmu = { *sample, g_string_chunk_insert_const(builder->strings, dev),
				 engine ? g_string_chunk_insert_const(builder->strings, engine) :
					  NULL };

	gp_build_row(builder, table(&builder->named_pmu, sizeof(pmu)), &pmu, "PMU samples");
}

static const char *device_name(const struct gp_timeline *timeline, uint32_t device)
{
	return g_array_index(timeline->devices, struct gp_device, device).name;
}

static int32_t working_device(const struct gp_builder *builder, const struct named_clock *clock)
{
	const struct gp_timeline *timeline = builder->timeline;

	for (uint32_t i = 0; i < timeline->engines->len; i++) {
		uint16_t device = g_array_index(timeline->engines, struct gp_engine, i).device;

		if (builder->engines[i].runs && !builder->engines[i].dropped &&
		    !strcmp(device_name(timeline, device), clock->dev))
			return device;
	}
	return clock->origin == GP_CLOCK_OF_ANY ? -1 : gp_only_device(builder);
}

void gp_finish_clocks(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	bool noted[GP_MAX_DEVICES] = {}, seen[GP_MAX_DEVICES] = {};
	const char *dev = NULL;
	int32_t device = -1;

	if (!builder->named_clocks || timeline->clock_samples->len)
		return;
	gp_array_for_each(struct named_clock, clock, builder->named_clocks) {
		if (clock->dev != dev)
			device = working_device(builder, clock);
		dev = clock->dev;
		if (device < 0)
			continue;
		(clock->origin == GP_CLOCK_NOTED ? noted : seen)[device] = true;
		clock->sample.device = device;
		gp_build_clock(builder, &clock->sample);
	}
	for (uint32_t i = 0; i < timeline->devices->len; i++)
		if (noted[i] && !seen[i])
			gp_warn(timeline->warnings, "clock-assumed",
				"%s: the clock was read once, at the start, and no change was recorded; cycles assume that it stayed",
				device_name(timeline, i));
}

/* Its own engine, or else the class that stands for it, as under GuC. Or -1. */
static int engine_of(const struct gp_timeline *timeline, struct named_pmu *pmu)
{
	int found = -1;

	for (uint32_t i = 0; i < timeline->engines->len; i++) {
		const struct gp_engine *engine = &g_array_index(timeline->engines, struct gp_engine,
								i);

		if (strcmp(device_name(timeline, engine->device), pmu->dev))
			continue;
		if (!strcmp(engine->name, pmu->engine))
			return i;
		if (engine->width != 1 && gpuprof_engine_is_instance(pmu->engine, engine->name))
			found = i;
	}
	if (found >= 0)
		pmu->sample.instance = (uint8_t)(pmu->engine[strlen(pmu->engine) - 1] - '0') %
				       GPUPROF_MAX_WIDTH;
	return found;
}

void gp_finish_pmu(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;

	if (!builder->named_pmu)
		return;
	gp_array_for_each(struct named_pmu, pmu, builder->named_pmu) {
		int row = pmu->engine ? engine_of(timeline, pmu) : -1;

		for (uint32_t i = 0; !pmu->engine && i < timeline->devices->len; i++)
			if (!strcmp(device_name(timeline, i), pmu->dev))
				row = i;
		pmu->sample.of = row;
		if (row >= 0)
			g_array_append_val(timeline->pmu_samples, pmu->sample);
	}
}
