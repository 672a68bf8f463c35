// SPDX-License-Identifier: GPL-2.0
/* The frames' part of the text report. */

#include "output/text.h"

#define SHOWN_STREAMS 20
#define DETAILED_STREAMS 4
#define SHOWN_WORK 3

static const struct gp_stream_report *stream_at(const struct gp_report *report, unsigned int index)
{
	return &g_array_index(report->streams, struct gp_stream_report, index);
}

static void append_source(GString *text, const struct gp_stream_report *stream)
{
	g_string_append(text, stream->source);
	if (stream->label)
		g_string_append_printf(text, " %s", stream->label);
	if (stream->surface)
		g_string_append_printf(text, " %s", stream->surface);
	else if (stream->stream)
		g_string_append_printf(text, " #%u", stream->stream);
}

static void append_owner(GString *text, const struct gp_stream_report *stream)
{
	if (stream->tgid > 0)
		g_string_append_printf(text, "%s (%d)", stream->comm ?: "pid", stream->tgid);
	else if (stream->display)
		g_string_append(text, stream->dev ?: "a display");
	else
		g_string_append(text, stream->tgid ? "an unknown process" : "the driver");
}

char *gp_stream_title(const struct gp_stream_report *stream)
{
	GString *text = g_string_new(NULL);

	append_source(text, stream);
	g_string_append(text, " of ");
	append_owner(text, stream);
	return g_string_free(text, FALSE);
}

bool gp_stream_jobs_estimated(const struct gp_report *report, const struct gp_stream_report *stream)
{
	gp_array_for_each(const struct gp_engine_share, share, stream->engines)
		if (report->engines[share->engine].estimated)
			return true;
	return false;
}

static void add_bound(struct gp_grid *grid, const struct gp_report *report, enum gp_bound bound,
		      int engine)
{
	if (bound == GP_BOUND_GPU && engine != GP_NONE)
		gp_grid_text(grid, "gpu:%s", report->engines[engine].name);
	else
		gp_grid_text(grid, "%s", gp_bound_name(bound) ?: "");
}

static void add_rate(struct gp_grid *grid, const struct gp_stream_report *stream, double fps)
{
	if (isnan(fps))
		gp_grid_number(grid, 0, NAN);
	else
		gp_grid_text(grid, "%s%.2f", gp_tilde(stream->estimated), fps);
}

static void print_overview(struct gp_doc *doc, const struct gp_report *report)
{
	struct gp_grid *grid = gp_grid_new("<source|<of|marks|FPS|1% low|0.1% low|late|<bound by");

	for (size_t i = 0; i < gp_doc_rows(doc, report->streams->len, SHOWN_STREAMS); i++) {
		const struct gp_stream_report *stream = stream_at(report, i);
		g_autoptr(GString) source = g_string_new(NULL), owner = g_string_new(NULL);

		append_source(source, stream);
		append_owner(owner, stream);
		gp_grid_text(grid, "%s", source->str);
		gp_grid_text(grid, "%s", owner->str);
		gp_grid_number(grid, 0, stream->marks);
		add_rate(grid, stream, stream->fps);
		add_rate(grid, stream, stream->low_1pct_fps);
		add_rate(grid, stream, stream->low_01pct_fps);
		gp_grid_number(grid, 0, stream->late_frames);
		add_bound(grid, report, stream->verdict.bound, stream->verdict.engine);
		gp_grid_about(grid, "stream", i);
	}
	gp_doc_section(doc, "streams", "Streams");
	gp_doc_table(doc, grid);
	gp_doc_more(doc, report->streams->len, SHOWN_STREAMS, "streams");
}

static void add_stats(struct gp_grid *grid, const char *name, const struct gp_stats *stats,
		      bool estimated)
{
	const double values_ns[] = { stats->mean_ns, stats->p50_ns,  stats->p90_ns,
				     stats->p99_ns,  stats->p999_ns, stats->max_ns };

	if (isnan(stats->mean_ns))
		return;
	gp_grid_text(grid, "%s", name);
	for (size_t i = 0; i < G_N_ELEMENTS(values_ns); i++)
		gp_grid_figure(grid, 3, values_ns[i] / 1e6, estimated);
}

static void add_mean(struct gp_grid *grid, const char *name, double ns, bool estimated)
{
	add_stats(grid, name, &(struct gp_stats){ ns, NAN, NAN, NAN, NAN, NAN }, estimated);
}

