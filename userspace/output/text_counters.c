// SPDX-License-Identifier: GPL-2.0
#include "output/text.h"

#define SHOWN_BINS 30

/* Counts whole, and ratios to about four digits. */
static char *figure_text(double value, bool estimated)
{
	double size = fabs(value);

	if (isnan(value))
		return g_strdup("");
	if (size < 1e15 && (size >= 1000 || value == rint(value)))
		return g_strdup_printf("%s%.0f", gp_tilde(estimated), value);
	return g_strdup_printf("%s%.4g", gp_tilde(estimated), value);
}

static void add_figure(struct gp_grid *grid, double value, bool estimated)
{
	g_autofree char *text = figure_text(value, estimated);

	gp_grid_text(grid, "%s", text);
}

static void print_counters(struct gp_doc *doc, const struct gp_report *report)
{
	struct gp_grid *grid = gp_grid_new("<counter|<place|total|per second|per frame|<unit");
	double seconds = (report->end_ns - report->start_ns) / 1e9;
	const struct gp_counted_gpu *gpu = (void *)report->timeline->counted_gpus->data;

	gp_doc_section(doc, "counters",
		       "Counters: %s, summed over %u core%s; %" PRIu64
		       " samples through %s, %" PRIu64 " dropped",
		       report->counted_gpu, gpu->cores, gpu->cores == 1 ? "" : "s",
		       (uint64_t)report->timeline->counter_samples->len,
		       gpu->interface ?: "an unknown interface", gpu->dropped);
	for (size_t i = 0; i < report->counters->len; i++) {
		const struct gp_series *series = report->counters->pdata[i];

		if (series->recorded_as)
			gp_grid_text(grid, "%s (%s)", series->name, series->recorded_as);
		else
			gp_grid_text(grid, "%s", series->name);
		gp_grid_text(grid, "%s:%u", gp_block_name(series->at.block), series->at.offset);
		add_figure(grid, series->total, series->estimated);
		add_figure(grid, seconds > 0 ? series->total / seconds : NAN, series->estimated);
		add_figure(grid, series->frame_mean, series->estimated);
		gp_grid_text(grid, "%s", series->unit ?: "");
	}
	gp_doc_table(doc, grid);
	for (size_t i = 0; i < report->counters->len; i++) {
		const struct gp_series *series = report->counters->pdata[i];

		if (series->note)
			gp_doc_paragraph(doc, "  - ", "%s: %s", series->name, series->note);
	}
}

static void add_range(struct gp_grid *grid, const struct gp_series *series, const double *values,
		      size_t count)
{
	double low = NAN, high = NAN;

	for (size_t i = 0; i < count; i++) {
		low = fmin(low, values[i]);
		high = fmax(high, values[i]);
	}
	add_figure(grid, low, series->estimated);
	add_figure(grid, high, series->estimated);
}

/* An amount in a last, shorter bin cannot be set against the others. */
static size_t whole_bins(const struct gp_report *report, const struct gp_series *series)
{
	size_t last = report->bin_count - 1;

	return series->amount && gp_bin_ns(report, last) < report->bin_ns ? last : last + 1;
}

static void print_bins(struct gp_doc *doc, const struct gp_report *report,
		       const struct gp_series *series)
{
	g_autoptr(GString) line = g_string_new(NULL);

	for (size_t i = 0; i < MIN(report->bin_count, SHOWN_BINS); i++) {
		g_autofree char *text = figure_text(series->bins[i], series->estimated);

		g_string_append_printf(line, " %s", *text ? text : "-");
	}
	if (report->bin_count > SHOWN_BINS)
		g_string_append_printf(line, " ... and %zu more, which --json and --csv list",
				       report->bin_count - SHOWN_BINS);
	else if (whole_bins(report, series) < report->bin_count)
		g_string_append_printf(line, " (the last in only %g s)",
				       gp_bin_ns(report, report->bin_count - 1) / 1e9);
	gp_doc_paragraph(doc, "  - ", "%s, by bin:%s", series->name, line->str);
}

static void print_series(struct gp_doc *doc, const struct gp_report *report)
{
	struct gp_grid *grid = gp_grid_new(
		"<expression|overall|bin min|bin max|frame mean|frame min|frame max|<unit");

	gp_doc_section(doc, "series", "Expressions, in bins of %g s", report->bin_ns / 1e9);
	for (size_t i = 0; i < report->series->len; i++) {
		const struct gp_series *series = report->series->pdata[i];

		gp_grid_text(grid, "%s", series->name);
		add_figure(grid, series->total, series->estimated);
		add_range(grid, series, series->bins, whole_bins(report, series));
		add_figure(grid, series->frame_mean, series->estimated);
		add_range(grid, series, series->frames, report->frame_count);
		gp_grid_text(grid, "%s", series->unit ?: "");
	}
	gp_doc_table(doc, grid);
	for (size_t i = 0; i < report->series->len; i++)
		print_bins(doc, report, report->series->pdata[i]);
}

