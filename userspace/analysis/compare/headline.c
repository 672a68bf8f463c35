// SPDX-License-Identifier: GPL-2.0
#include "analysis/compare/headline.h"
#include "analysis/report.h"

enum {
	BRIEF = 1,
	COUNT = 2
};

struct collector {
	GPtrArray *figures;
	GHashTable *by_name;
	enum gp_side side;
};

struct gp_trial *gp_trial_new(const char *name, json_t *report)
{
	const json_t *first = json_array_get(json_object_get(report, "streams"), 0);
	struct gp_trial *trial = g_new0(struct gp_trial, 1);

	trial->name = g_strdup(name);
	trial->report = report;
	if (!json_is_false(json_object_get(first, "main")))
		trial->stream = first;
	return trial;
}

void gp_trial_free(void *data)
{
	struct gp_trial *trial = data;

	json_decref(trial->report);
	g_free(trial->name);
	g_free(trial);
}

const json_t *gp_trial_verdict(const struct gp_trial *trial)
{
	return json_object_get(trial->stream ?: trial->report, "verdict");
}

static G_GNUC_PRINTF(4, 5) struct gp_figure *add(struct collector *to, unsigned int flags,
						 double value, const char *format, ...)
{
	g_autofree char *name = NULL;
	struct gp_figure *figure;
	va_list args;

	va_start(args, format);
	name = g_strdup_vprintf(format, args);
	va_end(args);
	figure = g_hash_table_lookup(to->by_name, name);
	if (!figure) {
		figure = g_new0(struct gp_figure, 1);
		figure->name = g_steal_pointer(&name);
		figure->count = flags & COUNT;
		g_ptr_array_add(to->figures, figure);
		g_hash_table_insert(to->by_name, figure->name, figure);
	}
	figure->brief |= flags & BRIEF;
	gp_tally_add(&figure->tallies[to->side], value);
	return figure;
}

static void add_key(struct collector *to, unsigned int flags, const json_t *object, const char *key)
{
	add(to, flags, gp_json_number(object, key), "%s", key);
}

static void add_stats(struct collector *to, unsigned int flags, const json_t *stream,
		      const char *name)
{
	const json_t *stats = json_object_get(stream, name);

	add(to, BRIEF, gp_json_number(stats, "mean"), "%s.mean", name);
	add(to, flags, gp_json_number(stats, "p50"), "%s.p50", name);
	add(to, 0, gp_json_number(stats, "p90"), "%s.p90", name);
	add(to, flags, gp_json_number(stats, "p99"), "%s.p99", name);
	add(to, 0, gp_json_number(stats, "p999"), "%s.p999", name);
	add(to, flags, gp_json_number(stats, "max"), "%s.max", name);
}

static void add_stream(struct collector *to, const json_t *stream)
{
	double marks = stream ? gp_json_number(stream, "marks") : 0;

	add_key(to, BRIEF, stream, "fps");
	add_key(to, BRIEF, stream, "low_1pct_fps");
	add_key(to, BRIEF, stream, "low_01pct_fps");
	add(to, COUNT, marks, "marks");
	add(to, BRIEF | COUNT, fmin(gp_json_number(stream, "frames"), fmax(marks - 1, 0)),
	    "frames");
	add_key(to, BRIEF | COUNT, stream, "late_frames");
	add_key(to, BRIEF | COUNT, stream, "unshown_frames");
	add_stats(to, BRIEF, stream, "frame_ms");
	add_stats(to, BRIEF, stream, "gpu_busy_ms");
	add_stats(to, 0, stream, "wait_ms");
	add_stats(to, 0, stream, "latency_ms");
	add_stats(to, 0, stream, "display_latency_ms");
	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++) {
		double ms = gp_json_number(json_object_get(stream, "path_ms"),
					   gp_cause_name(cause));

		add(to, ms > 0 ? BRIEF : 0, ms, "path_ms.%s", gp_cause_name(cause));
	}
}

static void add_totals(struct collector *to, const json_t *report)
{
	const json_t *window = json_object_get(report, "window"), *busiest = NULL;
	double jobs = 0, errors = 0, preemptions = 0;

	gp_json_for_each(device, report, "devices") {
		gp_json_for_each(engine, device, "engines") {
			jobs += gp_json_number(engine, "jobs");
			errors += gp_json_number(engine, "errors");
			preemptions += gp_json_number(engine, "preemptions");
			if (!(gp_json_number(busiest, "busy_ns") >=
			      gp_json_number(device, "busy_ns")))
				busiest = device;
		}
	}
	add(to, BRIEF,
	    (gp_json_number(window, "end_ns") - gp_json_number(window, "start_ns")) / 1e9,
	    "window_s");
	add(to, BRIEF | COUNT, jobs, "jobs");
	add(to, BRIEF | COUNT, errors, "errors");
	add(to, BRIEF | COUNT, preemptions, "preemptions");
	add_key(to, BRIEF, busiest, "busy_pct");
	add_key(to, BRIEF, busiest, "overlap_pct");
	add(to, BRIEF, gp_json_number(json_object_get(busiest, "clock"), "mean_khz") / 1e3,
	    "mean_mhz");
}