static void print_times(struct gp_doc *doc, const struct gp_report *report,
			const struct gp_stream_report *stream)
{
	struct gp_grid *grid = gp_grid_new("<ms per frame|mean|p50|p90|p99|p99.9|max");
	bool jobs_estimated = gp_stream_jobs_estimated(report, stream);

	add_stats(grid, "frame time", &stream->frame, stream->estimated);
	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++) {
		g_autofree char *name = g_strconcat("  path: ", gp_cause_name(cause), NULL);
		bool on_gpu = cause == GP_CAUSE_GPU || cause == GP_CAUSE_GPU_OTHER;

		if (stream->path_ns[cause] > 0)
			add_mean(grid, name, stream->path_ns[cause],
				 stream->estimated || (on_gpu && jobs_estimated));
	}
	add_stats(grid, "GPU busy", &stream->gpu_busy, jobs_estimated);
	gp_array_for_each(const struct gp_engine_share, share, stream->engines) {
		g_autofree char *name = g_strconcat("  on ", report->engines[share->engine].label,
						    NULL);

		add_mean(grid, name, (double)share->busy_ns / (stream->marks - 1),
			 report->engines[share->engine].estimated);
	}
	add_stats(grid, "wait", &stream->wait, jobs_estimated);
	add_stats(grid, "latency", &stream->latency, stream->estimated);
	add_stats(grid, "display latency", &stream->display_latency, stream->estimated);
	gp_doc_table(doc, grid);
}

static void add_slow_frame(struct gp_grid *grid, const struct gp_report *report,
			   const struct gp_stream_report *stream, const struct gp_slow_frame *slow)
{
	const struct gp_frame *frame = &slow->frame;

	gp_grid_number(grid, 0, frame->index);
	gp_grid_about(grid, "stream", stream - stream_at(report, 0));
	gp_grid_about(grid, "frame", frame->index);
	gp_grid_number(grid, 6, frame->start_ns / 1e9);
	gp_grid_figure(grid, 2, (frame->end_ns - frame->start_ns) / 1e6, stream->estimated);
	gp_grid_figure(grid, 2, gp_frame_busy_ns(stream, frame) / 1e6,
		       gp_stream_jobs_estimated(report, stream));
	gp_grid_text(grid, "%s", gp_cause_name(frame->cause));
	if (!slow->work || !slow->work->len) {
		gp_grid_text(grid, slow->work && !stream->blind ? "nothing" : "unknown");
		return;
	}

	for (unsigned int i = 0; i < MIN(slow->work->len, SHOWN_WORK); i++) {
		const struct gp_frame_work *work = &g_array_index(slow->work, struct gp_frame_work,
								  i);
		g_autoptr(GString) owner = g_string_new(work->comm);

		if (i)
			gp_grid_continue(grid);
		if (work->tgid > 0)
			g_string_append_printf(owner, " (%d)", work->tgid);
		gp_grid_text(grid, "%s%.2f ms on %s: %s",
			     gp_tilde(report->engines[work->engine].estimated), work->busy_ns / 1e6,
			     report->engines[work->engine].label, owner->str);
	}
	if (slow->work->len > SHOWN_WORK) {
		gp_grid_continue(grid);
		gp_grid_text(grid, "and more");
	}
}

static void print_details(struct gp_doc *doc, const struct gp_report *report,
			  const struct gp_stream_report *stream)
{
	g_autofree char *title = gp_stream_title(stream);
	const uint64_t *frames = stream->verdict.frames;
	struct gp_grid *grid =
		gp_grid_new("slowest frame|starts at|ms|its GPU ms|<cause|<what ran meanwhile");

	gp_doc_section(doc, "frames", "Frames of %s", title);
	print_times(doc, report, stream);
	if (frames[GP_BOUND_UNKNOWN] < stream->counted)
		gp_doc_paragraph(doc, "  ",
				 "Frames bound by the GPU: %" PRIu64
				 "; the CPU or unknown: %" PRIu64 "; the display: %" PRIu64
				 "; a limiter: %" PRIu64,
				 frames[GP_BOUND_GPU], frames[GP_BOUND_CPU],
				 frames[GP_BOUND_DISPLAY], frames[GP_BOUND_LIMITER]);
	gp_doc_break(doc);
	gp_array_for_each(const struct gp_slow_frame, slow, stream->slowest)
		add_slow_frame(grid, report, stream, slow);
	gp_doc_table(doc, grid);
}

void gp_text_streams(struct gp_doc *doc, const struct gp_report *report)
{
	if (report->streams->len)
		print_overview(doc, report);
	for (unsigned int i = 0; i < MIN(report->streams->len, DETAILED_STREAMS); i++) {
		/* Beyond the main one, the frames of an estimate are not worth a table each. */
		if (stream_at(report, i)->marks > 1 && !(i && stream_at(report, i)->estimated))
			print_details(doc, report, stream_at(report, i));
	}
}
