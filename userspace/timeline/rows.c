// SPDX-License-Identifier: GPL-2.0
/* Adds to the timeline what the decoders find. */

#include "timeline/state.h"
#include "util/pages.h"

struct gp_timeline *gp_build_timeline(struct gp_builder *builder)
{
	return builder->timeline;
}

void gp_build_fail(struct gp_builder *builder, const char *format, ...)
{
	va_list args;

	if (builder->error)
		return;
	va_start(args, format);
	builder->error = g_strdup_vprintf(format, args);
	va_end(args);
}

bool gp_build_failed(const struct gp_builder *builder)
{
	return builder->error;
}

bool gp_build_within(struct gp_builder *builder, size_t count, size_t limit, const char *what)
{
	if (count > limit)
		gp_build_fail(
			builder,
			"it has more than %zu %s, which is the limit; record less, or split it",
			limit, what);
	return count <= limit;
}

bool gp_has_room(struct gp_builder *builder, struct gp_text name, GArray *rows, size_t limit,
		 const char *what)
{
	/* The first row is always made, so that index 0 can stand in after a failure. */
	return (gp_build_within(builder, name.length, GP_MAX_NAME_BYTES, "bytes in a name") &&
		gp_build_within(builder, rows->len + 1, limit, what)) ||
	       !rows->len;
}

static uint32_t find_device(struct gp_builder *builder, struct gp_text text)
{
	struct gp_name name = { GP_NAME_DEVICE, .text = text };
	GArray *devices = builder->timeline->devices;
	struct gp_device device = {};

	if (gp_names_find(&builder->names, &name))
		return name.index;
	if (!gp_has_room(builder, name.text, devices, GP_MAX_DEVICES, "devices"))
		return 0;
	device.name = gp_text_dup(text);
	g_array_append_val(devices, device);
	return gp_names_add(&builder->names, name, devices->len - 1);
}

uint32_t gp_build_device(struct gp_builder *builder, struct gp_text text)
{
	struct gp_name name = { GP_NAME_DEVICE, .text = text };
	const struct gp_name *recent = gp_names_recent(&builder->names, name);

	return recent ? recent->index : find_device(builder, text);
}

uint32_t gp_build_numbered_device(struct gp_builder *builder, const char *stem, uint32_t number)
{
	struct gp_name name = { GP_NAME_NUMBERED_DEVICE, { number }, gp_text_of(stem) };
	char text[GPUPROF_DEV_LEN];

	if (gp_names_find(&builder->names, &name))
		return name.index;
	g_snprintf(text, sizeof(text), "%s%u", stem, number);
	return gp_names_add(&builder->names, name, gp_build_device(builder, gp_text_of(text)));
}

uint32_t gp_build_engine(struct gp_builder *builder, enum gp_witness witness, uint32_t device,
			 struct gp_text text, unsigned int width)
{
	struct gp_name name = { GP_NAME_ENGINE, { device, witness }, text };
	const struct gp_name *recent = gp_names_recent(&builder->names, name);
	GArray *engines = builder->timeline->engines;
	struct gp_engine engine = { .device = device, .width = width };

	if (recent)
		return recent->index;
	if (gp_names_find(&builder->names, &name))
		return name.index;
	if (!gp_has_room(builder, text, engines, GP_MAX_ENGINES, "engines"))
		return 0;
	engine.name = gp_text_dup(text);
	builder->engines[engines->len].witness = witness;
	g_array_append_val(engines, engine);
	return gp_names_add(&builder->names, name, engines->len - 1);
}

void gp_build_doubtful_engine(struct gp_builder *builder, uint32_t engine)
{
	builder->engines[engine].doubtful = true;
}

void gp_build_unseen(struct gp_builder *builder, struct gp_text dev, const char *what,
		     bool whole_driver)
{
	uint32_t index = gp_build_device(builder, dev);
	struct gp_device *device = &g_array_index(builder->timeline->devices, struct gp_device,
						  index);

	builder->timeline->recorded = true;
	if (device->unseen)
		return;
	device->unseen = g_strndup(what, GP_MAX_NAME_BYTES);
	builder->unseen_drivers |= (uint64_t)whole_driver << index;
}

int32_t gp_only_device(const struct gp_builder *builder)
{
	GArray *engines = builder->timeline->engines;
	int32_t only = -1;

	for (uint32_t i = 0; i < engines->len; i++) {
		int32_t device = g_array_index(engines, struct gp_engine, i).device;

		if (!builder->engines[i].runs || builder->engines[i].dropped)
			continue;
		if (only >= 0 && only != device)
			return -1;
		only = device;
	}
	return only;
}

