// SPDX-License-Identifier: GPL-2.0
/* The report as JSON. Documentation/report.md lists the keys. */

#include "output/cgroups.h"
#include "output/json_gaps.h"
#include "output/gauges.h"
#include "output/output.h"
#include "util/array.h"

static void set(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

static json_t *append_object(json_t *array)
{
	json_t *object = json_object();

	json_array_append_new(array, object);
	return object;
}

static json_t *set_array(json_t *object, const char *key)
{
	json_t *array = json_array();

	set(object, key, array);
	return array;
}

static json_t *milliseconds(double ns)
{
	return gp_json_real(ns / 1e6);
}

static json_t *nonzero(uint32_t value)
{
	return value ? json_integer(value) : json_null();
}

static json_t *engine_name(const struct gp_report *report, int engine)
{
	return gp_json_text(engine == GP_NONE ? NULL : report->engines[engine].name);
}

static void name_engine(json_t *json, const char *key, const struct gp_report *report,
			unsigned int engine)
{
	set(json, "dev", gp_json_text(report->devices[report->engines[engine].device].name));
	set(json, key, engine_name(report, engine));
}

static void fill_engine(json_t *json, const struct gp_report *report,
			const struct gp_engine_report *engine)
{
	set(json, "name", gp_json_text(engine->name));
	set(json, "role", gp_json_text(engine->role));
	set(json, "width", json_integer(engine->width));
	set(json, "width_known", json_boolean(engine->width_known));
	set(json, "activity", json_boolean(engine->activity));
	set(json, "jobs", json_integer(engine->jobs));
	set(json, "errors", json_integer(engine->errors));
	set(json, "preemptions", json_integer(engine->preemptions));
	set(json, "unmeasured", json_integer(engine->unmeasured));
	set(json, "busy_ns", json_integer(engine->busy_ns));
	set(json, "busy_pct", gp_json_real(engine->busy_pct));
	set(json, "stalled_ns", json_integer(engine->stalled_ns));
	set(json, "stalled_on",
	    engine_name(report, engine->stalled_ns ? engine->stalled_on : GP_NONE));
	set(json, "estimated", json_boolean(engine->estimated));
	set(json, "estimated_ns", json_integer(engine->estimated_ns));
	set(json, "run_ms",
	    json_pack("{so,so}", "mean", milliseconds(engine->mean_run_ns), "max",
		      milliseconds(engine->max_run_ns)));
	set(json, "wait_ms",
	    json_pack("{so,so}", "mean", milliseconds(engine->mean_wait_ns), "max",
		      milliseconds(engine->max_wait_ns)));
	set(json, "wait_ns", gp_json_whole(engine->wait_ns));
	set(json, "cycles", gp_json_whole(engine->cycles));
	set(json, "pmu_busy_pct", gp_json_real(engine->pmu_busy_pct));
	set(json, "pmu_sema_pct", gp_json_real(engine->pmu_sema_pct));
}

static void add_concurrency(json_t *json, const struct gp_report *report,
			    const struct gp_device_report *device)
{
	json_t *levels = set_array(json, "concurrency"), *pairs = set_array(json, "pairs");

	for (unsigned int i = 0; i < device->concurrency_ns->len; i++) {
		int64_t ns = g_array_index(device->concurrency_ns, int64_t, i);
		json_t *item = append_object(levels);

		set(item, "engines", json_integer(i));
		set(item, "time_ns", json_integer(ns));
		set(item, "window_pct", gp_json_real(gp_window_pct(report, ns)));
	}
	gp_array_for_each(const struct gp_pair, pair, device->pairs) {
		json_t *item = append_object(pairs);

		set(item, "a", engine_name(report, pair->a));
		set(item, "b", engine_name(report, pair->b));
		set(item, "overlap_ns", json_integer(pair->overlap_ns));
		set(item, "union_ns", json_integer(pair->union_ns));
		set(item, "window_pct", gp_json_real(gp_window_pct(report, pair->overlap_ns)));
		set(item, "union_pct", gp_json_real(pair->union_pct));
	}
}

static json_t *clock_json(const struct gp_device_report *device)
{
	json_t *json, *times;

	if (!device->clock_steps->len)
		return json_null();
	json = json_object();
	set(json, "mean_khz", gp_json_real(device->mean_khz));
	set(json, "top_khz", nonzero(device->top_khz));
	set(json, "active_cycles", gp_json_whole(device->active_cycles));
	set(json, "assumed_ns", json_integer(device->assumed_clock_ns));
	set(json, "throttled_ns", json_integer(device->throttled_ns));
	set(json, "lowest_ceiling_khz", nonzero(device->lowest_ceiling_khz));
	times = set_array(json, "times");
	gp_array_for_each(const struct gp_clock_time, time, device->clock_times) {
		json_t *item = append_object(times);

		set(item, "khz", json_integer(time->khz));
		set(item, "time_ns", json_integer(time->time_ns));
		set(item, "busy_ns", json_integer(time->busy_ns));
	}
	return json;
}

static void fill_device(json_t *json, const struct gp_report *report, unsigned int index)
{
	const struct gp_device_report *device = &report->devices[index];
	bool unknown = device->recorded->unseen && !device->used;
	double busy_ns = unknown ? NAN : (double)device->busy_ns;
	double overlap_ns = device->activity_only || unknown ? NAN : (double)device->overlap_ns;
	json_t *engines;

	set(json, "name", gp_json_text(device->name));
	set(json, "jobs", json_integer(device->jobs));
	set(json, "unfinished", json_integer(device->recorded->unfinished));
	set(json, "unmatched", json_integer(device->recorded->unmatched));
	set(json, "unseen", gp_json_text(device->recorded->unseen));
	set(json, "lost", json_integer(device->recorded->lost));
	set(json, "busy_ns", gp_json_whole(busy_ns));
	set(json, "busy_pct", gp_json_real(gp_window_pct(report, busy_ns)));
	set(json, "estimated", json_boolean(device->estimated));
	set(json, "overlap_ns", gp_json_whole(overlap_ns));
	set(json, "overlap_pct", gp_json_real(gp_window_pct(report, overlap_ns)));
	engines = set_array(json, "engines");
	for (size_t i = 0; i < report->n_engines; i++) {
		if (report->engines[i].used && report->engines[i].device == index)
			fill_engine(append_object(engines), report, &report->engines[i]);
	}
	add_concurrency(json, report, device);
	set(json, "clock", clock_json(device));
	set(json, "pmu_mean_khz", gp_json_real(device->pmu_mean_khz));
}

/* @frames is 0 for a process. */
static void add_shares(json_t *json, const struct gp_report *report, const GArray *shares,
		       size_t frames)
{
	json_t *engines = set_array(json, "engines");

	gp_array_for_each(const struct gp_engine_share, share, shares) {
		json_t *item = append_object(engines);

		name_engine(item, "name", report, share->engine);
		set(item, "jobs", json_integer(share->jobs));
		set(item, "busy_ns", json_integer(share->busy_ns));
		if (frames)
			set(item, "busy_ms_per_frame",
			    milliseconds((double)share->busy_ns / frames));
	}
}

static void fill_process(json_t *json, const struct gp_report *report,
			 const struct gp_process_report *process)
{
	set(json, "tgid", json_integer(process->tgid));
	set(json, "comm", gp_json_text(process->comm));
	set(json, "jobs", json_integer(process->jobs));
	set(json, "busy_ns", json_integer(process->busy_ns));
	set(json, "estimated", json_boolean(process->estimated));
	set(json, "wait_ms", json_pack("{so}", "mean", milliseconds(process->mean_wait_ns)));
	set(json, "cycles", gp_json_whole(process->cycles));
	add_shares(json, report, process->engines, 0);
}

static json_t *stats_json(const struct gp_stats *stats)
{
	json_t *json = json_object();

	set(json, "mean", milliseconds(stats->mean_ns));
	set(json, "p50", milliseconds(stats->p50_ns));
	set(json, "p90", milliseconds(stats->p90_ns));
	set(json, "p99", milliseconds(stats->p99_ns));
	set(json, "p999", milliseconds(stats->p999_ns));
	set(json, "max", milliseconds(stats->max_ns));
	return json;
}

static void name_cause(json_t *json, enum gp_cause cause, struct gp_culprit culprit)
{
	set(json, "cause", json_string(gp_cause_name(cause)));
	set(json, "culprit", gp_json_text(culprit.name));
	set(json, "culprit_pid", nonzero(culprit.pid));
}

static json_t *verdict_json(const struct gp_report *report, const struct gp_verdict *verdict)
{
	json_t *json = json_object(), *frames = json_object();

	for (enum gp_bound bound = 0; bound < GP_BOUNDS; bound++)
		set(frames, gp_bound_name(bound) ?: "unknown",
		    json_integer(verdict->frames[bound]));
	set(json, "bound", gp_json_text(gp_bound_name(verdict->bound)));
	set(json, "engine", engine_name(report, verdict->engine));
	name_cause(json, verdict->cause, verdict->culprit);
	set(json, "load_pct", gp_json_real(verdict->load_pct));
	set(json, "frames", frames);
	set(json, "summary", gp_json_text(verdict->summary));
	set(json, "evidence", gp_json_text(verdict->evidence));
	set(json, "advice", gp_json_text(verdict->advice));
	return json;
}

static void fill_frame(json_t *json, const struct gp_report *report,
		       const struct gp_stream_report *stream, const struct gp_frame *frame)
{
	g_autofree char *sentence = gp_frame_sentence(report, stream, frame);

	set(json, "frame", json_integer(frame->index));
	set(json, "start_ns", json_integer(frame->start_ns));
	set(json, "end_ns", json_integer(frame->end_ns));
	set(json, "frame_ms", milliseconds(frame->end_ns - frame->start_ns));
	set(json, "gpu_busy_ms", milliseconds(gp_frame_busy_ns(stream, frame)));
	set(json, "jobs", json_integer(frame->jobs));
	set(json, "load_pct", gp_json_real(frame->load_pct));
	set(json, "bound", gp_json_text(gp_bound_name(frame->bound)));
	set(json, "engine", engine_name(report, frame->engine));
	set(json, "late", json_boolean(frame->late));
	set(json, "open", json_boolean(frame->open));
	set(json, "pause", json_boolean(frame->pause));
	name_cause(json, frame->cause, frame->culprit);
	set(json, "sentence", gp_json_text(sentence));
}

static void fill_slow_frame(json_t *json, const struct gp_report *report,
			    const struct gp_stream_report *stream, const struct gp_slow_frame *slow)
{
	json_t *list = slow->work ? json_array() : json_null();

	fill_frame(json, report, stream, &slow->frame);
	set(json, "work", list);
	if (!slow->work)
		return;
	gp_array_for_each(const struct gp_frame_work, work, slow->work) {
		json_t *item = append_object(list);

		set(item, "tgid", json_integer(work->tgid));
		set(item, "comm", gp_json_text(work->comm));
		name_engine(item, "engine", report, work->engine);
		set(item, "runs", json_integer(work->runs));
		set(item, "busy_ns", json_integer(work->busy_ns));
	}
}

static void add_paths(json_t *json, const struct gp_report *report,
		      const struct gp_stream_report *stream)
{
	json_t *path = json_object(), *late;

	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++)
		set(path, gp_cause_name(cause), milliseconds(stream->path_ns[cause]));
	set(json, "path_ms", path);
	set(json, "late_frames", json_integer(stream->late_frames));
	late = set_array(json, "late");
	gp_array_for_each(const struct gp_late_group, group, stream->late) {
		json_t *item = append_object(late), *worst = json_object();

		set(item, "cause", json_string(gp_cause_name(group->worst.cause)));
		set(item, "frames", json_integer(group->frames));
		set(item, "lost_ms", milliseconds(group->lost_ns));
		set(item, "worst", worst);
		fill_frame(worst, report, stream, &group->worst);
	}
	set(json, "pauses", json_integer(stream->pauses));
	set(json, "paused_ms", milliseconds(stream->paused_ns));
	set(json, "unpaused_fps", gp_json_real(stream->unpaused_fps));
}

