// SPDX-License-Identifier: GPL-2.0
#include "top/frames.h"

#include "capture/files.h"
#include "capture/meter.h"
#include "capture/procfs.h"
#include "capture/uprobes/search.h"
#include "top/rates.h"
#include "top/snapshot.h"
#include "util/error.h"

struct gp_top_frames {
	struct gp_processes *processes;
	struct gp_meter *meter;
	struct gp_probes *probes;
	GHashTable *before; /* a copy of each stream at the last reading */
	int64_t read_ns;
};

static void search(struct gp_process *process, bool moved, void *data)
{
	struct gp_top_frames *frames = data;

	if (process->named)
		gp_search_process(frames->probes, frames->processes, process);
}

struct gp_top_frames *gp_top_frames_start(pid_t pid, const char *cgroup, GError **error)
{
	pid_t tgid = pid ? gp_proc_number(pid, "Tgid") : 0;
	struct gp_top_frames *frames;

	if ((pid && !tgid) || !gp_proc_has_global_pids()) {
		gp_fail(error,
			tgid ? "pid %d is a container's: run this on the host" :
			       "there is no process %d",
			pid);
		return NULL;
	}
	if ((pid || cgroup) && !gp_probes_available(error))
		return NULL;
	frames = g_new0(struct gp_top_frames, 1);
	frames->before = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	frames->processes = gp_processes_new(tgid, cgroup);
	frames->meter = gp_meter_open(frames->processes, error);
	if (!frames->meter) {
		gp_top_frames_stop(frames);
		return NULL;
	}
	if (pid || cgroup) {
		frames->probes = gp_probes_new(frames->meter->live->tracing);
		gp_search_system(frames->probes, NULL, NULL);
	}
	/* Frames from while the probes were being set are no part of the first interval. */
	gp_top_frames_add(frames, NULL);
	return frames;
}

static void add_pace(json_t *row, const struct gp_meter_stream *now,
		     const struct gp_meter_stream *then)
{
	json_object_set_new(row, "late_frames", json_integer((json_int_t)(now->late - then->late)));
	json_object_set_new(row, "longest_ms",
			    now->longest_ns ? json_real(now->longest_ns / 1e6) : json_null());
	json_object_set_new(json_object_get(row, "totals"), "late_frames",
			    json_integer((json_int_t)now->late));
}

static json_t *stream_row(const struct gp_top_frames *frames, struct gp_meter_stream *now,
			  const struct gp_meter_stream *then, json_t *view)
{
	struct gp_proc_stat process = {};
	json_t *row;

	/* A cgroup's processes come and go. */
	if (gp_proc_stat(now->tgid, &process))
		g_strlcpy(now->comm, process.comm, sizeof(now->comm));
	else if (now->marks == then->marks && now->tgid != frames->processes->root)
		return NULL;
	/* clang-format off */
	row = json_pack("{si, so, ss, ss?, sI, so, s{sI}}",
		"tgid", now->tgid,
		"comm", gp_json_text(now->comm),
		"source", now->source,
		"label", now->label,
		"stream", (json_int_t)now->index,
		"fps", gp_top_fps((json_int_t)(now->marks - then->marks), then->last_ns, now->last_ns,
				  frames->read_ns, gp_now_ns()),
		"totals", "marks", (json_int_t)now->marks);
	/* clang-format on */
	return json_array_append_new(json_object_get(view, "streams"), row) ? NULL : row;
}

static json_t *display_row(const struct gp_meter_stream *flips, json_t *view)
{
	json_t *device = gp_json_named(json_object_get(view, "devices"), flips->dev), *row;
	size_t i;

	json_array_foreach(json_object_get(device, "displays"), i, row)
		if (gp_top_int(row, "crtc") == flips->index)
			return row;
	return NULL;
}

static void add_rows(struct gp_top_frames *frames, const GPtrArray *streams, json_t *view)
{
	static const struct gp_meter_stream none;

	for (guint i = 0; i < streams->len; i++) {
		struct gp_meter_stream *now = streams->pdata[i];
		const struct gp_meter_stream *then = g_hash_table_lookup(frames->before, now) ?:
												&none;
		json_t *row = now->dev ? display_row(now, view) :
					 stream_row(frames, now, then, view);

		if (row)
			add_pace(row, now, then);
		now->longest_ns = 0;
		g_hash_table_insert(frames->before, now, g_memdup2(now, sizeof(*now)));
	}
}

void gp_top_frames_add(struct gp_top_frames *frames, json_t *view)
{
	gp_meter_read(frames->meter, NULL, NULL);
	add_rows(frames, frames->meter->streams, view);
	add_rows(frames, frames->meter->displays, view);
	frames->read_ns = gp_now_ns();
	if (frames->probes)
		gp_processes_poll(frames->processes, search, frames);
	if (frames->processes->root && !frames->meter->streams->len)
		gp_top_warn(view, "no-frames",
			    "process %d has made no EGL, GLX, Vulkan or VA-API frame yet",
			    frames->processes->root);
}

void gp_top_frames_stop(struct gp_top_frames *frames)
{
	if (!frames)
		return;
	gp_probes_free(frames->probes);
	gp_meter_close(frames->meter);
	gp_processes_free(frames->processes);
	g_hash_table_unref(frames->before);
	g_free(frames);
}
