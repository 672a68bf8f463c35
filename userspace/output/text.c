// SPDX-License-Identifier: GPL-2.0
/* The report for people. It opens with the headline and ends with the verdict. */

#include "analysis/headline.h"
#include "output/cgroups.h"
#include "output/gauges.h"
#include "output/text.h"

#define SHOWN_PROCESSES 20
#define SHOWN_ENGINES_OF_PROCESS 3

static void print_headline(struct gp_doc *doc, const struct gp_report *report)
{
	const struct gp_stream_report *stream = gp_main_stream(report);
	g_autofree char *title = stream ? gp_stream_title(stream) : NULL;

	gp_doc_paragraph(doc, "Window:  ", "%.3f s, from %.6f to %.6f; %s",
			 (report->end_ns - report->start_ns) / 1e9, report->start_ns / 1e9,
			 report->end_ns / 1e9, report->scope ?: "all processes");
	if (stream && !isnan(stream->fps))
		gp_doc_paragraph(doc,
				 "Frames:  ", "%s%.2f FPS%s, 1%% low %s%.2f, over %zu frames; %s",
				 gp_tilde(stream->estimated), stream->fps,
				 stream->estimated ? " (an estimate)" : "",
				 gp_tilde(stream->estimated), stream->low_1pct_fps,
				 stream->marks - 1, title);
}

static void add_process(struct gp_grid *grid, const struct gp_report *report,
			const struct gp_process_report *process)
{
	g_autoptr(GString) engines = g_string_new(NULL);

	for (unsigned int i = 0; i < MIN(process->engines->len, SHOWN_ENGINES_OF_PROCESS); i++) {
		const struct gp_engine_share *share = &g_array_index(process->engines,
								     struct gp_engine_share, i);

		g_string_append_printf(engines, "%s%s %.1f", i ? ", " : "",
				       report->engines[share->engine].label, share->busy_ns / 1e6);
	}
	if (process->engines->len > SHOWN_ENGINES_OF_PROCESS)
		g_string_append(engines, ", ...");

	gp_grid_number(grid, 0, process->tgid);
	gp_grid_text(grid, "%s", process->comm);
	gp_grid_number(grid, 0, process->jobs);
	gp_grid_text(grid, "%s%.2f", gp_tilde(process->estimated), process->busy_ns / 1e6);
	gp_grid_number(grid, 3, process->mean_wait_ns / 1e6);
	gp_grid_text(grid, "%s", engines->str);
}

static void print_processes(struct gp_doc *doc, const struct gp_report *report)
{
	const GArray *processes = report->processes;
	struct gp_grid *grid = gp_grid_new("pid|<process|jobs|busy ms|wait ms|<ms by engine");

	if (processes->len)
		gp_doc_section(doc, "processes", "Processes");
	for (size_t i = 0; i < gp_doc_rows(doc, processes->len, SHOWN_PROCESSES); i++) {
		add_process(grid, report, &g_array_index(processes, struct gp_process_report, i));
		gp_grid_about(grid, "process", i);
	}
	gp_doc_table(doc, grid);
	gp_doc_more(doc, processes->len, SHOWN_PROCESSES, "processes");
}

static void print_remarks(struct gp_doc *doc, const struct gp_report *report)
{
	if (report->notes->len || report->warnings->len)
		gp_doc_section(doc, "notes", "Notes");
	for (unsigned int i = 0; i < report->notes->len; i++)
		gp_doc_paragraph(doc, "  - ", "%s", (char *)report->notes->pdata[i]);
	/* Standard error has them too, but a saved report must not lose them. */
	gp_array_for_each(const struct gp_warning, warning, report->warnings)
		gp_doc_paragraph(doc, "  - ", "Warning (%s): %s", warning->kind, warning->message);
}

static void print_verdict(struct gp_doc *doc, const char *prefix, const struct gp_verdict *verdict)
{
	gp_doc_paragraph(doc, prefix, "%s. %s", verdict->summary, verdict->evidence);
}

struct gp_doc *gp_report_document(const struct gp_report *report, enum gp_doc_medium medium)
{
	struct gp_doc *doc = gp_doc_new(medium);

	gp_doc_section(doc, "answer", NULL);
	print_headline(doc, report);
	for (size_t i = 0; i < report->n_devices; i++) {
		if (report->devices[i].shown)
			gp_text_device(doc, report, i);
	}
	print_processes(doc, report);
	gp_text_cgroups(doc, report);
	gp_text_streams(doc, report);
	gp_text_counters(doc, report);
	gp_text_gauges(doc, report);
	print_remarks(doc, report);
	gp_doc_section(doc, "verdict", NULL);
	print_verdict(doc, "Verdict: ", &report->verdict);
	return doc;
}

void gp_write_text(FILE *out, const struct gp_report *report)
{
	struct gp_doc *doc = gp_report_document(report, GP_DOC_TEXT);

	gp_doc_print(doc, out);
	gp_doc_free(doc);
}

static void print_side(struct gp_doc *doc, const char *prefix, const char *path,
		       const struct gp_report *report)
{
	const struct gp_stream_report *stream = gp_main_stream(report);
	g_autofree char *title = stream ? gp_stream_title(stream) : g_strdup("no frames");

	gp_doc_paragraph(doc, prefix, "%s; %s%s", path, title,
			 stream && stream->estimated ? ", an estimate" : "");
}

static void add_change(struct gp_grid *grid, const struct gp_figure *figure)
{
	gp_grid_text(grid, "%s", figure->name);
	gp_grid_number(grid, figure->count ? 0 : 3, figure->before);
	gp_grid_number(grid, figure->count ? 0 : 3, figure->value);
	if (isnan(figure->change_pct))
		gp_grid_number(grid, 0, NAN);
	else
		gp_grid_text(grid, "%+.1f%%", figure->change_pct);
}

void gp_write_comparison(FILE *out, char *const paths[2], const struct gp_report *before,
			 const struct gp_report *after, const GArray *figures)
{
	struct gp_grid *grid = gp_grid_new("<figure|before|after|change");
	struct gp_doc *doc = gp_doc_new(GP_DOC_TEXT);

	gp_doc_section(doc, "answer", NULL);
	print_side(doc, "Before: ", paths[0], before);
	print_side(doc, "After:  ", paths[1], after);
	gp_doc_break(doc);
	gp_array_for_each(const struct gp_figure, figure, figures) {
		if (figure->brief && !(isnan(figure->before) && isnan(figure->value)))
			add_change(grid, figure);
	}
	gp_doc_table(doc, grid);
	gp_doc_break(doc);
	print_verdict(doc, "Before: ", &before->verdict);
	print_verdict(doc, "After:  ", &after->verdict);
	gp_doc_print(doc, out);
	gp_doc_free(doc);
}
