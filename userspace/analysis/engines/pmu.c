// SPDX-License-Identifier: GPL-2.0
/* The i915 PMU's own figures, from the running totals that gpuprof-record notes. */

#include "analysis/steps.h"

struct reading {
	int64_t time_ns;
	double value;
};

/* A running total, and its values where its readings enter and leave the window. */
struct total {
	unsigned int readings;
	bool entered;
	struct reading last, from, to;
};

struct totals {
	struct total busy, sema;
};

static struct reading interpolate(struct reading a, struct reading b, int64_t time_ns)
{
	double share = gp_ratio(time_ns - a.time_ns, b.time_ns - a.time_ns);

	return (struct reading){ time_ns, a.value + (b.value - a.value) * share };
}

static void add_reading(const struct gp_report *report, struct total *total, int64_t time_ns,
			const char *text)
{
	struct reading now = { time_ns };
	int64_t from_ns = MAX(total->last.time_ns, report->start_ns);
	int64_t to_ns = MIN(time_ns, report->end_ns);
	guint64 value;

	if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &value, NULL))
		return;
	now.value = value;
	if (total->readings++ && from_ns < to_ns) {
		if (!total->entered)
			total->from = interpolate(total->last, now, from_ns);
		total->to = interpolate(total->last, now, to_ns);
		total->entered = true;
	}
	total->last = now;
}

static double per_ns(const struct total *total)
{
	if (total->to.value < total->from.value)
		return NAN;
	return gp_ratio(total->to.value - total->from.value,
			total->to.time_ns - total->from.time_ns);
}

static const char *value_of(char **words, const char *key)
{
	size_t length = strlen(key);

	for (; *words; words++) {
		if (!strncmp(*words, key, length) && (*words)[length] == '=')
			return *words + length + 1;
	}
	return NULL;
}

static int find_device(const struct gp_report *report, const char *name)
{
	for (size_t i = 0; i < report->n_devices; i++) {
		if (!g_strcmp0(report->devices[i].name, name))
			return i;
	}
	return GP_NONE;
}

void gp_read_pmu(struct gp_report *report)
{
	g_autofree struct totals *engines = g_new0(struct totals, report->n_engines);
	g_autofree struct total *clocks = g_new0(struct total, report->n_devices);

	gp_array_for_each(const struct gp_note, note, report->timeline->notes) {
		g_auto(GStrv) words = NULL;
		int device;

		if (strcmp(note->kind, "pmu"))
			continue;
		words = g_strsplit(note->text, " ", -1);
		device = find_device(report, value_of(words, "dev"));
		if (device == GP_NONE)
			continue;
		add_reading(report, &clocks[device], note->time_ns, value_of(words, "megacycles"));
		for (size_t i = 0; i < report->n_engines; i++) {
			if ((int)report->engines[i].device != device ||
			    g_strcmp0(report->engines[i].name, value_of(words, "engine")))
				continue;
			add_reading(report, &engines[i].busy, note->time_ns,
				    value_of(words, "busy_ns"));
			add_reading(report, &engines[i].sema, note->time_ns,
				    value_of(words, "sema_ns"));
		}
	}

	for (size_t i = 0; i < report->n_engines; i++) {
		report->engines[i].pmu_busy_pct = 100 * per_ns(&engines[i].busy);
		report->engines[i].pmu_sema_pct = 100 * per_ns(&engines[i].sema);
	}
	for (size_t i = 0; i < report->n_devices; i++)
		report->devices[i].pmu_mean_khz = 1e12 * per_ns(&clocks[i]);
}
