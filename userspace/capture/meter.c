// SPDX-License-Identifier: GPL-2.0
#include "capture/meter.h"

#include <event-parse.h>

#include "format/calls.h"

struct reader {
	struct gp_meter *meter;
	gp_meter_handler *handle;
	void *data;
	bool lost; /* so a frame may look longer than it was */
};

struct gp_meter *gp_meter_open(struct gp_processes *processes, GError **error)
{
	struct gp_live *live = gp_live_open("-meter", error);
	struct gp_meter *meter;

	if (!live)
		return NULL;
	gp_tracing_enable(live->tracing, "gpuprof", "gpuprof_frame");
	meter = g_new(struct gp_meter, 1);
	*meter = (struct gp_meter){ live, processes, g_ptr_array_new_with_free_func(g_free),
				    g_ptr_array_new_with_free_func(g_free), gp_calls_new() };
	return meter;
}

void gp_meter_close(struct gp_meter *meter)
{
	if (!meter)
		return;
	gp_live_close(meter->live);
	gp_calls_free(meter->calls);
	g_ptr_array_unref(meter->streams);
	g_ptr_array_unref(meter->displays);
	g_free(meter);
}

static struct gp_meter_stream *add_stream(GPtrArray *streams, const char *source, uint32_t index)
{
	struct gp_meter_stream *stream = g_new0(struct gp_meter_stream, 1);

	stream->source = source;
	stream->index = index;
	g_ptr_array_add(streams, stream);
	return stream;
}

static struct gp_meter_stream *flip_stream(struct gp_meter *meter, const struct gp_live_event *flip)
{
	g_autofree char *name = gp_live_text(flip, "dev");
	uint32_t crtc = gp_live_number(flip, "stream");
	const char *dev = g_intern_string(name);
	struct gp_meter_stream *stream;

	for (guint i = 0; i < meter->displays->len; i++) {
		stream = meter->displays->pdata[i];
		if (stream->dev == dev && stream->index == crtc)
			return stream;
	}
	stream = add_stream(meter->displays, "flip", crtc);
	stream->dev = dev;
	return stream;
}

/* NULL unless @event ends a frame. */
static struct gp_meter_stream *call_stream(struct gp_meter *meter,
					   const struct gp_live_event *event, pid_t tgid)
{
	const struct gp_call_stream *calls = NULL;
	struct gp_meter_stream *stream;
	struct gp_call call;
	int64_t begin_ns;

	if (gp_live_call(event, &call)) {
		call.tgid = tgid;
		calls = gp_calls_add(meter->calls, &call, &begin_ns);
	}
	if (!calls)
		return NULL;
	if (calls->index == meter->streams->len)
		add_stream(meter->streams,
			   calls->role == GP_ROLE_VA_END ? "va" : gp_role_names[calls->role],
			   calls->index);
	stream = meter->streams->pdata[calls->index];
	stream->label = gp_va_label(calls->context, NULL);
	return stream;
}

static void take_event(const struct gp_live_event *event, void *data)
{
	const struct reader *reader = data;
	struct gp_meter *meter = reader->meter;
	bool flip = g_str_equal(event->format->name, "gpuprof_frame");
	pid_t pid = gp_live_number(event, flip ? "tgid" : "common_pid");
	const struct gp_process *process = gp_processes_find(meter->processes, pid);
	pid_t tgid = process ? process->tgid : pid;
	struct gp_meter_stream *stream;
	struct gp_paced_frame frame;

	if (!gp_processes_cover(meter->processes, process))
		return;
	stream = flip ? flip_stream(meter, event) : call_stream(meter, event, tgid);
	if (!stream)
		return;
	frame = (struct gp_paced_frame){ event->time_ns, event->time_ns - stream->last_ns };
	stream->tgid = tgid;
	stream->last_ns = event->time_ns;
	if (!stream->marks++ || reader->lost)
		return;
	gp_pace_add(&stream->pace, &frame);
	/* A desktop flips only when something changes, so an uneven display is not a late one. */
	frame.late &= !flip || frame.steady;
	stream->late += frame.late;
	stream->longest_ns = MAX(stream->longest_ns, frame.length_ns);
	if (reader->handle)
		reader->handle(stream, &frame, reader->data);
}

void gp_meter_read(struct gp_meter *meter, gp_meter_handler *handle, void *data)
{
	struct reader reader = { meter, handle, data, gp_live_lost(meter->live) };

	gp_live_read(meter->live, take_event, &reader);
}
