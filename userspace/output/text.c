// SPDX-License-Identifier: GPL-2.0
/* The report for people. It opens with the answer, and the tables behind that follow. */

#include "output/cgroups.h"
#include "output/gauges.h"
#include "output/text.h"

#define SHOWN_PROCESSES 20
#define BRIEF_PROCESSES 4
#define BRIEF_ENGINES 4
#define SHOWN_ENGINES_OF_PROCESS 3

static void add_process(const struct gp_doc *doc, struct gp_grid *grid,
			const struct gp_report *report, const struct gp_process_report *process)
{
	size_t shown = gp_doc_rows(doc, process->engines->len, SHOWN_ENGINES_OF_PROCESS);
	g_autoptr(GString) engines = g_string_new(NULL);

	for (unsigned int i = 0; i < shown; i++) {
		const struct gp_engine_share *share = &g_array_index(process->engines,
								     struct gp_engine_share, i);

		g_string_append_printf(engines, "%s%s %s%.1f", i ? ", " : "",
				       report->engines[share->engine].label,
				       gp_tilde(report->engines[share->engine].estimated),
				       share->busy_ns / 1e6);
	}
	if (process->engines->len > shown)
		g_string_append(engines, ", ...");

	gp_grid_number(grid, 0, process->tgid);
	gp_grid_text(grid, "%s", process->comm);
	gp_grid_number(grid, 0, process->jobs);
	gp_grid_text(grid, "%s%.2f", gp_tilde(process->estimated), process->busy_ns / 1e6);
	gp_grid_figure(grid, 3, process->mean_wait_ns / 1e6, process->estimated);
	gp_grid_text(grid, "%s", engines->str);
}

static void print_processes(struct gp_doc *doc, const struct gp_report *report, size_t shown)
{
	const GArray *processes = report->processes;
	struct gp_grid *grid = gp_grid_new("pid|<process|jobs|busy ms|wait ms|<ms by engine");

	if (processes->len)
		gp_doc_section(doc, "processes", "Processes");
	for (size_t i = 0; i < gp_doc_rows(doc, processes->len, shown); i++) {
		add_process(doc, grid, report,
			    &g_array_index(processes, struct gp_process_report, i));
		gp_grid_about(grid, "process", i);
	}
	gp_doc_table(doc, grid);
	gp_doc_more(doc, processes->len, shown, "processes");
}

static void print_remarks(struct gp_doc *doc, const struct gp_report *report)
{
	if (report->notes->len || report->warnings->len)
		gp_doc_section(doc, "notes", "Notes");
	for (unsigned int i = 0; i < report->notes->len; i++)
		gp_doc_paragraph(doc, "  - ", "%s", (char *)report->notes->pdata[i]);
	/* Standard error has them too, but a saved report must not lose them. */
	gp_array_for_each(const struct gp_warning, warning, report->warnings) {
		gp_doc_paragraph(doc, "  - ", "Warning (%s): %s", warning->kind, warning->message);
		gp_doc_about(doc, "warning", 0);
	}
}

static int busiest_first(const void *first, const void *second)
{
	const struct gp_engine_report *a = *(void *const *)first, *b = *(void *const *)second;

	return GP_COMPARE(b->busy_pct, a->busy_pct);
}

static void summarize_device(struct gp_doc *doc, const struct gp_report *report, unsigned int index)
{
	const struct gp_device_report *device = &report->devices[index];
	g_autoptr(GPtrArray) engines = g_ptr_array_new();
	g_autoptr(GString) text = g_string_new(device->name);

	for (size_t i = 0; i < report->n_engines; i++)
		if (report->engines[i].used && report->engines[i].device == index)
			g_ptr_array_add(engines, &report->engines[i]);
	g_ptr_array_sort(engines, busiest_first);
	if (device->used && report->end_ns > report->start_ns)
		g_string_append_printf(text, ": %s%.1f%% busy", gp_tilde(device->estimated),
				       gp_window_pct(report, device->busy_ns));
	for (unsigned int i = 0; i < MIN(engines->len, BRIEF_ENGINES); i++) {
		const struct gp_engine_report *engine = engines->pdata[i];

		g_string_append_printf(text, "%s %s %s%.1f%%", i ? "," : ";", engine->name,
				       gp_tilde(engine->estimated), engine->busy_pct);
	}
	if (device->overlap_ns && !device->activity_only)
		g_string_append_printf(text, "; overlap %s%.1f ms, %s%.1f%%",
				       gp_tilde(device->estimated), device->overlap_ns / 1e6,
				       gp_tilde(device->estimated),
				       gp_window_pct(report, device->overlap_ns));
	if (!isnan(device->mean_khz) && device->mean_khz)
		g_string_append_printf(text, "; mean %.0f MHz", device->mean_khz / 1e3);
	if (device->recorded->unseen)
		g_string_append_printf(text, "; not seen: %s", device->recorded->unseen);
	gp_doc_paragraph(doc, "Device ", "%s", text->str);
}

static struct gp_doc *make_document(const struct gp_report *report, enum gp_doc_medium medium,
				    bool details)
{
	struct gp_doc *doc = gp_doc_new(medium);
	/* With no frames, the engines' figures are the answer. */
	bool tables = details || !gp_main_stream(report);

	gp_text_answer(doc, report);
	gp_doc_section(doc, "devices", NULL);
	for (size_t i = 0; i < report->n_devices; i++) {
		if (report->devices[i].shown && tables)
			gp_text_device(doc, report, i);
		else if (report->devices[i].shown)
			summarize_device(doc, report, i);
	}
	print_processes(doc, report, tables ? SHOWN_PROCESSES : BRIEF_PROCESSES);
	if (tables)
		gp_text_cgroups(doc, report);
	if (details)
		gp_text_streams(doc, report);
	gp_text_counters(doc, report);
	gp_text_gauges(doc, report);
	print_remarks(doc, report);
	if (!details) {
		gp_doc_section(doc, "more", NULL);
		gp_doc_paragraph(
			doc, "",
			"--details prints every table, and --html FILE draws each frame's path.");
	}
	return doc;
}

struct gp_doc *gp_report_document(const struct gp_report *report, enum gp_doc_medium medium)
{
	return make_document(report, medium, true);
}

void gp_write_text(FILE *out, const struct gp_report *report, bool details)
{
	struct gp_doc *doc = make_document(report, GP_DOC_TEXT, details);

	gp_doc_print(doc, out);
	gp_doc_free(doc);
}
