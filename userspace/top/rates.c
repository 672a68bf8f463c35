// SPDX-License-Identifier: GPL-2.0
/* The module's counters only grow: this turns two readings of them into an interval's figures. */
#include <stdbool.h>

#include "capture/module.h"
#include "common/flags.h"
#include "top/rates.h"
#include "top/snapshot.h"
#include "util/array.h"
#include "util/cgroup.h"

#define NS_PER_MS 1e6
#define NS_PER_S 1e9

/* One device in two snapshots. */
struct interval {
	const json_t *before; /* NULL if the counters began again since */
	const json_t *after;
	const json_t *device; /* its line in @after */
	const json_t *device_before;
	const char *cgroup; /* the processes and cgroups to show, or NULL for all */
	bool enabled;
};

static const char *const device_key[] = { "dev", NULL };
static const char *const engine_key[] = { "dev", "engine", NULL };
static const char *const client_key[] = { "dev", "tgid", "start_ns", NULL };
static const char *const cgroup_key[] = { "dev", "cgroup", "cgroup_id", NULL };
static const char *const display_key[] = { "dev", "crtc", NULL };

static bool same(const json_t *a, const json_t *b, const char *const *keys)
{
	for (; *keys; keys++)
		if (json_object_get(a, *keys) != json_object_get(b, *keys) &&
		    !json_equal(json_object_get(a, *keys), json_object_get(b, *keys)))
			return false;
	return true;
}

/* The line of @file in @snapshot that is about the same thing as @record, in its epoch. */
static const json_t *counterpart(const json_t *snapshot, const char *file, const json_t *record,
				 const char *const *keys)
{
	json_t *other;
	size_t i;

	json_array_foreach(json_object_get(snapshot, file), i, other)
		if (same(record, other, keys) &&
		    gp_top_int(record, "epoch") == gp_top_int(other, "epoch"))
			return other;
	return NULL;
}

/* A missing @before reads as zero, which is where a new line's counters began. */
static json_int_t growth(const json_t *before, const json_t *after, const char *key)
{
	return MAX(gp_top_int(after, key) - gp_top_int(before, key), 0);
}

static json_int_t elapsed_ns(const struct interval *in, const json_t *before, const json_t *after)
{
	if (!before)
		before = in->device_before;
	return gp_top_int(after, "now_ns") -
	       (before ? gp_top_int(before, "now_ns") : gp_top_int(in->device, "since_ns"));
}

static json_t *ratio(const struct interval *in, double part, double whole)
{
	return in->enabled && whole > 0 ? json_real(part / whole) : json_null();
}

/* Late completions are booked when they arrive, so an interval can get more than its length. */
static json_t *percent(const struct interval *in, double part, double whole)
{
	return ratio(in, 100 * MIN(part, whole), whole);
}

static json_t *megahertz(const json_t *device, const char *key)
{
	json_int_t khz = gp_top_int(device, key);

	return khz ? json_real(khz / 1000.0) : json_null();
}

static json_t *totals(const json_t *record, const char *const *keys)
{
	json_t *object = json_object();

	for (; *keys; keys++)
		json_object_set_new(object, *keys, json_integer(gp_top_int(record, *keys)));
	return object;
}

static json_t *engine_rates(const struct interval *in, const json_t *now)
{
	static const char *const counters[] = { "jobs",	   "errors", "preemptions", "busy_ns",
						"wait_ns", "waits",  "stalled_ns",  NULL };
	const json_t *then = counterpart(in->before, "engines", now, engine_key);
	json_int_t width = gp_top_int(now, "width"), time_ns = elapsed_ns(in, then, now);

	/* clang-format off */
	return json_pack("{ss, sI, sb, so, so, so, so, sI, sI, so}",
		"name", gp_top_text(now, "engine"),
		"width", width,
		"estimated", gp_top_int(now, "estimated") || !width,
		"busy_pct", percent(in, growth(then, now, "busy_ns"), time_ns * MAX(width, 1)),
		"stalled_pct", percent(in, growth(then, now, "stalled_ns"), time_ns * MAX(width, 1)),
		"jobs_per_s", ratio(in, growth(then, now, "jobs") * NS_PER_S, time_ns),
		"wait_ms", ratio(in, growth(then, now, "wait_ns") / NS_PER_MS,
				 growth(then, now, "waits")),
		"queue_depth", gp_top_int(now, "in_flight"),
		"running", gp_top_int(now, "running"),
		"totals", totals(now, counters));
	/* clang-format on */
}

