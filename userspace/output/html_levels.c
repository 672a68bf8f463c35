// SPDX-License-Identifier: GPL-2.0
/* The page's clocks, expressions and counters. Where they have too many values, they are averaged. */
#include "output/html_data.h"

static json_t *clock_lane(const struct gp_report *report, const struct gp_device_report *device,
			  size_t max_steps)
{
	int64_t bin_ns = 0, window_ns = report->end_ns - report->start_ns;
	g_autoptr(json_t) table = json_array();

	gp_array_for_each(struct gp_clock_step, step, device->clock_steps) {
		if (step->time_ns > report->end_ns)
			break;
		if (step->time_ns <= report->start_ns)
			json_array_clear(table);
		gp_html_row(table, MAX(step->time_ns - report->start_ns, 0), step->khz);
	}
	if (json_array_size(table) / 2 > max_steps) {
		int64_t from_ns = json_integer_value(json_array_get(table, 0));

		bin_ns = window_ns / (int64_t)max_steps + 1;
		json_array_clear(table);
		for (; from_ns < window_ns; from_ns += bin_ns) {
			int64_t length_ns = MIN(bin_ns, window_ns - from_ns);
			double cycles = gp_clock_cycles(device, report->start_ns + from_ns,
							report->start_ns + from_ns + length_ns);

			gp_html_row(table, from_ns, llround(cycles * 1e6 / length_ns));
		}
	}
	return json_pack("{so, sI, sO}", "dev", gp_html_text(device->name), "bin_ns",
			 (json_int_t)bin_ns, "steps", table);
}

/* The mean level of some bins, each weighed by its length. One with no value counts for nothing. */
static double mean_level(const struct gp_report *report, const struct gp_series *series,
			 size_t first, size_t count)
{
	double sum = 0, known_ns = 0;

	for (size_t bin = first; bin < MIN(first + count, report->bin_count); bin++) {
		double level = gp_bin_level(report, series, bin);

		if (isfinite(level)) {
			sum += level * gp_bin_ns(report, bin);
			known_ns += gp_bin_ns(report, bin);
		}
	}
	return known_ns ? sum / known_ns : NAN;
}

static json_t *series_lanes(const struct gp_report *report, const GPtrArray *all, size_t group)
{
	json_t *list = json_array();

	for (size_t i = 0; i < all->len; i++) {
		const struct gp_series *series = all->pdata[i];
		json_t *levels = json_array();

		for (size_t bin = 0; bin < report->bin_count; bin += group)
			json_array_append_new(levels,
					      gp_json_real(mean_level(report, series, bin, group)));
		/* clang-format off */
		json_array_append_new(list, json_pack("{so, so, sb, sb, so}",
			"name", gp_html_text(series->name),
			"unit", gp_html_text(series->unit ?: ""),
			"per_second", series->amount,
			"estimated", series->estimated,
			"levels", levels));
		/* clang-format on */
	}
	return list;
}

void gp_html_add_levels(struct gp_html_data *data)
{
	const struct gp_report *report = data->report;
	size_t values = report->bin_count * (report->series->len + report->counters->len);
	size_t group = values / (data->max_rows / 2) + 1;
	json_t *clocks = json_array();

	for (size_t i = 0; i < report->n_devices; i++) {
		const struct gp_device_report *device = &report->devices[i];
		size_t max_steps = data->max_rows / 20 / report->n_devices + 1;

		if (device->clock_steps && device->clock_steps->len)
			json_array_append_new(clocks, clock_lane(report, device, max_steps));
	}
	/* clang-format off */
	json_object_update_new(data->json, json_pack("{so, so, so, sI, sI}",
		"clocks", clocks,
		"series", series_lanes(report, report->series, group),
		"counters", series_lanes(report, report->counters, group),
		"level_ns", (json_int_t)group * report->bin_ns,
		"level_group", (json_int_t)group));
	/* clang-format on */
}
