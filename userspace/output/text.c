// SPDX-License-Identifier: GPL-2.0
/* The report for people. It opens with the headline and ends with the verdict. */

#include "analysis/headline.h"
#include "output/text.h"

#define SHOWN_PROCESSES 20
#define SHOWN_ENGINES_OF_PROCESS 3

static void print_headline(FILE *out, const struct gp_report *report)
{
	const struct gp_stream_report *stream = gp_main_stream(report);
	g_autofree char *title = stream ? gp_stream_title(stream) : NULL;

	gp_paragraph(out, "Window:  ", "%.3f s, from %.6f to %.6f; %s",
		     (report->end_ns - report->start_ns) / 1e9, report->start_ns / 1e9,
		     report->end_ns / 1e9, report->scope ?: "all processes");
	if (stream && !isnan(stream->fps))
		gp_paragraph(out, "Frames:  ", "%s%.2f FPS%s, 1%% low %s%.2f, over %zu frames; %s",
			     gp_tilde(stream->estimated), stream->fps,
			     stream->estimated ? " (an estimate)" : "", gp_tilde(stream->estimated),
			     stream->low_1pct_fps, stream->marks - 1, title);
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

static void print_processes(FILE *out, const struct gp_report *report)
{
	const GArray *processes = report->processes;
	struct gp_grid *grid = gp_grid_new("pid|<process|jobs|busy ms|wait ms|<ms by engine");

	if (processes->len)
		fputs("\nProcesses\n", out);
	for (unsigned int i = 0; i < MIN(processes->len, SHOWN_PROCESSES); i++)
		add_process(grid, report, &g_array_index(processes, struct gp_process_report, i));
	gp_grid_print(grid, out);
	gp_text_more(out, processes->len, SHOWN_PROCESSES, "processes");
}

static void print_remarks(FILE *out, const struct gp_report *report)
{
	if (report->notes->len || report->warnings->len)
		fputs("\nNotes\n", out);
	for (unsigned int i = 0; i < report->notes->len; i++)
		gp_paragraph(out, "  - ", "%s", (char *)report->notes->pdata[i]);
	/* Standard error has them too, but a saved report must not lose them. */
	gp_array_for_each(const struct gp_warning, warning, report->warnings)
		gp_paragraph(out, "  - ", "Warning (%s): %s", warning->kind, warning->message);
}

static void print_verdict(FILE *out, const char *prefix, const struct gp_verdict *verdict)
{
	gp_paragraph(out, prefix, "%s. %s", verdict->summary, verdict->evidence);
}

void gp_write_text(FILE *out, const struct gp_report *report)
{
	print_headline(out, report);
	for (size_t i = 0; i < report->n_devices; i++) {
		if (report->devices[i].shown)
			gp_text_device(out, report, i);
	}
	print_processes(out, report);
	gp_text_streams(out, report);
	gp_text_counters(out, report);
	print_remarks(out, report);
	fputc('\n', out);
	print_verdict(out, "Verdict: ", &report->verdict);
}

static void print_side(FILE *out, const char *prefix, const char *path,
		       const struct gp_report *report)
{
	const struct gp_stream_report *stream = gp_main_stream(report);
	g_autofree char *title = stream ? gp_stream_title(stream) : g_strdup("no frames");

	gp_paragraph(out, prefix, "%s; %s%s", path, title,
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

	print_side(out, "Before: ", paths[0], before);
	print_side(out, "After:  ", paths[1], after);
	fputc('\n', out);
	gp_array_for_each(const struct gp_figure, figure, figures) {
		if (figure->brief && !(isnan(figure->before) && isnan(figure->value)))
			add_change(grid, figure);
	}
	gp_grid_print(grid, out);
	fputc('\n', out);
	print_verdict(out, "Before: ", &before->verdict);
	print_verdict(out, "After:  ", &after->verdict);
}
