// SPDX-License-Identifier: GPL-2.0
/*
 * Trace Event JSON, which Perfetto reads. That format has only processes and threads: a device
 * is shown as a process with a thread for each engine, and so are the streams together. Each
 * stream's paths are one more process, with a thread for each place that they pass through.
 */
#include "output/json_gaps.h"
#include "output/path.h"
#include "output/pictures.h"
#include "output/text.h"
#include "util/array.h"

/* Times are microseconds: this keeps their nanoseconds for a window of up to a day. */
#define EVENT_FLAGS (JSON_ENSURE_ASCII | JSON_COMPACT | JSON_REAL_PRECISION(15))

#define STREAMS_PID 1
#define SERIES_PID 2
#define REGIONS_PID 3
#define GAPS_PID 4
#define FIRST_DEVICE_PID 5

struct writer {
	FILE *out;
	const struct gp_report *report;
	const char *separator;
	int next_id; /* of a track or a group: a tid that equals a pid is that process's main thread */
	uint64_t flows;
};

/* Slices of one track may not overlap, so an engine has a track for each run at a time. */
struct track {
	int tid;
	int64_t free_ns;
};

static void emit(struct writer *writer, json_t *event)
{
	char *text = json_dumps(event, EVENT_FLAGS);

	fprintf(writer->out, "%s%s", writer->separator, text);
	writer->separator = ",\n";
	free(text);
	json_decref(event);
}

/*
 * Perfetto multiplies by 1000 and truncates. Without the tenth of a nanosecond a slice could begin
 * 1 ns early, overlap the one before it, and be dropped.
 */
static double microseconds(int64_t ns)
{
	return ns % 1000 ? (ns + 0.1) / 1e3 : ns / 1e3;
}

static void name_group(struct writer *writer, int pid, const char *name)
{
	emit(writer, json_pack("{ss, ss, si, s{so}}", "ph", "M", "name", "process_name", "pid", pid,
			       "args", "name", gp_json_text(name)));
}

static int new_track(struct writer *writer, int pid, const char *name)
{
	emit(writer, json_pack("{ss, ss, si, si, s{so}}", "ph", "M", "name", "thread_name", "pid",
			       pid, "tid", writer->next_id, "args", "name", gp_json_text(name)));
	return writer->next_id++;
}

/* Cut to the window. */
static json_t *slice(const struct writer *writer, const char *category, int pid, int tid,
		     const char *name, int64_t from_ns, int64_t to_ns, json_t *args)
{
	from_ns = MAX(from_ns, writer->report->start_ns);
	to_ns = MIN(to_ns, writer->report->end_ns);
	/* clang-format off */
	return json_pack("{ss, ss, so, si, si, sf, sf, so}",
		"ph", "X",
		"cat", category,
		"name", gp_json_text(name),
		"pid", pid,
		"tid", tid,
		"ts", microseconds(from_ns - writer->report->start_ns),
		"dur", microseconds(to_ns - from_ns),
		"args", args);
	/* clang-format on */
}

/* Puts @event on the latest flow, which comes @in from the slice before and goes @out to the next. */
static json_t *on_flow(const struct writer *writer, json_t *event, bool in, bool out)
{
	json_object_update_new(event, json_pack("{so, sb, sb}", "bind_id",
						json_sprintf("0x%" PRIx64, writer->flows),
						"flow_in", in, "flow_out", out));
	return event;
}

static void sample(struct writer *writer, int pid, const char *name, const char *unit,
		   int64_t time_ns, double value)
{
	emit(writer, json_pack("{ss, so, si, sf, s{sf}}", "ph", "C", "name", gp_json_text(name),
			       "pid", pid, "ts", microseconds(time_ns - writer->report->start_ns),
			       "args", unit, value));
}

static int free_track(struct writer *writer, int pid, const char *name, GArray *tracks,
		      int64_t from_ns, int64_t to_ns)
{
	g_autofree char *numbered = NULL;
	struct track added = { .free_ns = to_ns };

	gp_array_for_each(struct track, track, tracks) {
		if (track->free_ns <= from_ns) {
			track->free_ns = to_ns;
			return track->tid;
		}
	}
	numbered = g_strdup_printf("%s #%u", name, tracks->len + 1);
	added.tid = new_track(writer, pid, tracks->len ? numbered : name);
	g_array_append_val(tracks, added);
	return added.tid;
}

/* An empty array of struct track for each engine. */
static GPtrArray *engine_tracks(const struct gp_report *report)
{
	GPtrArray *tracks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

	for (size_t i = 0; i < report->n_engines; i++)
		g_ptr_array_add(tracks, g_array_new(FALSE, FALSE, sizeof(struct track)));
	return tracks;
}

/* @tids is from a track's name to its tid. */
static int named_track(struct writer *writer, int pid, GHashTable *tids, const char *name)
{
	int tid = GPOINTER_TO_INT(g_hash_table_lookup(tids, name));

	if (!tid) {
		tid = new_track(writer, pid, name);
		g_hash_table_insert(tids, g_strdup(name), GINT_TO_POINTER(tid));
	}
	return tid;
}