static void add_percent(struct gp_grid *grid, double value, bool estimated)
{
	if (isnan(value) || value >= 1e9)
		gp_grid_number(grid, 0, value);
	else
		gp_grid_text(grid, "%s%.1f%%", gp_tilde(estimated), value);
}

static void add_load(struct gp_grid *grid, const char *name, const struct gp_load *load)
{
	gp_grid_text(grid, "%s", name);
	add_figure(grid, rint(load->cycles), load->estimated);
	add_percent(grid, load->active_share_pct, load->estimated);
	add_percent(grid, load->target_load_pct, load->estimated);
	add_percent(grid, load->frame_budget_pct, load->estimated);
	gp_grid_figure(grid, 1, load->min_khz / 1e3, load->estimated);
}

static void print_conclusions(struct gp_doc *doc, const struct gp_report *report,
			      const struct gp_headroom *headroom)
{
	double min_khz = headroom->active.min_khz;
	g_autofree char *step = NULL;

	if (gp_headroom_load_pct(headroom) > 100.05)
		gp_doc_paragraph(doc, "  - ", "The work does not fit at %g MHz.",
				 headroom->target_khz / 1e3);
	if (min_khz > headroom->top_khz)
		step = g_strdup_printf(", which is above the top step of %g MHz",
				       headroom->top_khz / 1e3);
	else if (!isnan(headroom->min_step_khz))
		step = g_strdup_printf(", so the step of %g MHz", headroom->min_step_khz / 1e3);
	if (!isnan(min_khz))
		gp_doc_paragraph(doc, "  - ",
				 "The lowest clock that holds %g FPS on average is %s%.1f MHz%s.",
				 report->target_fps, gp_tilde(headroom->active.estimated),
				 min_khz / 1e3, step ?: "");
	if (!isnan(headroom->ceiling_khz))
		gp_doc_paragraph(doc, "  - ", "Throttling lowered the ceiling to %g MHz, from %g.",
				 headroom->ceiling_khz / 1e3, headroom->top_khz / 1e3);
}

static void print_headroom(struct gp_doc *doc, const struct gp_report *report,
			   const struct gp_headroom *headroom)
{
	g_autofree char *headings = g_strdup_printf(
		"<engine|cycles|share of GPU-active|load at %g MHz|of %g FPS budget|lowest MHz",
		headroom->target_khz / 1e3, report->target_fps);
	struct gp_grid *grid = gp_grid_new(headings);

	gp_doc_section(doc, "headroom", "Headroom: %s", headroom->dev);
	gp_array_for_each(const struct gp_load, load, headroom->engines)
		add_load(grid, load->name, load);
	if (!isnan(headroom->active.cycles) || !isnan(headroom->active.frame_budget_pct))
		add_load(grid, "any engine", &headroom->active);
	gp_doc_table(doc, grid);
	print_conclusions(doc, report, headroom);
}

static void print_advice(struct gp_doc *doc, const struct gp_advice *advice)
{
	g_autofree char *prefix = g_strdup_printf("  %-8s", gp_grade_name(advice->grade));
	g_autofree char *value = figure_text(advice->value, advice->estimated);
	const char *unit = advice->unit ?: "";

	if (advice->grade == GP_GRADE_UNKNOWN)
		gp_doc_paragraph(doc, prefix, "%s. %s", advice->title, advice->message);
	else
		gp_doc_paragraph(doc, prefix, "%s: %s%s%s (%s). %s", advice->title, value,
				 *unit && *unit != '%' ? " " : "", unit, advice->threshold,
				 advice->message);
}

void gp_text_counters(struct gp_doc *doc, const struct gp_report *report)
{
	if (report->counted_gpu)
		print_counters(doc, report);
	if (report->series->len)
		print_series(doc, report);
	gp_array_for_each(const struct gp_headroom, headroom, report->headroom)
		print_headroom(doc, report, headroom);
	if (!report->advice->len)
		return;
	gp_doc_section(doc, "advice", "Advice");
	for (int grade = GP_GRADE_BAD; grade >= GP_GRADE_UNKNOWN; grade--)
		gp_array_for_each(const struct gp_advice, advice, report->advice)
			if ((int)advice->grade == grade)
				print_advice(doc, advice);
}
