// SPDX-License-Identifier: GPL-2.0
/* The top of the report: the program, its FPS, what bounds it, what to try, and its late frames. */

#include "output/text.h"

#define SHOWN_OTHERS 3

static void print_rate(struct gp_doc *doc, const struct gp_stream_report *stream)
{
	g_autofree char *title = gp_stream_title(stream);
	const char *tilde = gp_tilde(stream->estimated);

	gp_doc_paragraph(doc, "Program: ", "%s", title);
	if (isnan(stream->fps))
		return;
	gp_doc_paragraph(doc, "Frames:  ",
			 "%s%.2f FPS%s, 1%% low %s%.2f, over %zu frames, %" PRIu64 " late", tilde,
			 stream->fps, stream->estimated ? " (an estimate)" : "", tilde,
			 stream->low_1pct_fps, stream->counted, stream->late_frames);
	if (stream->pauses)
		gp_doc_paragraph(doc, "Pauses:  ",
				 "%" PRIu64 ", of %.1f s in all. Without them, %.2f FPS.",
				 stream->pauses, stream->paused_ns / 1e9, stream->unpaused_fps);
}

static void print_display(struct gp_doc *doc, const struct gp_stream_report *stream)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (!isnan(stream->refresh_hz))
		g_string_append_printf(text, "; %s%.4g Hz",
				       stream->variable_refresh ? "variable, up to " : "",
				       stream->refresh_hz);
	if (!isnan(stream->display_latency.p50_ns))
		g_string_append_printf(text,
				       "; %.1f ms from a frame's first work to the screen (median)",
				       stream->display_latency.p50_ns / 1e6);
	if (stream->unshown_frames > 0)
		g_string_append_printf(text, "; %.0f never shown", stream->unshown_frames);
	if (text->len)
		gp_doc_paragraph(doc, "Display: ", "%s", text->str + 2);
}

static void print_others(struct gp_doc *doc, const struct gp_report *report)
{
	g_autoptr(GString) text = g_string_new(NULL);
	size_t count = 0;

	gp_array_for_each(const struct gp_stream_report, stream, report->streams) {
		g_autofree char *title = NULL;

		if (stream == gp_main_stream(report) || isnan(stream->fps) ||
		    count++ >= SHOWN_OTHERS)
			continue;
		title = gp_stream_title(stream);
		g_string_append_printf(text, "; %s, %s%.2f FPS", title, gp_tilde(stream->estimated),
				       stream->fps);
	}
	if (count > SHOWN_OTHERS)
		g_string_append_printf(text, "; and %zu more", count - SHOWN_OTHERS);
	if (count)
		gp_doc_paragraph(doc, "Others:  ", "%s", text->str + 2);
}

static void print_gaps(struct gp_doc *doc, const struct gp_report *report)
{
	const struct gp_stream_report *stream = gp_main_stream(report);
	g_autoptr(GString) text = g_string_new(NULL);
	size_t count = 0;

	gp_array_for_each(const struct gp_gap, gap, report->timeline->gaps)
		count += gap->end_ns > report->start_ns && gap->start_ns < report->end_ns;
	if (!count)
		return;
	g_string_printf(text, "Events are missing in %zu %s. The figures leave out %.3f s", count,
			count == 1 ? "place" : "places", report->blind_ns / 1e9);
	if (stream)
		g_string_append_printf(text, ", and %zu of %zu frames",
				       stream->marks - 1 - stream->counted, stream->marks - 1);
	gp_doc_paragraph(doc, "Gaps:    ", "%s.", text->str);
}

static void print_late(struct gp_doc *doc, const struct gp_report *report,
		       const struct gp_stream_report *stream)
{
	gp_doc_section(doc, "late", "Late frames by cause, and the worst of each");
	gp_array_for_each(const struct gp_late_group, group, stream->late) {
		g_autofree char *sentence = gp_frame_sentence(report, stream, &group->worst);
		g_autofree char *prefix =
			g_strdup_printf("%5" PRIu64 " %-10s", group->frames,
					group->worst.pause ? "pause" :
							     gp_cause_name(group->worst.cause));

		gp_doc_paragraph(doc, prefix, "%s", sentence);
		gp_doc_about(doc, "cause", group->worst.cause);
		gp_doc_about(doc, "frame", group->worst.index);
	}
}

void gp_text_answer(struct gp_doc *doc, const struct gp_report *report)
{
	const struct gp_stream_report *stream = gp_main_stream(report);

	gp_doc_section(doc, "answer", NULL);
	if (stream)
		print_rate(doc, stream);
	gp_doc_paragraph(doc, "Verdict: ", "%s. %s", report->verdict.summary,
			 report->verdict.evidence);
	if (report->verdict.advice)
		gp_doc_paragraph(doc, "Try:     ", "%s", report->verdict.advice);
	if (stream)
		print_display(doc, stream);
	print_others(doc, report);
	gp_doc_paragraph(doc, "Window:  ", "%.3f s, from %.6f to %.6f; %s",
			 (report->end_ns - report->start_ns) / 1e9, report->start_ns / 1e9,
			 report->end_ns / 1e9, report->scope ?: "all processes");
	print_gaps(doc, report);
	if (stream && stream->late_frames)
		print_late(doc, report, stream);
}