static json_t *run_args(const struct gp_report *report, const struct gp_run *run)
{
	const struct gp_job *job = gp_job_of(report->timeline, run);
	json_t *args = json_pack("{si, sI, sI}", "tgid",
				 gp_process_of(report->timeline, run->thread)->tgid, "ctx",
				 (json_int_t)job->ctx, "seqno", (json_int_t)job->seqno);

	if (!(run->flags & (GPUPROF_RUN_WAIT_UNKNOWN | GPUPROF_RUN_CONTINUED)))
		json_object_set_new(args, "wait_ns",
				    json_integer(run->start_ns -
						 gp_queued_ns(report->timeline, run)));
	if (run->start_ns < report->start_ns || run->end_ns > report->end_ns)
		json_object_set_new(args, "run_ns", json_integer(run->end_ns - run->start_ns));
	if (run->flags & GPUPROF_RUN_ESTIMATE)
		json_object_set_new(args, "estimated", json_true());
	if (run->flags & GPUPROF_RUN_PREEMPTED)
		json_object_set_new(args, "preempted", json_true());
	if (run->failed)
		json_object_set_new(args, "failed", json_true());
	return args;
}

static void write_runs(struct writer *writer)
{
	const struct gp_report *report = writer->report;
	g_autoptr(GPtrArray) tracks = engine_tracks(report);
	int64_t from_ns, to_ns;

	gp_array_for_each(struct gp_run, run, report->timeline->runs) {
		const struct gp_engine_report *engine = &report->engines[run->engine];
		const char *name = gp_process_name(gp_process_of(report->timeline, run->thread));
		int pid = FIRST_DEVICE_PID + (int)engine->device, tid;

		if (!gp_run_drawn(report, run, &from_ns, &to_ns))
			continue;
		tid = free_track(writer, pid, engine->name, tracks->pdata[run->engine], from_ns,
				 to_ns);
		emit(writer,
		     slice(writer, "job", pid, tid, name, from_ns, to_ns, run_args(report, run)));
	}
}

/* On tracks of their own, so that an engine's slices add up to its busy time. */
static void write_stalls(struct writer *writer)
{
	const struct gp_report *report = writer->report;
	g_autoptr(GPtrArray) tracks = engine_tracks(report);

	gp_array_for_each(const struct gp_stall, stall, report->timeline->stalls) {
		const struct gp_engine_report *engine = &report->engines[stall->engine];
		const char *on = stall->on_engine < 0 ? NULL :
							report->engines[stall->on_engine].label;
		g_autofree char *track = g_strconcat(engine->name, " stalled", NULL);
		g_autofree char *owner = gp_stall_owner(report->timeline, stall);
		int pid = FIRST_DEVICE_PID + (int)engine->device, tid;

		if (!gp_span_drawn(report, stall->start_ns, stall->end_ns))
			continue;
		tid = free_track(writer, pid, track, tracks->pdata[stall->engine], stall->start_ns,
				 stall->end_ns);
		emit(writer, slice(writer, "stall", pid, tid, owner, stall->start_ns, stall->end_ns,
				   json_pack("{so}", "on_engine", gp_json_text(on))));
	}
}

static void write_regions(struct writer *writer)
{
	g_autoptr(GHashTable) tids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const struct gp_timeline *timeline = writer->report->timeline;

	if (timeline->regions->len)
		name_group(writer, REGIONS_PID, "Regions");
	gp_array_for_each(const struct gp_region, region, timeline->regions) {
		g_autofree char *thread = NULL;

		if (!gp_span_drawn(writer->report, region->start_ns, region->end_ns))
			continue;
		thread = gp_thread_title(timeline, region->thread);
		emit(writer, slice(writer, "region", REGIONS_PID,
				   named_track(writer, REGIONS_PID, tids, thread),
				   g_array_index(timeline->labels, char *, region->name),
				   region->start_ns, region->end_ns, json_object()));
	}
}

static void write_gaps(struct writer *writer)
{
	g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(struct track));

	gp_array_for_each(const struct gp_gap, gap, writer->report->timeline->gaps) {
		int tid;

		if (!gp_span_drawn(writer->report, gap->start_ns, gap->end_ns))
			continue;
		if (!tracks->len)
			name_group(writer, GAPS_PID, "Gaps");
		tid = free_track(writer, GAPS_PID, "gaps", tracks, gap->start_ns, gap->end_ns);
		emit(writer, slice(writer, "gap", GAPS_PID, tid, gp_gap_reason_name(gap->reason),
				   gap->start_ns, gap->end_ns, json_object()));
	}
}

static void write_clock(struct writer *writer, int pid, GArray *steps)
{
	const struct gp_report *report = writer->report;

	for (size_t i = 0; steps && i < steps->len; i++) {
		const struct gp_clock_step *step = &g_array_index(steps, struct gp_clock_step, i);

		if (step->time_ns <= report->end_ns &&
		    (i + 1 == steps->len || step[1].time_ns > report->start_ns))
			sample(writer, pid, "clock", "MHz", MAX(step->time_ns, report->start_ns),
			       step->khz / 1e3);
	}
}

