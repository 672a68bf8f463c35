// SPDX-License-Identifier: GPL-2.0
/* Adds to the timeline what the decoders find. */

#include "import/state.h"

static bool has_room(struct gp_decode *decode, struct gp_text name, GArray *rows, size_t limit,
		     const char *what)
{
	/* The first row is always made, so that index 0 can stand in after a failure. */
	return (gp_decode_within(decode, name.length, GP_MAX_NAME_BYTES, "bytes in a name") &&
		gp_decode_within(decode, rows->len + 1, limit, what)) ||
	       !rows->len;
}

static G_GNUC_NO_INLINE uint32_t find_device(struct gp_decode *decode, struct gp_text text)
{
	struct gp_name name = { GP_NAME_DEVICE, .text = text };
	GArray *devices = decode->timeline->devices;
	struct gp_device device = {};

	if (gp_names_find(&decode->names, &name))
		return name.index;
	if (!has_room(decode, name.text, devices, GP_MAX_DEVICES, "devices"))
		return 0;
	device.name = gp_text_dup(text);
	g_array_append_val(devices, device);
	return gp_names_add(&decode->names, name, devices->len - 1);
}

uint32_t gp_decode_device(struct gp_decode *decode, struct gp_text text)
{
	struct gp_name name = { GP_NAME_DEVICE, .text = text };
	const struct gp_name *recent = gp_names_recent(&decode->names, name);

	return recent ? recent->index : find_device(decode, text);
}

uint32_t gp_decode_numbered_device(struct gp_decode *decode, const char *stem, uint32_t number)
{
	struct gp_name name = { GP_NAME_NUMBERED_DEVICE, { number }, gp_text_of(stem) };
	char text[GPUPROF_DEV_LEN];

	if (gp_names_find(&decode->names, &name))
		return name.index;
	g_snprintf(text, sizeof(text), "%s%u", stem, number);
	return gp_names_add(&decode->names, name, gp_decode_device(decode, gp_text_of(text)));
}

static G_GNUC_NO_INLINE uint32_t find_engine(struct gp_decode *decode, uint32_t device,
					     struct gp_text text, unsigned int width)
{
	struct gp_name name = { GP_NAME_ENGINE, { device }, text };
	GArray *engines = decode->timeline->engines;
	struct gp_engine engine = { .device = device, .width = width };

	if (gp_names_find(&decode->names, &name))
		return name.index;
	if (!has_room(decode, name.text, engines, GP_MAX_ENGINES, "engines"))
		return 0;
	engine.name = gp_text_dup(text);
	g_array_append_val(engines, engine);
	g_array_set_size(decode->engine_extras, engines->len);
	return gp_names_add(&decode->names, name, engines->len - 1);
}

uint32_t gp_decode_engine(struct gp_decode *decode, uint32_t device, struct gp_text text,
			  unsigned int width)
{
	struct gp_name name = { GP_NAME_ENGINE, { device }, text };
	const struct gp_name *recent = gp_names_recent(&decode->names, name);

	return recent ? recent->index : find_engine(decode, device, text, width);
}

static struct gp_engine_extra *extra_of(struct gp_decode *decode, uint32_t engine)
{
	return &g_array_index(decode->engine_extras, struct gp_engine_extra, engine);
}

uint64_t gp_decode_engine_jobs(struct gp_decode *decode, uint32_t engine)
{
	return extra_of(decode, engine)->discarded ? 0 : extra_of(decode, engine)->jobs;
}

void gp_decode_discard_engine(struct gp_decode *decode, uint32_t engine)
{
	extra_of(decode, engine)->discarded = true;
}

int32_t gp_decode_only_device(struct gp_decode *decode)
{
	GArray *engines = decode->timeline->engines;
	int32_t only = -1;

	for (uint32_t i = 0; i < engines->len; i++) {
		int32_t device = g_array_index(engines, struct gp_engine, i).device;

		if (!gp_decode_engine_jobs(decode, i))
			continue;
		if (only >= 0 && only != device)
			return -1;
		only = device;
	}
	return only;
}

static G_GNUC_NO_INLINE uint32_t find_task(struct gp_decode *decode, int32_t tgid, int32_t pid,
					   struct gp_text comm)
{
	struct gp_name name = { GP_NAME_TASK, { tgid, pid }, comm };
	GArray *tasks = decode->timeline->tasks;
	struct gp_task task = { .tgid = tgid, .pid = pid };

	if (gp_names_find(&decode->names, &name))
		return name.index;
	if (!has_room(decode, name.text, tasks, GP_MAX_THREADS, "processes and threads"))
		return 0;
	task.comm = gp_text_dup(comm);
	g_array_append_val(tasks, task);
	if (tgid > 0 && pid > 0)
		gp_decode_thread(decode, pid, tgid, comm);
	return gp_names_add(&decode->names, name, tasks->len - 1);
}

uint32_t gp_decode_task(struct gp_decode *decode, int32_t tgid, int32_t pid, struct gp_text comm)
{
	struct gp_name name = { GP_NAME_TASK, { tgid, pid }, comm };
	const struct gp_name *recent = gp_names_recent(&decode->names, name);

	return recent ? recent->index : find_task(decode, tgid, pid, comm);
}

