// SPDX-License-Identifier: GPL-2.0
/* The page's regions, stalls, gaps and refreshes. */
#include "output/html_data.h"
#include "output/json_gaps.h"

/* How each row of the timeline's regions and stalls begins. */
struct span {
	int64_t start_ns, end_ns;
};

/* The length below which rows of @table are left out, so that at most @max_rows stay. */
static int64_t shortest_kept(const struct gp_report *report, GArray *table, size_t max_rows)
{
	size_t size = g_array_get_element_size(table), by_bits[64] = {}, kept = 0;

	for (size_t i = 0; i < table->len; i++) {
		struct span span;

		memcpy(&span, table->data + i * size, sizeof(span));
		if (gp_span_drawn(report, span.start_ns, span.end_ns))
			by_bits[63 - __builtin_clzll((span.end_ns - span.start_ns) | 1)]++;
	}
	for (int bits = 61; bits >= 0; bits--) {
		kept += by_bits[bits];
		if (kept > max_rows)
			return INT64_C(2) << bits;
	}
	return 0;
}

static bool is_kept(const struct gp_report *report, int64_t start_ns, int64_t end_ns,
		    int64_t shortest_ns)
{
	return gp_span_drawn(report, start_ns, end_ns) && end_ns - start_ns >= shortest_ns;
}

static void add_regions(struct gp_html_data *data)
{
	const struct gp_report *report = data->report;
	const struct gp_timeline *timeline = report->timeline;
	int64_t shortest_ns = shortest_kept(report, timeline->regions, data->max_rows / 4);
	int64_t last_ns = report->start_ns;
	json_t *table = json_array();

	gp_array_for_each(const struct gp_region, region, timeline->regions) {
		g_autofree char *thread = NULL;
		int64_t place;

		if (!is_kept(report, region->start_ns, region->end_ns, shortest_ns))
			continue;
		thread = gp_thread_title(timeline, region->thread);
		place = gp_html_name(data, thread);
		gp_html_row(table, region->start_ns - last_ns, region->end_ns - region->start_ns,
			    place, gp_process_of(timeline, region->thread)->tgid,
			    gp_html_name(data,
					 g_array_index(timeline->labels, char *, region->name)),
			    region->depth);
		last_ns = region->start_ns;
	}
	json_object_set_new(data->json, "regions", table);
	json_object_set_new(data->json, "shortest_region_ns", json_integer(shortest_ns));
}

static void add_stalls(struct gp_html_data *data)
{
	const struct gp_report *report = data->report;
	const struct gp_timeline *timeline = report->timeline;
	int64_t shortest_ns = shortest_kept(report, timeline->stalls, data->max_rows / 4);
	int64_t last_ns = report->start_ns;
	json_t *table = json_array();

	gp_array_for_each(const struct gp_stall, stall, timeline->stalls) {
		g_autofree char *owner = NULL;

		if (!is_kept(report, stall->start_ns, stall->end_ns, shortest_ns))
			continue;
		owner = gp_stall_owner(timeline, stall);
		gp_html_row(table, stall->start_ns - last_ns, stall->end_ns - stall->start_ns,
			    stall->engine, stall->on_engine, gp_html_name(data, owner));
		last_ns = stall->start_ns;
	}
	json_object_set_new(data->json, "stalls", table);
	json_object_set_new(data->json, "shortest_stall_ns", json_integer(shortest_ns));
}

/* No gap is left out. Where there are too many, those that begin within a bin are one. */
static void add_gaps(struct gp_html_data *data)
{
	const struct gp_report *report = data->report;
	const struct gp_gap *gap = (void *)report->timeline->gaps->data;
	size_t total = report->timeline->gaps->len, max_gaps = data->max_rows / 20;
	int64_t window_ns = report->end_ns - report->start_ns, last_ns = report->start_ns;
	int64_t bin_ns = total > max_gaps ? window_ns / (int64_t)max_gaps + 1 : 0;
	json_t *table = json_array();

	for (size_t i = 0, count; i < total; i += count) {
		int64_t start_ns = MAX(gap[i].start_ns, report->start_ns), end_ns = gap[i].end_ns;

		count = 1;
		if (!gp_span_drawn(report, gap[i].start_ns, end_ns))
			continue;
		for (; bin_ns && i + count < total && gap[i + count].start_ns < start_ns + bin_ns;
		     count++)
			end_ns = MAX(end_ns, gap[i + count].end_ns);
		gp_html_row(table, start_ns - last_ns, MIN(end_ns, report->end_ns) - start_ns,
			    gp_html_name(data, gp_gap_reason_name(gap[i].reason)), count,
			    count > 1 ? 0 : MIN(gap[i].events, INT32_MAX));
		last_ns = start_ns;
	}
	json_object_set_new(data->json, "gaps", table);
}

/* All of them, or null if they are too many. */
static json_t *refresh_table(const struct gp_html_data *data)
{
	const struct gp_report *report = data->report;
	g_autoptr(json_t) table = json_array();
	int64_t last_ns = report->start_ns;

	gp_array_for_each(const struct gp_refresh, refresh, report->timeline->refreshes) {
		if (refresh->time_ns < report->start_ns || refresh->time_ns > report->end_ns)
			continue;
		if (json_array_size(table) > data->max_rows)
			return json_null();
		gp_html_row(table, refresh->time_ns - last_ns,
			    (refresh->device + 1) * (UINT16_MAX + INT64_C(1)) + refresh->display);
		last_ns = refresh->time_ns;
	}
	return g_steal_pointer(&table);
}

void gp_html_add_spans(struct gp_html_data *data)
{
	add_regions(data);
	add_stalls(data);
	add_gaps(data);
	json_object_set_new(data->json, "refreshes", refresh_table(data));
}
