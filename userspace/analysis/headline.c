// SPDX-License-Identifier: GPL-2.0
#include "analysis/headline.h"
#include "analysis/steps.h"

enum {
	BRIEF = 1,
	COUNT = 2
};

static void G_GNUC_PRINTF(4, 5)
	add(GArray *figures, unsigned int flags, double value, const char *format, ...)
{
	struct gp_figure figure = {
		.value = value,
		.brief = flags & BRIEF,
		.count = flags & COUNT,
		.before = NAN,
		.change_pct = NAN,
	};
	va_list args;

	va_start(args, format);
	figure.name = g_strdup_vprintf(format, args);
	va_end(args);
	g_array_append_val(figures, figure);
}

static void add_stats(GArray *figures, unsigned int flags, const char *name,
		      const struct gp_stats *stats)
{
	add(figures, BRIEF, stats ? stats->mean_ns / 1e6 : NAN, "%s.mean", name);
	add(figures, flags, stats ? stats->p50_ns / 1e6 : NAN, "%s.p50", name);
	add(figures, 0, stats ? stats->p90_ns / 1e6 : NAN, "%s.p90", name);
	add(figures, flags, stats ? stats->p99_ns / 1e6 : NAN, "%s.p99", name);
	add(figures, 0, stats ? stats->p999_ns / 1e6 : NAN, "%s.p999", name);
	add(figures, flags, stats ? stats->max_ns / 1e6 : NAN, "%s.max", name);
}

static void add_stream(GArray *figures, const struct gp_stream_report *stream)
{
	add(figures, BRIEF, stream ? stream->fps : NAN, "fps");
	add(figures, BRIEF, stream ? stream->low_1pct_fps : NAN, "low_1pct_fps");
	add(figures, BRIEF, stream ? stream->low_01pct_fps : NAN, "low_01pct_fps");
	add(figures, COUNT, stream ? stream->marks : 0, "marks");
	add(figures, BRIEF | COUNT, stream ? stream->marks - 1 : 0, "frames");
	add(figures, BRIEF | COUNT, stream ? stream->late_frames : NAN, "late_frames");
	add_stats(figures, BRIEF, "frame_ms", stream ? &stream->frame : NULL);
	add_stats(figures, BRIEF, "gpu_busy_ms", stream ? &stream->gpu_busy : NULL);
	add_stats(figures, 0, "wait_ms", stream ? &stream->wait : NULL);
	add_stats(figures, 0, "latency_ms", stream ? &stream->latency : NULL);
}

static void add_totals(GArray *figures, const struct gp_report *report)
{
	const struct gp_device_report *busiest = NULL;
	uint64_t jobs = 0, errors = 0, preemptions = 0;

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];
		const struct gp_device_report *device = &report->devices[engine->device];

		jobs += engine->jobs;
		errors += engine->errors;
		preemptions += engine->preemptions;
		if (device->used && (!busiest || device->busy_ns > busiest->busy_ns))
			busiest = device;
	}
	add(figures, BRIEF, (report->end_ns - report->start_ns) / 1e9, "window_s");
	add(figures, BRIEF | COUNT, jobs, "jobs");
	add(figures, BRIEF | COUNT, errors, "errors");
	add(figures, BRIEF | COUNT, preemptions, "preemptions");
	add(figures, BRIEF, busiest ? gp_window_pct(report, busiest->busy_ns) : NAN, "busy_pct");
	add(figures, BRIEF,
	    busiest && !busiest->activity_only ? gp_window_pct(report, busiest->overlap_ns) : NAN,
	    "overlap_pct");
	add(figures, BRIEF, busiest ? busiest->mean_khz / 1e3 : NAN, "mean_mhz");
}

static void add_counters(GArray *figures, const struct gp_report *report)
{
	double load_pct = NAN, min_khz = NAN;

	for (size_t i = 0; i < report->series->len; i++) {
		const struct gp_series *series = report->series->pdata[i];

		add(figures, BRIEF, series->total, "expr.%s", series->name);
	}
	for (size_t i = 0; i < report->counters->len; i++) {
		const struct gp_series *series = report->counters->pdata[i];

		add(figures, COUNT, series->total, "counter.%s", series->name);
	}
	gp_array_for_each(const struct gp_advice, advice, report->advice)
		add(figures, BRIEF, advice->value, "advice.%s", advice->rule);
	gp_array_for_each(const struct gp_headroom, headroom, report->headroom) {
		load_pct = fmax(load_pct, gp_headroom_load_pct(headroom));
		min_khz = fmax(min_khz, headroom->active.min_khz);
	}
	if (report->has_target)
		add(figures, BRIEF, load_pct, "target_load_pct");
	if (!isnan(report->target_fps))
		add(figures, BRIEF, min_khz / 1e3, "min_mhz");
}

static void clear_figure(void *data)
{
	struct gp_figure *figure = data;

	g_free(figure->name);
}

static GArray *figures_of(const struct gp_report *report)
{
	GArray *figures = g_array_new(FALSE, FALSE, sizeof(struct gp_figure));

	g_array_set_clear_func(figures, clear_figure);
	add_stream(figures, gp_main_stream(report));
	add_totals(figures, report);
	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		if (!engine->used)
			continue;
		add(figures, BRIEF, engine->busy_pct, "%s.busy_pct", engine->label);
		add(figures, BRIEF, engine->busy_ns / 1e6, "%s.busy_ms", engine->label);
		add(figures, COUNT, engine->jobs, "%s.jobs", engine->label);
	}
	add_counters(figures, report);
	return figures;
}

struct gp_figure *gp_headline_find(const GArray *figures, const char *name)
{
	gp_array_for_each(struct gp_figure, figure, figures) {
		if (!g_ascii_strcasecmp(figure->name, name))
			return figure;
	}
	return NULL;
}

GArray *gp_headline(const struct gp_report *report, const struct gp_report *before)
{
	g_autoptr(GArray) earlier = before ? figures_of(before) : NULL;
	GArray *figures = figures_of(report);

	if (!earlier)
		return figures;
	gp_array_for_each(const struct gp_figure, old, earlier) {
		struct gp_figure *figure;

		if (!gp_headline_find(figures, old->name))
			add(figures, (old->brief ? BRIEF : 0) | (old->count ? COUNT : 0), NAN, "%s",
			    old->name);
		figure = gp_headline_find(figures, old->name);
		figure->before = old->value;
		figure->change_pct = figure->value == old->value ?
					     0 :
					     100 * gp_ratio(figure->value - old->value, old->value);
	}
	return figures;
}
