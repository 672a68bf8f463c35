// SPDX-License-Identifier: GPL-2.0
/* After the last event: names the tasks, merges what proved the same, and drops the unused. */

#include "import/state.h"
#include "util/array.h"

#define DROPPED UINT32_MAX

static const char *known_comm(struct gp_decode *decode, int32_t pid, int32_t tgid)
{
	const struct gp_thread *thread = g_hash_table_lookup(decode->threads, GINT_TO_POINTER(pid));

	return thread && thread->tgid == tgid ? thread->comm : NULL;
}

static const char *name_process(struct gp_decode *decode, const struct gp_task *task,
				gp_comm_fn *comm_of, void *source)
{
	const char *comm;

	if (*task->comm || task->tgid <= 0)
		return task->comm;
	comm = known_comm(decode, task->pid, task->tgid) ?:
							   known_comm(decode, task->tgid, task->tgid);
	if (!comm && comm_of)
		comm = comm_of(source, task->tgid) ?: comm_of(source, task->pid);
	return comm ?: "";
}

/* A stream that was filed under a thread follows it to its process. */
static void move_streams(struct gp_decode *decode)
{
	GArray *streams = decode->timeline->streams;

	for (uint32_t i = 0; i < streams->len; i++) {
		struct gp_stream *stream = &g_array_index(streams, struct gp_stream, i);
		const struct gp_thread *thread = g_hash_table_lookup(decode->threads,
								     GINT_TO_POINTER(stream->tgid));

		if (thread && stream->device < 0)
			stream->tgid = thread->tgid;
		stream->tgid = MAX(stream->tgid, GPUPROF_TGID_UNKNOWN);
	}
}

/* A run may have begun before the trace's clock did. */
static void keep_in_range(struct gp_run *run)
{
	run->end_ns = CLAMP(run->end_ns, 0, GP_MAX_TIME_NS);
	run->start_ns = CLAMP(run->start_ns, 0, run->end_ns);
	run->queued_ns = CLAMP(run->queued_ns, 0, run->start_ns);
}

/* Also tidies the runs, to pass over them only once. */
void gp_settle_tasks(struct gp_decode *decode, gp_comm_fn *comm_of, void *source)
{
	struct gp_timeline *timeline = decode->timeline;
	g_autofree uint32_t *map = g_new(uint32_t, timeline->tasks->len);
	struct gp_task *tasks = (void *)timeline->tasks->data;
	struct gp_run *runs = (void *)timeline->runs->data;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < timeline->tasks->len; i++) {
		struct gp_task task = { gp_decode_tgid(decode, i), tasks[i].pid, tasks[i].comm };
		struct gp_name name = { GP_NAME_SETTLED_TASK, { task.tgid, task.pid } };
		char *comm = g_strdup(name_process(decode, &task, comm_of, source));

		g_free(task.comm);
		name.text = gp_text_of(comm);
		if (gp_names_find(&decode->names, &name)) {
			map[i] = name.index;
			g_free(comm);
			continue;
		}
		task.comm = comm;
		tasks[kept] = task;
		map[i] = gp_names_add(&decode->names, name, kept++);
	}
	g_array_set_size(timeline->tasks, kept);

	kept = 0;
	for (uint32_t i = 0; i < timeline->runs->len; i++) {
		gp_read_ahead(&runs[i]);
		if (g_array_index(decode->engine_extras, struct gp_engine_extra, runs[i].engine)
			    .discarded)
			continue;
		if (kept != i)
			runs[kept] = runs[i];
		runs[kept].task = map[runs[kept].task];
		keep_in_range(&runs[kept++]);
	}
	g_array_set_size(timeline->runs, kept);
	for (uint32_t i = 0; i < timeline->marks->len; i++) {
		struct gp_mark *mark = &g_array_index(timeline->marks, struct gp_mark, i);

		mark->task = map[mark->task];
	}
	move_streams(decode);
}

static bool outranked(struct gp_decode *decode, const bool *used, uint32_t index)
{
	const struct gp_stream *streams = (void *)decode->timeline->streams->data;
	const enum gp_stream_rank *ranks = (void *)decode->stream_ranks->data;

	for (uint32_t i = 0; i < decode->stream_ranks->len; i++)
		if (used[i] && ranks[i] < ranks[index] &&
		    (streams[index].display || streams[i].tgid == streams[index].tgid) &&
		    !strcmp(streams[i].source, streams[index].source))
			return true;
	return false;
}