/* An engine answers to DEV/NAME, and also to NAME unless that is @shared. */
static void add_engine(struct collector *to, const json_t *device, const json_t *engine,
		       bool shared)
{
	const char *name = gp_json_string(engine, "name");
	g_autofree char *full = g_strdup_printf("%s/%s", gp_json_string(device, "name"), name);
	const struct {
		const char *name;
		unsigned int flags;
		double value;
	} parts[] = {
		{ "busy_pct", BRIEF, gp_json_number(engine, "busy_pct") },
		{ "busy_ms", BRIEF, gp_json_number(engine, "busy_ns") / 1e6 },
		{ "jobs", COUNT, gp_json_number(engine, "jobs") },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		struct gp_figure *figure = add(to, parts[i].flags, parts[i].value, "%s.%s",
					       shared ? full : name, parts[i].name);

		if (!figure->alias)
			figure->alias = g_strdup_printf("%s.%s", full, parts[i].name);
	}
}

/* Adds to @shared the names that two of @report's devices give to an engine. */
static void find_shared_names(const json_t *report, GHashTable *shared)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	gp_json_for_each(device, report, "devices") {
		gp_json_for_each(engine, device, "engines") {
			char *name = (char *)gp_json_string(engine, "name");

			if (!g_hash_table_add(seen, name))
				g_hash_table_add(shared, name);
		}
	}
}

static void add_counters(struct collector *to, const json_t *report)
{
	double load_pct = NAN, min_mhz = NAN;

	gp_json_for_each(series, report, "series")
		add(to, BRIEF, gp_json_number(series, "total"), "expr.%s",
		    gp_json_string(series, "name"));
	gp_json_for_each(series, json_object_get(report, "counters"), "values")
		add(to, COUNT, gp_json_number(series, "total"), "counter.%s",
		    gp_json_string(series, "name"));
	gp_json_for_each(advice, report, "advice")
		add(to, BRIEF, gp_json_number(advice, "value"), "advice.%s",
		    gp_json_string(advice, "rule"));
	gp_json_for_each(headroom, report, "headroom") {
		const json_t *active = json_object_get(headroom, "active");

		load_pct = fmax(load_pct, gp_json_number(active, "target_load_pct"));
		gp_json_for_each(engine, headroom, "engines")
			load_pct = fmax(load_pct, gp_json_number(engine, "target_load_pct"));
		min_mhz = fmax(min_mhz, gp_json_number(active, "min_mhz"));
	}
	if (json_object_get(report, "headroom")) {
		add(to, BRIEF, load_pct, "target_load_pct");
		add(to, BRIEF, min_mhz, "min_mhz");
	}
}

static void add_trial(struct collector *to, const struct gp_trial *trial, GHashTable *shared)
{
	add_stream(to, trial->stream);
	add_totals(to, trial->report);
	gp_json_for_each(device, trial->report, "devices") {
		gp_json_for_each(engine, device, "engines")
			add_engine(to, device, engine,
				   g_hash_table_contains(shared, gp_json_string(engine, "name")));
	}
	add_counters(to, trial->report);
}

static void free_figure(void *data)
{
	struct gp_figure *figure = data;

	g_free(figure->name);
	g_free(figure->alias);
	g_free(figure);
}

GPtrArray *gp_headline(GPtrArray *const sides[GP_SIDES])
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
	struct collector to = { g_ptr_array_new_with_free_func(free_figure), by_name };

	for (enum gp_side side = 0; side < GP_SIDES; side++) {
		for (unsigned int i = 0; i < sides[side]->len; i++)
			find_shared_names(((struct gp_trial *)sides[side]->pdata[i])->report,
					  shared);
	}
	for (to.side = 0; to.side < GP_SIDES; to.side++) {
		for (unsigned int i = 0; i < sides[to.side]->len; i++)
			add_trial(&to, sides[to.side]->pdata[i], shared);
	}
	for (unsigned int i = 0; i < to.figures->len; i++) {
		struct gp_figure *figure = to.figures->pdata[i];

		for (enum gp_side side = 0; side < GP_SIDES; side++) {
			struct gp_tally *tally = &figure->tallies[side];

			if (!tally->count || tally->count < sides[side]->len)
				tally->mean = NAN;
			figure->means[side] = tally->mean;
		}
		figure->change = gp_change_between(figure->tallies[GP_BEFORE],
						   figure->tallies[GP_AFTER]);
	}
	return to.figures;
}

const struct gp_figure *gp_headline_find(const GPtrArray *figures, const char *name)
{
	for (unsigned int i = 0; i < figures->len; i++) {
		const struct gp_figure *figure = figures->pdata[i];

		if (!g_ascii_strcasecmp(figure->name, name) ||
		    (figure->alias && !g_ascii_strcasecmp(figure->alias, name)))
			return figure;
	}
	return NULL;
}