uint32_t gp_build_stream(struct gp_builder *builder, const struct gp_stream *stream,
			 uint32_t thread, enum gp_stream_rank rank)
{
	uint32_t process = gp_thread_at(builder->timeline, thread)->process;
	struct gp_name name = { GP_NAME_STREAM,
				{ stream->device, process, stream->stream,
				  2 * rank + stream->vulkan },
				gp_text_of(stream->source) };
	GArray *streams = builder->timeline->streams;
	struct gp_stream *row;

	if (!gp_names_find(&builder->names, &name)) {
		if (!gp_has_room(builder, name.text, streams, GP_MAX_STREAMS, "streams of frames"))
			return 0;
		name.index = gp_names_add(&builder->names, name, streams->len);
		builder->streams[name.index] = (struct gp_stream_draft){ rank, thread };
		g_array_append_vals(streams, stream, 1);
		row = &g_array_index(streams, struct gp_stream, name.index);
		row->source = g_strdup(stream->source);
		row->surface = g_strdup(stream->surface);
		row->label = NULL;
	}
	row = &g_array_index(streams, struct gp_stream, name.index);
	if (!row->label)
		row->label = g_strdup(stream->label);
	return name.index;
}

uint32_t gp_build_label(struct gp_builder *builder, struct gp_text text)
{
	struct gp_name name = { GP_NAME_LABEL,
				.text = { text.at, MIN(text.length, GP_MAX_NAME_BYTES) } };
	GArray *labels = builder->timeline->labels;
	char *label;

	if (gp_names_find(&builder->names, &name))
		return name.index;
	if (!gp_has_room(builder, name.text, labels, GP_MAX_LABELS, "names of regions"))
		return 0;
	label = gp_text_dup(name.text);
	g_array_append_val(labels, label);
	return gp_names_add(&builder->names, name, labels->len - 1);
}

uint32_t gp_build_row(struct gp_builder *builder, GArray *table, const void *row, const char *what)
{
	/* GLib counts an array's bytes in 32 bits. */
	if (table->len >= GP_MAX_ROWS / 8 &&
	    !gp_build_within(builder, table->len + 1,
			     MIN(GP_MAX_ROWS, (UINT32_MAX - 1) / g_array_get_element_size(table)),
			     what))
		return 0;
	if (table->len == GP_HUGE_PAGE_BYTES / 16)
		gp_want_huge_pages(table->data);
	return g_array_append_vals(table, row, 1)->len - 1;
}

uint32_t gp_build_job(struct gp_builder *builder, const struct gp_job *job)
{
	return gp_build_row(builder, builder->timeline->jobs, job, "jobs");
}

struct gp_job *gp_build_job_row(struct gp_builder *builder, uint32_t job)
{
	return &g_array_index(builder->timeline->jobs, struct gp_job, job);
}

void gp_build_run(struct gp_builder *builder, const struct gp_run *run)
{
	struct gp_engine_draft *engine = &builder->engines[run->engine];

	engine->runs++;
	engine->jobs += !(run->flags & GPUPROF_RUN_PARTIAL);
	gp_build_row(builder, builder->timeline->runs, run, "runs");
}

void gp_build_stray(struct gp_builder *builder, uint32_t device, enum gp_stray_kind kind,
		    int64_t time_ns)
{
	gp_build_row(builder, builder->strays, &(struct gp_stray){ time_ns, device, kind },
		     "jobs that lack an event");
}

uint32_t gp_build_mark(struct gp_builder *builder, const struct gp_mark *mark)
{
	return gp_build_row(builder, builder->timeline->marks, mark, "frame marks");
}

void gp_build_dependency(struct gp_builder *builder, uint32_t job, uint32_t on)
{
	gp_build_row(builder, builder->timeline->dependencies, &(struct gp_dependency){ job, on },
		     "dependencies");
}

void gp_build_refresh(struct gp_builder *builder, const struct gp_refresh *refresh)
{
	gp_build_row(builder, builder->timeline->refreshes, refresh, "refreshes");
}

void gp_build_thread_state(struct gp_builder *builder, const struct gp_thread_state *state)
{
	gp_build_row(builder, builder->timeline->thread_states, state, "thread states");
}

void gp_build_wait(struct gp_builder *builder, const struct gp_wait *wait)
{
	gp_build_row(builder, builder->timeline->waits, wait, "waits");
}

void gp_build_region(struct gp_builder *builder, const struct gp_region *region)
{
	gp_build_row(builder, builder->timeline->regions, region, "regions");
}

void gp_build_gap(struct gp_builder *builder, const struct gp_gap *gap)
{
	gp_build_row(builder, builder->timeline->gaps, gap, "gaps");
}

void gp_build_clock(struct gp_builder *builder, const struct gp_clock_sample *sample)
{
	gp_build_row(builder, builder->timeline->clock_samples, sample, "clock samples");
}

void gp_build_stall(struct gp_builder *builder, const struct gp_stall *stall)
{
	gp_build_row(builder, builder->timeline->stalls, stall, "stalls");
}
