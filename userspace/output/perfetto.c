// SPDX-License-Identifier: GPL-2.0
/*
 * Trace Event JSON, which Perfetto reads. That format has only processes and threads: a device
 * is shown as a process with a thread for each engine, and so are the streams together.
 */
#include "output/pictures.h"
#include "output/text.h"
#include "util/array.h"

/* Times are microseconds: this keeps their nanoseconds for a window of up to a day. */
#define EVENT_FLAGS (JSON_ENSURE_ASCII | JSON_COMPACT | JSON_REAL_PRECISION(15))

#define STREAMS_PID 1
#define SERIES_PID 2
#define FIRST_DEVICE_PID 3

struct writer {
	FILE *out;
	const struct gp_report *report;
	const char *separator;
	int next_tid;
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
			       pid, "tid", writer->next_tid, "args", "name", gp_json_text(name)));
	return writer->next_tid++;
}

static void slice(struct writer *writer, int pid, int tid, const char *name, int64_t from_ns,
		  int64_t to_ns, json_t *args)
{
	/* clang-format off */
	emit(writer, json_pack("{ss, ss, so, si, si, sf, sf, so}",
		"ph", "X",
		"cat", pid == STREAMS_PID ? "frame" : "job",
		"name", gp_json_text(name),
		"pid", pid,
		"tid", tid,
		"ts", microseconds(from_ns - writer->report->start_ns),
		"dur", microseconds(to_ns - from_ns),
		"args", args));
	/* clang-format on */
}

static void sample(struct writer *writer, int pid, const char *name, const char *unit,
		   int64_t time_ns, double value)
{
	emit(writer, json_pack("{ss, so, si, sf, s{sf}}", "ph", "C", "name", gp_json_text(name),
			       "pid", pid, "ts", microseconds(time_ns - writer->report->start_ns),
			       "args", unit, value));
}

static int engine_track(struct writer *writer, const struct gp_engine_report *engine,
			GArray *tracks, int64_t from_ns, int64_t to_ns)
{
	g_autofree char *name = NULL;
	struct track added = { .free_ns = to_ns };

	gp_array_for_each(struct track, track, tracks) {
		if (track->free_ns <= from_ns) {
			track->free_ns = to_ns;
			return track->tid;
		}
	}
	name = tracks->len ? g_strdup_printf("%s #%u", engine->name, tracks->len + 1) :
			     g_strdup(engine->name);
	added.tid = new_track(writer, FIRST_DEVICE_PID + engine->device, name);
	g_array_append_val(tracks, added);
	return added.tid;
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
	g_autoptr(GPtrArray) tracks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	int64_t from_ns, to_ns;

	for (size_t i = 0; i < report->n_engines; i++)
		g_ptr_array_add(tracks, g_array_new(FALSE, FALSE, sizeof(struct track)));
	gp_array_for_each(struct gp_run, run, report->timeline->runs) {
		const struct gp_engine_report *engine = &report->engines[run->engine];

		if (gp_run_drawn(report, run, &from_ns, &to_ns))
			slice(writer, FIRST_DEVICE_PID + engine->device,
			      engine_track(writer, engine, tracks->pdata[run->engine], from_ns,
					   to_ns),
			      gp_process_name(gp_process_of(report->timeline, run->thread)),
			      from_ns, to_ns, run_args(report, run));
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

static void write_stream(struct writer *writer, const struct gp_stream_report *stream)
{
	g_autofree char *name = gp_stream_title(stream);
	int tid = new_track(writer, STREAMS_PID, name);

	for (size_t i = 0; i + 1 < stream->marks; i++) {
		const struct gp_frame *frame = &stream->frames[i];
		const char *bound = gp_bound_name(frame->bound);
		g_autofree char *title = bound ? g_strdup_printf("frame (%s)", bound) : NULL;

		slice(writer, STREAMS_PID, tid, title ?: "frame", frame->start_ns, frame->end_ns,
		      json_pack("{sI, sI, so, ss*}", "frame", (json_int_t)frame->index, "jobs",
				(json_int_t)frame->jobs, "gpu_busy_ns",
				gp_json_whole(gp_frame_busy_ns(stream, frame)), "bound", bound));
	}
}

bool gp_write_perfetto(FILE *out, const struct gp_report *report, GError **error)
{
	/* A tid that equals a pid would be taken for that process's main thread. */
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
	if (report->series->len + report->counters->len) {
		name_group(&writer, SERIES_PID, "Counters");
		write_series(&writer, report->series);
		write_series(&writer, report->counters);
	}
	fprintf(out, "\n],\"metadata\":{\"gpuprof_start_ns\":\"%lld\"}}\n",
		(long long)report->start_ns);
	return true;
}
