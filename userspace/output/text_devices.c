// SPDX-License-Identifier: GPL-2.0
/* A device's part of the text report: engines, concurrency and clock. */

#include "output/text.h"

#define SHOWN_PAIRS 15
#define SHOWN_CLOCKS 20

static void add_name(struct gp_grid *grid, const struct gp_engine_report *engine)
{
	if (engine->width > 1)
		gp_grid_text(grid, "%s (%u wide)", engine->name, engine->width);
	else
		gp_grid_text(grid, "%s", engine->name);
}

static void add_times(struct gp_grid *grid, const struct gp_engine_report *engine)
{
	add_name(grid, engine);
	gp_grid_text(grid, "%s", engine->role ?: "");
	gp_grid_number(grid, 0, engine->jobs);
	gp_grid_figure(grid, 2, engine->busy_ns / 1e6, engine->estimated);
	gp_grid_figure(grid, 1, engine->busy_pct, engine->estimated);
	gp_grid_figure(grid, 3, engine->mean_run_ns / 1e6, engine->estimated);
	gp_grid_figure(grid, 3, engine->max_run_ns / 1e6, engine->estimated);
	gp_grid_figure(grid, 3, engine->mean_wait_ns / 1e6, engine->estimated);
	gp_grid_figure(grid, 3, engine->max_wait_ns / 1e6, engine->estimated);
}

/* What only some drivers and some recordings have. */
static void add_extras(struct gp_grid *grid, const struct gp_engine_report *engine, bool counts)
{
	add_name(grid, engine);
	gp_grid_number(grid, 0, counts ? (double)engine->errors : NAN);
	gp_grid_number(grid, 0, counts ? (double)engine->preemptions : NAN);
	gp_grid_number(grid, 2, engine->stalled_ns ? engine->stalled_ns / 1e6 : NAN);
	gp_grid_figure(grid, 2, engine->cycles / 1e6, engine->estimated);
	gp_grid_number(grid, 1, engine->pmu_busy_pct);
	gp_grid_number(grid, 1, engine->pmu_sema_pct);
}

static int compare_names(const void *a, const void *b)
{
	return strverscmp((*(const struct gp_engine_report *const *)a)->name,
			  (*(const struct gp_engine_report *const *)b)->name);
}

static void print_engines(struct gp_doc *doc, const struct gp_report *report, unsigned int device)
{
	struct gp_grid *grid =
		gp_grid_new("<engine|<role|jobs|busy ms|busy %|run ms|max|wait ms|max");
	g_autoptr(GPtrArray) engines = g_ptr_array_new();
	bool counts = false, extras = false;

	for (size_t i = 0; i < report->n_engines; i++) {
		if (report->engines[i].device == device && report->engines[i].used)
			g_ptr_array_add(engines, &report->engines[i]);
	}
	g_ptr_array_sort(engines, compare_names);
	for (unsigned int i = 0; i < engines->len; i++) {
		const struct gp_engine_report *engine = engines->pdata[i];

		add_times(grid, engine);
		counts |= engine->errors || engine->preemptions;
		extras |= engine->stalled_ns || !isnan(engine->cycles) ||
			  !isnan(engine->pmu_busy_pct);
	}
	gp_doc_table(doc, grid);
	if (!counts && !extras)
		return;

	grid = gp_grid_new(
		"<engine|errors|preemptions|stalled ms|Mcycles|PMU busy %|PMU semaphore %");
	for (unsigned int i = 0; i < engines->len; i++)
		add_extras(grid, engines->pdata[i], counts);
	gp_doc_break(doc);
	gp_doc_table(doc, grid);
}

static void print_uncounted(struct gp_doc *doc, const struct gp_device *device)
{
	const struct {
		uint64_t count;
		const char *what;
	} counts[] = {
		{ device->unfinished, "unfinished when the recording ended" },
		{ device->unmatched, "unmatched, with no hand-over seen" },
		{ device->lost, "lost" },
	};
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
		if (counts[i].count)
			g_string_append_printf(text, "%s%" PRIu64 " %s", text->len ? "; " : "",
					       counts[i].count, counts[i].what);
	}
	if (text->len)
		gp_doc_paragraph(doc, "  Jobs not counted: ", "%s", text->str);
}

static int compare_pairs(const void *a, const void *b)
{
	const struct gp_pair *x = a, *y = b;

	return GP_COMPARE(y->overlap_ns, x->overlap_ns);
}