static void fill_stream(json_t *json, const struct gp_report *report,
			const struct gp_stream_report *stream)
{
	json_t *slowest;

	set(json, "dev", gp_json_text(stream->dev));
	set(json, "source", gp_json_text(stream->source));
	set(json, "label", gp_json_text(stream->label));
	if (stream->surface)
		set(json, "surface", gp_json_text(stream->surface));
	set(json, "tgid", json_integer(stream->tgid));
	set(json, "comm", gp_json_text(stream->comm));
	set(json, "stream", json_integer(stream->stream));
	set(json, "display", json_boolean(stream->display));
	set(json, "estimated", json_boolean(stream->estimated));
	set(json, "marks", json_integer(stream->marks));
	set(json, "frames", json_integer(stream->counted));
	set(json, "main", json_boolean(stream == gp_main_stream(report)));
	set(json, "first_ns", json_integer(stream->marks_ns[0]));
	set(json, "last_ns", json_integer(stream->marks_ns[stream->marks - 1]));
	set(json, "fps", gp_json_real(stream->fps));
	set(json, "low_1pct_fps", gp_json_real(stream->low_1pct_fps));
	set(json, "low_01pct_fps", gp_json_real(stream->low_01pct_fps));
	set(json, "refresh_hz", gp_json_real(stream->refresh_hz));
	set(json, "variable_refresh", json_boolean(stream->variable_refresh));
	set(json, "frame_ms", stats_json(&stream->frame));
	set(json, "gpu_busy_ms", stats_json(&stream->gpu_busy));
	set(json, "wait_ms", stats_json(&stream->wait));
	set(json, "latency_ms", stats_json(&stream->latency));
	set(json, "display_latency_ms", stats_json(&stream->display_latency));
	set(json, "unshown_frames", gp_json_whole(stream->unshown_frames));
	add_paths(json, report, stream);
	add_shares(json, report, stream->engines, stream->counted);
	set(json, "verdict", verdict_json(report, &stream->verdict));
	slowest = set_array(json, "slowest");
	gp_array_for_each(const struct gp_slow_frame, slow, stream->slowest)
		fill_slow_frame(append_object(slowest), report, stream, slow);
}