/* The module adds an evicted process's whole history to "(others)": that is not new work. */
static json_int_t evicted(const struct interval *in, const char *key)
{
	json_int_t sum = 0;
	json_t *client;
	size_t i;

	json_array_foreach(json_object_get(in->before, "clients"), i, client)
		if (same(client, in->device, device_key) &&
		    !counterpart(in->after, "clients", client, client_key))
			sum += gp_top_int(client, key);
	return sum;
}

static json_t *process_rates(const struct interval *in, const json_t *now)
{
	static const char *const counters[] = { "jobs", "busy_ns", NULL };
	const json_t *then = counterpart(in->before, "clients", now, client_key);
	json_int_t busy_ns = growth(then, now, "busy_ns"), jobs = growth(then, now, "jobs");
	json_int_t time_ns = elapsed_ns(in, then, now);

	if (gp_top_int(now, "tgid") == GPUPROF_TGID_UNKNOWN) {
		busy_ns -= MIN(evicted(in, "busy_ns"), busy_ns);
		jobs -= MIN(evicted(in, "jobs"), jobs);
	}
	/* clang-format off */
	return json_pack("{sI, ss, ss?, so, so, so}",
		"tgid", gp_top_int(now, "tgid"),
		"comm", gp_top_text(now, "comm"),
		"cgroup", gp_top_text(now, "cgroup"),
		"gpu_ms_per_s", ratio(in, busy_ns * 1000.0, time_ns),
		"jobs_per_s", ratio(in, jobs * NS_PER_S, time_ns),
		"totals", totals(now, counters));
	/* clang-format on */
}

static json_t *cgroup_rates(const struct interval *in, const json_t *now)
{
	static const char *const counters[] = { "jobs", "busy_ns", NULL };
	const json_t *then = counterpart(in->before, "cgroups", now, cgroup_key);
	g_autofree char *name = gp_cgroup_name(gp_top_text(now, "cgroup"));
	json_int_t time_ns = elapsed_ns(in, then, now);

	/* clang-format off */
	return json_pack("{ss, so, so, so, so}",
		"path", gp_top_text(now, "cgroup"),
		"name", gp_json_text(name),
		"gpu_ms_per_s", ratio(in, growth(then, now, "busy_ns") * 1000.0, time_ns),
		"jobs_per_s", ratio(in, growth(then, now, "jobs") * NS_PER_S, time_ns),
		"totals", totals(now, counters));
	/* clang-format on */
}

json_t *gp_top_fps(json_int_t frames, json_int_t last_before_ns, json_int_t last_ns,
		   json_int_t from_ns, json_int_t to_ns)
{
	json_int_t time_ns = to_ns - from_ns, span_ns = last_ns - last_before_ns;

	if (time_ns <= 0)
		return json_null();
	/*
	 * Counting frames in a fixed time makes a steady 59.94 read 59, 60, 60. So time them from
	 * mark to mark, unless the stream paused for more than two frames at either end.
	 */
	if (frames && last_before_ns && span_ns > 0 &&
	    MAX(from_ns - last_before_ns, to_ns - last_ns) <= 2 * span_ns / frames &&
	    from_ns - last_before_ns <= time_ns)
		time_ns = span_ns;
	return json_real(frames * NS_PER_S / time_ns);
}

static json_t *display_rates(const struct interval *in, const json_t *now)
{
	static const char *const counters[] = { "flips", NULL };
	const json_t *then = counterpart(in->before, "displays", now, display_key);
	json_int_t to_ns = gp_top_int(now, "now_ns"), from_ns = to_ns - elapsed_ns(in, then, now);

	/* clang-format off */
	return json_pack("{sI, sI, so, so}",
		"crtc", gp_top_int(now, "crtc"),
		"tgid", gp_top_int(now, "tgid"),
		"fps", !in->enabled ? json_null() :
		       gp_top_fps(growth(then, now, "flips"), gp_top_int(then, "last_ns"),
				  gp_top_int(now, "last_ns"), from_ns, to_ns),
		"totals", totals(now, counters));
	/* clang-format on */
}

static json_t *each(const struct interval *in, const char *file,
		    json_t *(*rates)(const struct interval *, const json_t *))
{
	json_t *list = json_array(), *record;
	size_t i;

	json_array_foreach(json_object_get(in->after, file), i, record)
		if (same(record, in->device, device_key))
			json_array_append_new(list, rates(in, record));
	return list;
}

static int busiest_first(const void *a, const void *b)
{
	double x = json_number_value(json_object_get(*(json_t *const *)a, "gpu_ms_per_s"));
	double y = json_number_value(json_object_get(*(json_t *const *)b, "gpu_ms_per_s"));

	return GP_COMPARE(y, x);
}