static void print_concurrency(struct gp_doc *doc, const struct gp_report *report,
			      const struct gp_device_report *device)
{
	g_autoptr(GArray) pairs = g_array_copy(device->pairs);
	g_autoptr(GString) levels = g_string_new(NULL);
	struct gp_grid *grid;

	if (device->concurrency_ns->len <= 2)
		return;
	for (unsigned int i = 0; i < device->concurrency_ns->len; i++) {
		int64_t ns = g_array_index(device->concurrency_ns, int64_t, i);
		double pct = gp_window_pct(report, ns);

		if (ns)
			g_string_append_printf(levels, "%s%u for %s%.1f%%", levels->len ? ", " : "",
					       i,
					       pct < 0.05 ? "under " : gp_tilde(device->estimated),
					       MAX(pct, 0.1));
	}
	gp_doc_break(doc);
	gp_doc_paragraph(doc, "  Concurrency, as engines busy at once: ", "%s", levels->str);

	grid = gp_grid_new("<pair|overlap ms|% of window|% of union");
	g_array_sort(pairs, compare_pairs);
	g_array_set_size(pairs, gp_doc_rows(doc, pairs->len, SHOWN_PAIRS));
	gp_array_for_each(const struct gp_pair, pair, pairs) {
		bool estimated = report->engines[pair->a].estimated ||
				 report->engines[pair->b].estimated;

		gp_grid_text(grid, "%s + %s", report->engines[pair->a].name,
			     report->engines[pair->b].name);
		gp_grid_figure(grid, 2, pair->overlap_ns / 1e6, estimated);
		gp_grid_figure(grid, 1, gp_window_pct(report, pair->overlap_ns), estimated);
		gp_grid_figure(grid, 1, pair->union_pct, estimated);
	}
	gp_doc_table(doc, grid);
	gp_doc_more(doc, device->pairs->len, SHOWN_PAIRS, "pairs");
}

static void print_clock(struct gp_doc *doc, const struct gp_report *report,
			const struct gp_device_report *device)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const GArray *times = device->clock_times;
	struct gp_grid *grid;

	if (times->len)
		g_string_append_printf(text, "mean %.0f MHz; ", device->mean_khz / 1e3);
	if (!isnan(device->pmu_mean_khz))
		g_string_append_printf(text, "mean %.0f MHz by the PMU; ",
				       device->pmu_mean_khz / 1e3);
	if (device->top_khz)
		g_string_append_printf(text, "top step %g MHz; ", device->top_khz / 1e3);
	if (device->throttled_ns)
		g_string_append_printf(text, "throttled for %.1f%% of the time, as far as %g MHz; ",
				       gp_window_pct(report, device->throttled_ns),
				       device->lowest_ceiling_khz / 1e3);
	if (!text->len)
		return;
	gp_doc_break(doc);
	gp_doc_paragraph(doc, "  Clock: ", "%.*s", (int)text->len - 2, text->str);

	grid = gp_grid_new("MHz|time ms|% of window|busy ms");
	for (unsigned int i = 0; i < gp_doc_rows(doc, times->len, SHOWN_CLOCKS); i++) {
		const struct gp_clock_time *time = &g_array_index(times, struct gp_clock_time,
								  times->len - 1 - i);

		gp_grid_text(grid, "%g", time->khz / 1e3);
		gp_grid_number(grid, 2, time->time_ns / 1e6);
		gp_grid_number(grid, 1, gp_window_pct(report, time->time_ns));
		gp_grid_figure(grid, 2, time->busy_ns / 1e6, device->estimated);
	}
	gp_doc_table(doc, grid);
	gp_doc_more(doc, times->len, SHOWN_CLOCKS, "clocks");
}

void gp_text_device(struct gp_doc *doc, const struct gp_report *report, unsigned int index)
{
	const struct gp_device_report *device = &report->devices[index];

	if (device->used && report->end_ns > report->start_ns)
		gp_doc_section(doc, "device", "Device %s: %s%s%.1f%% busy", device->name,
			       device->recorded->unseen ? "at least " : "",
			       gp_tilde(device->estimated), gp_window_pct(report, device->busy_ns));
	else
		gp_doc_section(doc, "device", "Device %s", device->name);
	if (device->recorded->unseen)
		gp_doc_paragraph(doc, "  Not seen: ", "%s", device->recorded->unseen);
	print_engines(doc, report, index);
	print_uncounted(doc, device->recorded);
	print_concurrency(doc, report, device);
	print_clock(doc, report, device);
}