void gp_settle_streams(struct gp_decode *decode)
{
	struct gp_timeline *timeline = decode->timeline;
	struct gp_stream *streams = (void *)timeline->streams->data;
	struct gp_mark *marks = (void *)timeline->marks->data;
	uint32_t count = timeline->streams->len, kept = 0;
	g_autofree uint32_t *map = g_new(uint32_t, count);
	g_autofree bool *used = g_new0(bool, count);
	int32_t only_device = gp_decode_only_device(decode);

	for (uint32_t i = 0; i < timeline->marks->len; i++)
		used[marks[i].stream] = true;
	for (uint32_t i = 0; i < count; i++)
		map[i] = used[i] && !outranked(decode, used, i) ? i : DROPPED;

	for (uint32_t i = 0; i < count; i++) {
		struct gp_stream stream = streams[i];
		struct gp_name name = { GP_NAME_SETTLED_STREAM,
					{ stream.device, stream.tgid, stream.stream },
					gp_text_of(stream.source) };

		if (map[i] != DROPPED && !gp_names_find(&decode->names, &name)) {
			if (stream.device < 0)
				stream.device = only_device;
			streams[kept] = stream;
			map[i] = gp_names_add(&decode->names, name, kept++);
			continue;
		}
		if (map[i] != DROPPED) {
			map[i] = name.index;
			if (!streams[name.index].label)
				streams[name.index].label = g_steal_pointer(&stream.label);
		}
		g_free(stream.source);
		g_free(stream.label);
	}
	g_array_set_size(timeline->streams, kept);

	kept = 0;
	for (uint32_t i = 0; i < timeline->marks->len; i++) {
		marks[i].stream = map[marks[i].stream];
		if (marks[i].stream != DROPPED)
			marks[kept++] = marks[i];
	}
	g_array_set_size(timeline->marks, kept);
}

static void drop_engines(struct gp_decode *decode)
{
	struct gp_timeline *timeline = decode->timeline;
	struct gp_engine *engines = (void *)timeline->engines->data;
	uint16_t map[GP_MAX_ENGINES];
	uint32_t kept = 0;

	for (uint32_t i = 0; i < timeline->engines->len; i++) {
		map[i] = kept;
		if (g_array_index(decode->engine_extras, struct gp_engine_extra, i).discarded)
			g_free(engines[i].name);
		else
			engines[kept++] = engines[i];
	}
	if (kept == timeline->engines->len)
		return;
	g_array_set_size(timeline->engines, kept);
	for (uint32_t i = 0; i < timeline->runs->len; i++) {
		struct gp_run *run = &g_array_index(timeline->runs, struct gp_run, i);

		run->engine = map[run->engine];
	}
}

void gp_settle_devices(struct gp_decode *decode)
{
	struct gp_timeline *timeline = decode->timeline;
	struct gp_device *devices = (void *)timeline->devices->data;
	struct gp_engine *engines = (void *)timeline->engines->data;
	struct gp_stream *streams = (void *)timeline->streams->data;
	struct gp_clock_sample *samples = (void *)timeline->clock_samples->data;
	bool used[GP_MAX_DEVICES] = {};
	uint16_t map[GP_MAX_DEVICES];
	uint32_t kept = 0;

	drop_engines(decode);
	for (uint32_t i = 0; i < timeline->engines->len; i++)
		used[engines[i].device] = true;
	for (uint32_t i = 0; i < timeline->streams->len; i++)
		if (streams[i].device >= 0)
			used[streams[i].device] = true;
	for (uint32_t i = 0; i < timeline->clock_samples->len; i++)
		used[samples[i].device] = true;

	for (uint32_t i = 0; i < timeline->devices->len; i++) {
		map[i] = kept;
		if (used[i])
			devices[kept++] = devices[i];
		else
			g_free(devices[i].name);
	}
	g_array_set_size(timeline->devices, kept);

	for (uint32_t i = 0; i < timeline->engines->len; i++)
		engines[i].device = map[engines[i].device];
	for (uint32_t i = 0; i < timeline->streams->len; i++)
		if (streams[i].device >= 0)
			streams[i].device = map[streams[i].device];
	for (uint32_t i = 0; i < timeline->clock_samples->len; i++)
		samples[i].device = map[samples[i].device];
}
