// SPDX-License-Identifier: GPL-2.0
/* What bounds a frame, and a stream. Documentation/figures.md gives the rule in words. */

#include <inttypes.h>

#include "analysis/steps.h"
#include "analysis/frames/verdict.h"

#define GPU_BOUND_PCT 85
/* A frame that is on time is bound by the GPU only if that had no time to spare. */
#define SATURATED_PCT 97
/* A frame is on time if it is this close to one refresh period. */
#define ON_TIME_WITHIN 0.25
/* The evidence also names another bound that has this share of the frames. */
#define MINORITY_PCT 20

static const char *const summaries[GP_BOUNDS] = {
	[GP_BOUND_UNKNOWN] = "no verdict",
	[GP_BOUND_GPU] = "bound by the GPU",
	[GP_BOUND_CPU] = "bound by the CPU",
	[GP_BOUND_DISPLAY] = "bound by the display",
};

const char *gp_bound_name(enum gp_bound bound)
{
	static const char *const names[GP_BOUNDS] = {
		[GP_BOUND_GPU] = "gpu",
		[GP_BOUND_CPU] = "cpu",
		[GP_BOUND_DISPLAY] = "display",
		[GP_BOUND_LIMITER] = "limiter",
	};

	return names[bound];
}

const char *gp_cause_name(enum gp_cause cause)
{
	static const char *const names[GP_CAUSES] = {
		"unknown", "cpu", "cpu_other", "thread", "io", "sleep", "gpu", "gpu_other", "display",
	};

	return names[cause];
}

void gp_judge_frame(const struct gp_report *report, const struct gp_stream_report *stream,
		    const struct gp_frame_column *columns, int64_t earlier_end_ns,
		    struct gp_frame *frame)
{
	double length_ns = frame->end_ns - frame->start_ns, period_ns = 1e9 / stream->refresh_hz;
	bool on_time = fabs(length_ns - period_ns) <= ON_TIME_WITHIN * period_ns;
	/* Other processes held the frame up only if the stream's jobs were slow to get through. */
	double backlog_ns = MAX(earlier_end_ns, frame->start_ns) - frame->start_ns;
	bool held_up = !(backlog_ns + frame->latency_ns < length_ns / 2);
	bool hidden = !stream->columns->len;
	double budget_ns = length_ns, most_ns = -1;

	/* A frame that missed a refresh idles until the next, which says nothing of the GPU. */
	if (length_ns > period_ns && !on_time)
		budget_ns = MAX(period_ns, length_ns - period_ns);

	frame->engine = GP_NONE;
	for (unsigned int i = 0; i < stream->columns->len; i++) {
		unsigned int engine = g_array_index(stream->columns, unsigned int, i);
		double ns = columns[i].own_ns;

		hidden |= report->engines[engine].unmeasured;
		if (held_up)
			ns = MAX(ns,
				 (double)columns[i].all_ns / MAX(report->engines[engine].width, 1));
		if (columns[i].used && ns > most_ns) {
			most_ns = ns;
			frame->engine = engine;
		}
	}
	frame->load_pct = 100 *
			  gp_ratio(MIN(MAX(frame->gpu_busy_ns, most_ns), budget_ns), budget_ns);
	if (!stream->columns->len)
		frame->load_pct = NAN;

	if (frame->load_pct >= (on_time ? SATURATED_PCT : GPU_BOUND_PCT))
		frame->bound = GP_BOUND_GPU;
	else if (on_time)
		frame->bound = GP_BOUND_DISPLAY;
	else
		frame->bound = hidden || !length_ns ? GP_BOUND_UNKNOWN : GP_BOUND_CPU;
}

static void summarize(const struct gp_report *report, struct gp_verdict *verdict)
{
	if (verdict->engine == GP_NONE)
		verdict->summary = g_strdup(summaries[verdict->bound]);
	else
		verdict->summary = g_strdup_printf("%s (%s)", summaries[verdict->bound],
						   report->engines[verdict->engine].name);
}

static void explain_bound(const struct gp_stream_report *stream, GString *text)
{
	const struct gp_verdict *verdict = &stream->verdict;
	double own_share = gp_ratio(stream->gpu_busy.mean_ns,
				    stream->frame.mean_ns * verdict->load_pct / 100);

	g_string_printf(text, "In %" PRIu64 " of %zu frames ", verdict->frames[verdict->bound],
			stream->marks - 1);
	switch (verdict->bound) {
	case GP_BOUND_GPU:
		g_string_append_printf(text, "the GPU was busy for %d%% of the time or more",
				       GPU_BOUND_PCT);
		if (own_share < 0.8)
			g_string_append_printf(text, ", %s with other work",
					       own_share < 0.5 ? "mostly" : "partly");
		break;
	case GP_BOUND_CPU:
		g_string_append_printf(
			text,
			"the GPU accounted for under %d%% of the time: the program was computing, waiting or sleeping",
			GPU_BOUND_PCT);
		break;
	case GP_BOUND_DISPLAY:
		g_string_append_printf(
			text, "the pace was that of a %g Hz display, or of a frame limiter",
			stream->refresh_hz);
		break;
	default:
		g_string_append(text, "the time of its GPU jobs cannot be seen");
	}
	g_string_append_c(text, '.');
}