uint32_t gp_decode_event_task(struct gp_decode *decode, const struct gp_event *event)
{
	return gp_decode_task(decode, event->tgid > 0 ? event->tgid : GP_TGID_PENDING, event->pid,
			      (struct gp_text){});
}

void gp_decode_thread(struct gp_decode *decode, int32_t pid, int32_t tgid, struct gp_text comm)
{
	struct gp_thread *thread = g_hash_table_lookup(decode->threads, GINT_TO_POINTER(pid));

	if (!thread) {
		if (!gp_decode_within(decode, g_hash_table_size(decode->threads) + 1,
				      GP_MAX_THREADS, "processes and threads"))
			return;
		thread = g_new0(struct gp_thread, 1);
		g_hash_table_insert(decode->threads, GINT_TO_POINTER(pid), thread);
	}
	if (comm.length || thread->tgid != tgid) {
		g_free(thread->comm);
		thread->comm = comm.length ? gp_text_dup(comm) : NULL;
	}
	thread->tgid = tgid;
}

int32_t gp_decode_tgid(struct gp_decode *decode, uint32_t index)
{
	const struct gp_task *task = &g_array_index(decode->timeline->tasks, struct gp_task, index);
	const struct gp_thread *thread;
	int32_t tgid = task->tgid;

	if (tgid == GP_TGID_PENDING) {
		thread = g_hash_table_lookup(decode->threads, GINT_TO_POINTER(task->pid));
		tgid = thread ? thread->tgid : task->pid;
	}
	/* A damaged event may hold any number. */
	return MAX(tgid, GPUPROF_TGID_UNKNOWN);
}

uint32_t gp_decode_ranked_stream(struct gp_decode *decode, const struct gp_stream *stream,
				 enum gp_stream_rank rank)
{
	struct gp_name name = { GP_NAME_STREAM,
				{ stream->device, stream->tgid, stream->stream, rank },
				gp_text_of(stream->source) };
	GArray *streams = decode->timeline->streams;
	struct gp_stream *row;

	if (!gp_names_find(&decode->names, &name)) {
		if (!has_room(decode, name.text, streams, GP_MAX_STREAMS, "streams of frames"))
			return 0;
		name.index = gp_names_add(&decode->names, name, streams->len);
		g_array_append_vals(streams, stream, 1);
		g_array_append_val(decode->stream_ranks, rank);
		row = &g_array_index(streams, struct gp_stream, name.index);
		row->source = g_strdup(stream->source);
		row->label = NULL;
	}
	row = &g_array_index(streams, struct gp_stream, name.index);
	if (!row->label)
		row->label = g_strdup(stream->label);
	return name.index;
}

uint32_t gp_decode_stream(struct gp_decode *decode, const struct gp_stream *stream)
{
	return gp_decode_ranked_stream(decode, stream, GP_RANK_OWN);
}

static void append(struct gp_decode *decode, GArray *rows, const void *row, const char *what)
{
	if (G_LIKELY(rows->len < GP_MAX_ROWS))
		g_array_append_vals(rows, row, 1);
	else
		gp_decode_within(decode, rows->len + 1, GP_MAX_ROWS, what);
}

void gp_decode_run(struct gp_decode *decode, const struct gp_run *run)
{
	extra_of(decode, run->engine)->jobs += !(run->flags & GPUPROF_RUN_PARTIAL);
	append(decode, decode->timeline->runs, run, "runs");
}

void gp_decode_mark(struct gp_decode *decode, const struct gp_mark *mark)
{
	append(decode, decode->timeline->marks, mark, "frame marks");
}

void gp_decode_clock(struct gp_decode *decode, const struct gp_clock_sample *sample)
{
	append(decode, decode->timeline->clock_samples, sample, "clock samples");
}

void gp_decode_stray(struct gp_decode *decode, uint32_t device, enum gp_stray_kind kind,
		     int64_t time_ns)
{
	struct gp_stray stray = { time_ns, device, kind };

	append(decode, decode->strays, &stray, "jobs that lack an event");
}

void gp_decode_ranked_mark(struct gp_decode *decode, const struct gp_event *event,
			   const char *source, uint32_t number, int64_t begin_ns,
			   enum gp_stream_rank rank)
{
	struct gp_mark mark = { event->time_ns, begin_ns };
	struct gp_stream stream = { .source = (char *)source, .device = -1, .stream = number };

	mark.task = gp_decode_event_task(decode, event);
	stream.tgid = gp_decode_tgid(decode, mark.task);
	mark.stream = gp_decode_ranked_stream(decode, &stream, rank);
	gp_decode_mark(decode, &mark);
}

void gp_decode_event_mark(struct gp_decode *decode, const struct gp_event *event,
			  const char *source, uint32_t number, int64_t begin_ns)
{
	gp_decode_ranked_mark(decode, event, source, number, begin_ns, GP_RANK_OWN);
}