static void write_series(struct writer *writer, const GPtrArray *all)
{
	const struct gp_report *report = writer->report;

	for (size_t i = 0; i < all->len; i++) {
		const struct gp_series *series = all->pdata[i];
		g_autofree char *name = g_utf8_make_valid(series->unit ?: "value", -1);
		g_autofree char *unit = g_strconcat(name, series->amount ? " per second" : "",
						    NULL);

		for (size_t bin = 0; bin < report->bin_count; bin++) {
			if (isfinite(gp_bin_level(report, series, bin)))
				sample(writer, SERIES_PID, series->name, unit,
				       report->start_ns + (int64_t)bin * report->bin_ns,
				       gp_bin_level(report, series, bin));
		}
	}
}

static json_t *frame_slice(const struct writer *writer, const struct gp_stream_report *stream,
			   const struct gp_frame *frame, int tid)
{
	g_autofree char *sentence = frame->late ? gp_frame_sentence(writer->report, stream, frame) :
						  NULL;
	g_autofree char *title = g_strdup_printf("%sframe (%s)", frame->late ? "late " : "",
						 frame->left_out ? "left out" :
								   gp_cause_name(frame->cause));
	/* clang-format off */
	json_t *args = json_pack("{sI, sI, so, ss*, ss, sb, so*, so*}",
		"frame", (json_int_t)frame->index,
		"jobs", (json_int_t)frame->jobs,
		"gpu_busy_ns", gp_json_whole(gp_frame_busy_ns(stream, frame)),
		"bound", gp_bound_name(frame->bound),
		"cause", gp_cause_name(frame->cause),
		"late", frame->late,
		"culprit", frame->culprit.name ? gp_json_text(frame->culprit.name) : NULL,
		"why", sentence ? gp_json_text(sentence) : NULL);
	/* clang-format on */

	return slice(writer, "frame", STREAMS_PID, tid, title, frame->start_ns, frame->end_ns,
		     args);
}

static void write_path(struct writer *writer, int pid, GHashTable *tids, size_t frame,
		       const GArray *path)
{
	for (size_t i = 0; i < path->len; i++) {
		const struct gp_segment *step = &g_array_index(path, struct gp_segment, i);
		g_autofree char *place = gp_step_place(writer->report, step);
		g_autofree char *culprit = gp_step_culprit(step);
		g_autofree char *name = g_strconcat(gp_cause_name(step->cause),
						    *culprit ? ": " : "", culprit, NULL);
		json_t *event = slice(writer, "path", pid, named_track(writer, pid, tids, place),
				      name, step->start_ns, step->end_ns,
				      json_pack("{sI, ss}", "frame", (json_int_t)frame, "cause",
						gp_cause_name(step->cause)));

		emit(writer, on_flow(writer, event, true, i + 1 < path->len));
	}
}

/* One flow leads from each frame through the steps of its path. */
static void write_stream(struct writer *writer, const struct gp_stream_report *stream)
{
	g_autoptr(GHashTable) tids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct gp_segment));
	g_autofree char *name = gp_stream_title(stream);
	g_autofree char *group = g_strconcat("Path of ", name, NULL);
	int tid = new_track(writer, STREAMS_PID, name), path_pid = writer->next_id++;

	if (stream->marks > 1)
		name_group(writer, path_pid, group);
	for (size_t i = 0; i + 1 < stream->marks; i++) {
		json_t *frame = frame_slice(writer, stream, &stream->frames[i], tid);

		gp_path_steps(writer->report, stream, i, path);
		writer->flows++;
		emit(writer, path->len ? on_flow(writer, frame, false, true) : frame);
		write_path(writer, path_pid, tids, i, path);
	}
}

bool gp_write_perfetto(FILE *out, const struct gp_report *report, GError **error)
{
	struct writer writer = { out, report, "\n", FIRST_DEVICE_PID + report->n_devices };

	fputs("{\"traceEvents\":[", out);
	name_group(&writer, STREAMS_PID, "Frames");
	gp_array_for_each(struct gp_stream_report, stream, report->streams)
		write_stream(&writer, stream);
	for (size_t i = 0; i < report->n_devices; i++) {
		g_autofree char *name = g_strconcat("GPU ", report->devices[i].name, NULL);

		name_group(&writer, FIRST_DEVICE_PID + i, name);
		write_clock(&writer, FIRST_DEVICE_PID + i, report->devices[i].clock_steps);
	}
	write_runs(&writer);
	write_stalls(&writer);
	write_regions(&writer);
	write_gaps(&writer);
	if (report->series->len + report->counters->len) {
		name_group(&writer, SERIES_PID, "Counters");
		write_series(&writer, report->series);
		write_series(&writer, report->counters);
	}
	fprintf(out, "\n],\"metadata\":{\"gpuprof_start_ns\":\"%lld\"}}\n",
		(long long)report->start_ns);
	return true;
}