static bool is_common(const struct gp_stream_report *stream, enum gp_bound bound)
{
	return stream->verdict.frames[bound] * 100 >= (stream->marks - 1) * MINORITY_PCT;
}

/* A verdict by a narrow majority must not read as the whole story. */
static void explain_others(const struct gp_stream_report *stream, GString *text)
{
	const struct gp_verdict *verdict = &stream->verdict;

	for (enum gp_bound bound = GP_BOUND_GPU; bound < GP_BOUNDS; bound++) {
		if (bound != verdict->bound && is_common(stream, bound))
			g_string_append_printf(text, " But %" PRIu64 " %s %s.",
					       verdict->frames[bound],
					       verdict->frames[bound] == 1 ? "was" : "were",
					       summaries[bound]);
	}
}

static char *evidence(const struct gp_report *report, const struct gp_stream_report *stream)
{
	GString *text = g_string_new(NULL);
	int64_t span_ns = stream->marks_ns[stream->marks - 1] - stream->marks_ns[0];
	bool estimated = stream->estimated;

	if (stream->marks < 2)
		return g_string_free(g_string_assign(text, "One mark makes no frame."), FALSE);

	explain_bound(stream, text);
	explain_others(stream, text);
	if (!isnan(stream->gpu_busy.mean_ns))
		g_string_append_printf(
			text, " The mean frame took %.2f ms, and its jobs %.2f ms of GPU time.",
			stream->frame.mean_ns / 1e6, stream->gpu_busy.mean_ns / 1e6);
	if (stream->even && isnan(stream->refresh_hz) && is_common(stream, GP_BOUND_CPU))
		g_string_append_printf(
			text,
			" The pace is even, near %.3g FPS: if a display sets it, give --refresh-hz.",
			1e9 / stream->frame.p50_ns);
	if (gp_window_pct(report, span_ns) < 50)
		g_string_append_printf(text, " The frames cover only %.2g%% of the window.",
				       gp_window_pct(report, span_ns));
	gp_array_for_each(const struct gp_engine_share, share, stream->engines) {
		const struct gp_engine_report *engine = &report->engines[share->engine];

		estimated |= engine->estimated_ns > engine->busy_ns / 10;
	}
	if (estimated)
		g_string_append(text, " This rests on estimates.");
	return g_string_free(text, FALSE);
}

static void judge_stream(const struct gp_report *report, struct gp_stream_report *stream)
{
	struct gp_verdict *verdict = &stream->verdict;
	uint64_t most = 0;

	for (enum gp_bound bound = 0; bound < GP_BOUNDS; bound++) {
		if (verdict->frames[bound] > verdict->frames[verdict->bound])
			verdict->bound = bound;
	}
	verdict->engine = GP_NONE;
	gp_array_for_each(const struct gp_engine_share, share, stream->engines) {
		if (verdict->bound == GP_BOUND_GPU && share->bound_frames > most) {
			most = share->bound_frames;
			verdict->engine = share->engine;
		}
	}
	summarize(report, verdict);
	verdict->evidence = evidence(report, stream);
}

static void judge_without_frames(struct gp_report *report)
{
	struct gp_verdict *verdict = &report->verdict;
	const struct gp_engine_report *busiest = NULL;

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		if (engine->used && engine->busy_pct >= (busiest ? busiest->busy_pct : 0))
			busiest = engine;
	}
	verdict->engine = GP_NONE;
	verdict->load_pct = busiest ? busiest->busy_pct : NAN;
	if (busiest && busiest->busy_pct >= GPU_BOUND_PCT) {
		verdict->bound = GP_BOUND_GPU;
		verdict->engine = busiest - report->engines;
	}
	summarize(report, verdict);
	if (busiest)
		verdict->evidence = g_strdup_printf(
			"There are no frames. The busiest engine, %s, was %.1f%% busy.",
			busiest->name, busiest->busy_pct);
	else
		verdict->evidence = g_strdup("There are no frames, and no job's time is known.");
}

void gp_give_verdicts(struct gp_report *report)
{
	const struct gp_stream_report *main_stream = gp_main_stream(report);

	gp_array_for_each(struct gp_stream_report, stream, report->streams)
		judge_stream(report, stream);
	if (!main_stream) {
		judge_without_frames(report);
		return;
	}
	report->verdict = main_stream->verdict;
	report->verdict.summary = g_strdup(main_stream->verdict.summary);
	report->verdict.evidence = g_strdup(main_stream->verdict.evidence);
}