/* The processes or the cgroups that are to be shown, the busiest first. */
static json_t *users(const struct interval *in, const char *file,
		     json_t *(*rates)(const struct interval *, const json_t *))
{
	g_autoptr(GPtrArray) order = g_ptr_array_new();
	json_t *sorted = json_array(), *record;
	size_t i;

	json_array_foreach(json_object_get(in->after, file), i, record)
		if (same(record, in->device, device_key) &&
		    (!in->cgroup || gp_cgroup_contains(in->cgroup, gp_top_text(record, "cgroup"))))
			g_ptr_array_add(order, rates(in, record));
	g_ptr_array_sort(order, busiest_first);
	for (i = 0; i < order->len; i++)
		json_array_append_new(sorted, order->pdata[i]);
	return sorted;
}

void gp_top_warn(json_t *view, const char *kind, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	json_array_append_new(json_object_get(view, "warnings"),
			      json_pack("{ss, so}", "kind", kind, "message",
					gp_json_text(message)));
}

static void add_warnings(const struct interval *in, json_t *view)
{
	json_int_t dropped = growth(in->device_before, in->device, "dropped") -
			     growth(in->device_before, in->device, "dropped_cancelled");
	json_int_t unmeasured = growth(in->device_before, in->device, "unmeasured");
	const char *name = gp_top_text(in->device, "dev");

	if (!in->enabled)
		gp_top_warn(view, "disabled",
			    "%s: accounting is off; write 1 to gpuprof/enable in debugfs", name);
	else if (dropped > 0)
		gp_top_warn(view, "dropped-jobs",
			    "%s: %lld jobs were not counted; gpuprof/summary in debugfs says why",
			    name, dropped);
	if (unmeasured)
		gp_top_warn(view, "unmeasured",
			    "%s: the driver hides the time of %lld jobs, so busy time reads low",
			    name, unmeasured);
}

static json_t *device_rates(const struct interval *in)
{
	static const char *const counters[] = { "busy_ns", "overlap_ns", "dropped", NULL };
	const json_t *then = in->device_before, *now = in->device;
	json_int_t time_ns = elapsed_ns(in, then, now);

	/* clang-format off */
	return json_pack("{ss, sb, sf, so, so, so, so, so, so, so, so, so}",
		"name", gp_top_text(now, "dev"),
		"enabled", in->enabled,
		"interval_s", time_ns / NS_PER_S,
		"busy_pct", percent(in, growth(then, now, "busy_ns"), time_ns),
		"overlap_pct", percent(in, growth(then, now, "overlap_ns"), time_ns),
		"mhz", megahertz(now, "khz"),
		"max_mhz", megahertz(now, "max_khz"),
		"totals", totals(now, counters),
		"engines", each(in, "engines", engine_rates),
		"displays", each(in, "displays", display_rates),
		"processes", users(in, "clients", process_rates),
		"cgroups", users(in, "cgroups", cgroup_rates));
	/* clang-format on */
}

/* A GPU with work that the module cannot see is at least as busy as it reads, and maybe more. */
static void mark_unseen(const json_t *snapshot, json_t *view)
{
	json_t *record;
	size_t i;

	json_array_foreach(json_object_get(snapshot, "unseen"), i, record) {
		const char *name = gp_top_text(record, "dev");
		json_t *device = gp_json_named(json_object_get(view, "devices"), name);

		gp_top_warn(view, "unseen", "%s: gpuprof cannot see %s, so its load is unknown",
			    name, gp_unseen_text(gp_top_text(record, "reason")));
		json_object_set_new(device, "busy_pct", json_null());
	}
}

json_t *gp_top_rates(const json_t *before, const json_t *after, const char *cgroup)
{
	json_t *devices = json_array(), *device;
	json_t *view = json_pack("{si, sI, so, s[], s[]}", "version", 1, "time_ms",
				 (json_int_t)(g_get_real_time() / 1000), "devices", devices,
				 "streams", "warnings");
	size_t i;

	json_array_foreach(json_object_get(after, "devices"), i, device) {
		struct interval in = {
			.after = after,
			.device = device,
			.cgroup = cgroup,
			.device_before = counterpart(before, "devices", device, device_key),
			.enabled = gp_top_int(device, "enabled"),
		};

		/* A reloaded module starts its epochs again, so the number alone can deceive. */
		if (gp_top_int(in.device_before, "since_ns") != gp_top_int(device, "since_ns"))
			in.device_before = NULL;
		in.before = in.device_before ? before : NULL;
		json_array_append_new(devices, device_rates(&in));
		add_warnings(&in, view);
	}
	mark_unseen(after, view);
	if (!json_array_size(devices) && !json_array_size(json_object_get(after, "unseen")))
		gp_top_warn(
			view, "no-gpu",
			"no GPU has had work yet; gpuprof/backends in debugfs shows what is attached");
	return view;
}
