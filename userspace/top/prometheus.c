// SPDX-License-Identifier: GPL-2.0
/* Prometheus's text format, with no timestamps, which node_exporter refuses. */
#include "top/output.h"
#include "top/snapshot.h"
#include "util/text.h"

#define NS 1e-9
#define MS 1e-3
#define PCT 0.01
#define MHZ 1e6

/* A name that ends in _total is a counter, and its key is among the record's totals. */
struct metric {
	const char *name;
	const char *key;
	double scale;
	const char *help;
};

/* clang-format off */
static const struct metric device_metrics[] = {
	{ "enabled", "enabled", 1, "1 if accounting is on" },
	{ "busy_seconds_total", "busy_ns", NS, "Time with at least one engine busy" },
	{ "overlap_seconds_total", "overlap_ns", NS, "Time with at least two engines busy" },
	{ "dropped_jobs_total", "dropped", 1, "Jobs that were queued and never seen to finish" },
	{ "busy_ratio", "busy_pct", PCT, "Share of the last interval with an engine busy" },
	{ "clock_hertz", "mhz", MHZ, "The GPU's clock" },
	{ "max_clock_hertz", "max_mhz", MHZ, "The ceiling on the clock" },
	{ "pmu_clock_hertz", "pmu_mhz", MHZ, "The mean clock while awake, by i915's PMU" },
	{ "pmu_media_clock_hertz", "pmu_media_mhz", MHZ, "The same of a separate media GT" },
	{}
}, engine_metrics[] = {
	{ "width", "width", 1, "Jobs that the engine can run at once; 0 if unknown" },
	{ "estimated", "estimated", 1, "1 if busy time is inferred" },
	{ "busy_seconds_total", "busy_ns", NS, "The sum of the engine's runs" },
	{ "stalled_seconds_total", "stalled_ns", NS, "Time held by jobs that waited for others" },
	{ "jobs_total", "jobs", 1, "Jobs finished" },
	{ "errors_total", "errors", 1, "Jobs that failed" },
	{ "preemptions_total", "preemptions", 1, "Runs ended by preemption" },
	{ "wait_seconds_total", "wait_ns", NS, "Time from queueing to first run" },
	{ "waits_total", "waits", 1, "Jobs whose wait is known" },
	{ "queue_depth", "queue_depth", 1, "Jobs queued or running" },
	{ "busy_ratio", "busy_pct", PCT, "Busy share of the last interval" },
	{ "pmu_busy_ratio", "pmu_busy_pct", PCT, "Busy share of the last interval, by i915's PMU" },
	{}
}, display_metrics[] = {
	{ "flips_total", "flips", 1, "Page flips" },
	{ "fps", "fps", 1, "Flips per second in the last interval" },
	{ "late_frames_total", "late_frames", 1, "Late flips of the watched program" },
	{ "longest_frame_seconds", "longest_ms", MS, "Its longest in the last interval" },
	{}
}, user_metrics[] = {
	{ "busy_seconds_total", "busy_ns", NS, "GPU time, summed over engines" },
	{ "jobs_total", "jobs", 1, "Jobs finished" },
	{}
}, stream_metrics[] = {
	{ "marks_total", "marks", 1, "Frames of the watched program" },
	{ "fps", "fps", 1, "Its frames per second in the last interval" },
	{ "late_frames_total", "late_frames", 1, "Its late frames" },
	{ "longest_frame_seconds", "longest_ms", MS, "Its longest frame in the last interval" },
	{}
};
/* clang-format on */

static const struct family {
	const char *kind;
	const char *list; /* NULL for the device itself */
	bool in_device;
	const char *labels[6]; /* the first, if it is "name" or "path", takes the kind's name */
	const struct metric *metrics;
} families[] = {
	{ "device", NULL, true, {}, device_metrics },
	{ "engine", "engines", true, { "name" }, engine_metrics },
	{ "display", "displays", true, { "crtc" }, display_metrics },
	{ "process", "processes", true, { "tgid", "comm" }, user_metrics },
	{ "cgroup", "cgroups", true, { "path", "name" }, user_metrics },
	{ "stream",
	  "streams",
	  false,
	  { "tgid", "comm", "source", "label", "stream" },
	  stream_metrics },
};

static void add_label(GString *labels, const char *name, const json_t *value)
{
	g_autofree char *printable = NULL;
	g_autoptr(GString) text = NULL;

	if (json_is_integer(value))
		printable = g_strdup_printf("%lld", json_integer_value(value));
	else if (json_is_string(value))
		printable = gp_text_printable(json_string_value(value));
	else
		return;
	text = g_string_new(printable);
	g_string_replace(text, "\\", "\\\\", 0);
	g_string_replace(text, "\"", "\\\"", 0);
	g_string_append_printf(labels, "%s%s=\"%s\"", labels->len ? "," : "", name, text->str);
}

/* @samples maps labels to a value. A reused pid can repeat labels, which would void the file. */
static void add_sample(json_t *samples, const struct family *family, const struct metric *metric,
		       const json_t *device, const json_t *record)
{
	g_autoptr(GString) labels = g_string_new(NULL);
	json_t *value = json_object_get(json_object_get(record, "totals"), metric->key) ?:
				json_object_get(record, metric->key);
	double number = json_is_true(value) ? 1 : json_number_value(value) * metric->scale;

	if (!value || json_is_null(value))
		return;
	add_label(labels, "dev", json_object_get(device, "name"));
	for (const char *const *key = family->labels; *key; key++)
		add_label(labels,
			  key == family->labels &&
					  (g_str_equal(*key, "name") || g_str_equal(*key, "path")) ?
				  family->kind :
				  *key,
			  json_object_get(record, *key));
	number += json_number_value(json_object_get(samples, labels->str));
	json_object_set_new(samples, labels->str, json_real(number));
}

static void write_metric(FILE *out, const json_t *view, const struct family *family,
			 const struct metric *metric)
{
	g_autofree char *name = g_strdup_printf("gpuprof_%s_%s", family->kind, metric->name);
	g_autoptr(json_t) samples = json_object();
	json_t *device, *record, *value;
	const char *labels;
	size_t i, j;

	if (family->in_device) {
		json_array_foreach(json_object_get(view, "devices"), i, device) {
			if (!family->list)
				add_sample(samples, family, metric, device, device);
			json_array_foreach(json_object_get(device, family->list ?: ""), j, record)
				add_sample(samples, family, metric, device, record);
		}
	} else {
		json_array_foreach(json_object_get(view, family->list), i, record)
			add_sample(samples, family, metric, NULL, record);
	}

	if (json_object_size(samples))
		fprintf(out, "# HELP %s %s.\n# TYPE %s %s\n", name, metric->help, name,
			g_str_has_suffix(name, "_total") ? "counter" : "gauge");
	json_object_foreach(samples, labels, value)
		fprintf(out, "%s{%s} %.15g\n", name, labels, json_real_value(value));
}

void gp_top_write_prometheus(FILE *out, json_t *view)
{
	fprintf(out, "# HELP gpuprof_devices GPUs that have had work.\n");
	fprintf(out, "# TYPE gpuprof_devices gauge\ngpuprof_devices %zu\n",
		json_array_size(json_object_get(view, "devices")));
	for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
		for (const struct metric *metric = families[i].metrics; metric->name; metric++)
			write_metric(out, view, &families[i], metric);
}
