// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "output/output.h"
#include "util/array.h"

static void set(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

/* Reals are printed to twelve digits, which a count may exceed. */
static json_t *figure(double value)
{
	return value == rint(value) && fabs(value) >= 1e11 ? gp_json_whole(value) :
							     gp_json_real(value);
}

static json_t *figures(const double *values, size_t count)
{
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(list, figure(values[i]));
	return list;
}

static json_t *rates(const struct gp_report *report, const struct gp_series *series)
{
	json_t *list = json_array();

	for (size_t i = 0; i < report->bin_count; i++)
		json_array_append_new(list, figure(gp_bin_level(report, series, i)));
	return list;
}

static void add_frames(json_t *json, const struct gp_report *report, const struct gp_series *series)
{
	json_t *starts = json_array();

	for (size_t i = 0; i < report->frame_count; i++)
		json_array_append_new(starts, json_integer(report->marks_ns[i]));
	set(json, "per_frame", figures(series->frames, report->frame_count));
	set(json, "frame_start_ns", starts);
}

static json_t *series_json(const struct gp_report *report, const struct gp_series *series)
{
	json_t *json = json_object();

	set(json, "name", gp_json_text(series->name));
	if (series->expr) {
		set(json, "expr", gp_json_text(series->expr));
	} else {
		set(json, "block", json_string(gp_block_name(series->at.block)));
		set(json, "offset", json_integer(series->at.offset));
		set(json, "recorded_as", gp_json_text(series->recorded_as));
		set(json, "recording_total", figure(series->recording_total));
	}
	set(json, "unit", gp_json_text(series->unit));
	set(json, "note", gp_json_text(series->note));
	set(json, "estimated", json_boolean(series->estimated));
	set(json, "total", figure(series->total));
	set(json, "frame_mean", figure(series->frame_mean));
	set(json, "start_ns", json_integer(report->start_ns));
	set(json, "bin_s", json_real(report->bin_ns / 1e9));
	set(json, "values", figures(series->bins, report->bin_count));
	set(json, "per_second", series->amount ? rates(report, series) : json_null());
	if (series->expr)
		add_frames(json, report, series);
	return json;
}

static json_t *series_list(const struct gp_report *report, const GPtrArray *all)
{
	json_t *list = json_array();

	for (size_t i = 0; i < all->len; i++)
		json_array_append_new(list, series_json(report, all->pdata[i]));
	return list;
}

static json_t *counters_json(const struct gp_report *report)
{
	const struct gp_counted_gpu *gpu = (void *)report->timeline->counted_gpus->data;
	json_t *json = json_object();

	set(json, "gpu", gp_json_text(report->counted_gpu));
	set(json, "id", gpu->id ? json_integer(gpu->id) : json_null());
	set(json, "dev", gp_json_text(gpu->dev));
	set(json, "cores", gpu->cores ? json_integer(gpu->cores) : json_null());
	set(json, "interface", gp_json_text(gpu->interface));
	set(json, "samples", gp_json_whole((uint64_t)report->timeline->counter_samples->len));
	set(json, "dropped", gp_json_whole(gpu->dropped));
	set(json, "values", series_list(report, report->counters));
	return json;
}

static json_t *load_json(const struct gp_load *load)
{
	json_t *json = json_object();

	set(json, "name", gp_json_text(load->name));
	set(json, "counter", gp_json_text(load->counter));
	set(json, "estimated", json_boolean(load->estimated));
	set(json, "cycles", gp_json_whole(load->cycles));
	set(json, "active_share_pct", gp_json_real(load->active_share_pct));
	set(json, "target_load_pct", gp_json_real(load->target_load_pct));
	set(json, "frame_budget_pct", gp_json_real(load->frame_budget_pct));
	set(json, "min_mhz", gp_json_real(load->min_khz / 1e3));
	return json;
}

static json_t *headroom_json(const struct gp_report *report, const struct gp_headroom *headroom)
{
	json_t *json = json_object(), *engines = json_array();

	set(json, "dev", gp_json_text(headroom->dev));
	set(json, "target_mhz", gp_json_real(headroom->target_khz / 1e3));
	set(json, "target_fps", gp_json_real(report->target_fps));
	set(json, "top_mhz", gp_json_real(headroom->top_khz / 1e3));
	set(json, "throttled", json_boolean(!isnan(headroom->ceiling_khz)));
	set(json, "ceiling_mhz", gp_json_real(headroom->ceiling_khz / 1e3));
	set(json, "min_step_mhz", gp_json_real(headroom->min_step_khz / 1e3));
	set(json, "active", load_json(&headroom->active));
	gp_array_for_each(const struct gp_load, load, headroom->engines)
		json_array_append_new(engines, load_json(load));
	set(json, "engines", engines);
	return json;
}

static json_t *advice_json(const struct gp_advice *advice)
{
	json_t *json = json_object(), *missing = json_array();

	set(json, "rule", gp_json_text(advice->rule));
	set(json, "title", gp_json_text(advice->title));
	set(json, "verdict", json_string(gp_grade_name(advice->grade)));
	set(json, "value", gp_json_real(advice->value));
	set(json, "unit", gp_json_text(advice->unit));
	set(json, "estimated", json_boolean(advice->estimated));
	set(json, "expr", gp_json_text(advice->expr));
	set(json, "threshold", gp_json_text(advice->threshold));
	set(json, "message", gp_json_text(advice->message));
	for (size_t i = 0; i < advice->missing->len; i++)
		json_array_append_new(missing, gp_json_text(advice->missing->pdata[i]));
	set(json, "missing", missing);
	return json;
}

/* Each engine of the report also shows its own load. */
static void copy_target_loads(const json_t *json, const json_t *headroom)
{
	json_t *device = gp_json_named(json_object_get(json, "devices"),
				       json_string_value(json_object_get(headroom, "dev")));
	json_t *engine;
	size_t i;

	json_array_foreach(json_object_get(device, "engines"), i, engine) {
		json_t *load = gp_json_named(json_object_get(headroom, "engines"),
					     json_string_value(json_object_get(engine, "name")));

		json_object_set(engine, "target_load_pct",
				json_object_get(load, "target_load_pct") ?: json_null());
	}
}

void gp_json_add_counters(json_t *json, const struct gp_report *report)
{
	json_t *list;

	if (report->series->len)
		set(json, "series", series_list(report, report->series));
	if (report->counted_gpu)
		set(json, "counters", counters_json(report));
	if (report->headroom->len) {
		list = json_array();
		gp_array_for_each(const struct gp_headroom, headroom, report->headroom) {
			json_t *item = headroom_json(report, headroom);

			if (report->has_target)
				copy_target_loads(json, item);
			json_array_append_new(list, item);
		}
		set(json, "headroom", list);
	}
	if (report->advice->len) {
		list = json_array();
		gp_array_for_each(const struct gp_advice, advice, report->advice)
			json_array_append_new(list, advice_json(advice));
		set(json, "advice", list);
	}
}