static void add_remarks(json_t *json, const struct gp_report *report)
{
	json_t *notes = set_array(json, "notes"), *warnings = set_array(json, "warnings");

	for (unsigned int i = 0; i < report->notes->len; i++)
		json_array_append_new(notes, gp_json_text(report->notes->pdata[i]));
	gp_array_for_each(const struct gp_warning, warning, report->warnings) {
		json_t *item = append_object(warnings);

		set(item, "kind", gp_json_text(warning->kind));
		set(item, "message", gp_json_text(warning->message));
	}
}

json_t *gp_report_json(const struct gp_report *report)
{
	json_t *json = json_object(), *list;

	set(json, "version", json_integer(GP_JSON_VERSION));
	set(json, "recording", gp_json_text(report->timeline->name));
	set(json, "window",
	    json_pack("{sI,sI}", "start_ns", (json_int_t)report->start_ns, "end_ns",
		      (json_int_t)report->end_ns));
	set(json, "scope", gp_json_text(report->scope));
	set(json, "cgroups", gp_json_cgroups(report));
	set(json, "gaps", gp_json_gaps(report));
	set(json, "incomplete", gp_json_text(report->incomplete));
	set(json, "verdict", verdict_json(report, &report->verdict));

	list = set_array(json, "devices");
	for (size_t i = 0; i < report->n_devices; i++) {
		if (report->devices[i].shown)
			fill_device(append_object(list), report, i);
	}
	list = set_array(json, "processes");
	gp_array_for_each(const struct gp_process_report, process, report->processes)
		fill_process(append_object(list), report, process);
	list = set_array(json, "streams");
	gp_array_for_each(const struct gp_stream_report, stream, report->streams)
		fill_stream(append_object(list), report, stream);
	gp_json_add_counters(json, report);
	gp_json_add_gauges(json, report);
	add_remarks(json, report);
	return json;
}
