// SPDX-License-Identifier: GPL-2.0
/* Puts each verdict into words: what bounds the stream, the evidence, and what to try. */

#include <inttypes.h>

#include "analysis/frames/judge.h"
#include "analysis/frames/words.h"
#include "analysis/steps.h"

/* The evidence also names another bound, or another cause, that has this share. */
#define MINORITY_PCT 20

static const char *const summaries[GP_BOUNDS] = {
	[GP_BOUND_UNKNOWN] = "no verdict",
	[GP_BOUND_GPU] = "bound by the GPU",
	[GP_BOUND_CPU] = "bound by the CPU",
	[GP_BOUND_DISPLAY] = "bound by the display",
	[GP_BOUND_LIMITER] = "bound by a frame limiter",
};

/* What to try for a cause: with no culprit, and on the two sides of a culprit's name. */
static const struct {
	const char *plain, *before, *after;
} advice[GP_CAUSES] = {
	[GP_CAUSE_CPU] = { "Profile its thread with perf, or mark regions in it with B|PID|NAME and E lines in trace_marker, and record with --markers.",
			   "Do less in ", ", or move it to another thread." },
	[GP_CAUSE_CPU_OTHER] = { NULL, "Stop ", ", lower its priority, or keep it to other CPUs." },
	[GP_CAUSE_THREAD] = { NULL, "Speed up ",
			      ", or let the frame go on without waiting for it." },
	[GP_CAUSE_IO] = { "Read ahead, or move the reads off the frame's thread." },
	[GP_CAUSE_SLEEP] = { "Look for a sleep or a timeout in the frame's code." },
	[GP_CAUSE_GPU] = { "Give the GPU less to do: a lower resolution, or cheaper shaders." },
	[GP_CAUSE_GPU_OTHER] = { NULL, "Stop ",
				 ", or limit its frame rate or its share of the GPU." },
	[GP_CAUSE_DISPLAY] = { "Nothing, unless you want frames faster than the display takes them: then turn vsync off." },
};

static const char *summary_of(const struct gp_stream_report *stream, enum gp_bound bound)
{
	bool unknown = bound == stream->verdict.bound ?
			       stream->verdict.cause == GP_CAUSE_UNKNOWN :
			       stream->path_ns[GP_CAUSE_UNKNOWN] > stream->path_ns[GP_CAUSE_CPU];

	return bound == GP_BOUND_CPU && unknown ? "not bound by the GPU" : summaries[bound];
}

static char *summarize(const struct gp_report *report, const struct gp_verdict *verdict,
		       const char *summary)
{
	if (verdict->engine == GP_NONE)
		return g_strdup(summary);
	return g_strdup_printf("%s (%s)", summary, report->engines[verdict->engine].name);
}

static void explain_path(const struct gp_stream_report *stream, GString *text)
{
	const struct gp_verdict *verdict = &stream->verdict;

	g_string_append(text, "The mean frame took ");
	gp_append_ms(text, stream->frame.mean_ns);
	g_string_append(text, " ms: it ");
	gp_append_cause(text, verdict->cause, verdict->culprit, stream->path_ns[verdict->cause]);
	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++) {
		if (cause != verdict->cause &&
		    100 * stream->path_ns[cause] >= MINORITY_PCT * stream->frame.mean_ns) {
			g_string_append(text, ", and ");
			gp_append_cause(text, cause, (struct gp_culprit){}, stream->path_ns[cause]);
		}
	}
	g_string_append_c(text, '.');
}

static void explain_bound(const struct gp_stream_report *stream, GString *text)
{
	const struct gp_verdict *verdict = &stream->verdict;
	double refreshes = round(gp_ratio(stream->frame.p50_ns, stream->period_ns));

	if (verdict->bound == GP_BOUND_UNKNOWN)
		g_string_append(text, "The time of its GPU jobs cannot be seen.");
	else if (verdict->bound == GP_BOUND_DISPLAY && refreshes > 1 && !stream->variable_refresh)
		g_string_append_printf(text,
				       "It draws once in %.0f refreshes of a %.4g Hz display.",
				       refreshes, stream->refresh_hz);
	else if (verdict->bound == GP_BOUND_DISPLAY && stream->period_ns)
		g_string_append_printf(text, "It keeps the pace of a %.4g Hz display.",
				       stream->refresh_hz);
	else if (verdict->bound == GP_BOUND_LIMITER && verdict->cause == GP_CAUSE_UNKNOWN)
		g_string_append_printf(
			text,
			"It keeps an even pace of %.4g FPS with GPU time to spare. A display that the recording does not show would look the same.",
			1e9 / stream->frame.p50_ns);
	else
		explain_path(stream, text);

	if (verdict->bound != GP_BOUND_GPU && !isnan(stream->gpu_busy.mean_ns)) {
		g_string_append(text, " Its jobs ran for ");
		gp_append_ms(text, stream->gpu_busy.mean_ns);
		g_string_append(text, " ms a frame.");
	}
	if (verdict->bound == GP_BOUND_CPU && stream->blind)
		g_string_append(
			text,
			" It may have GPU work that is not seen, and a driver that spins for that looks the same.");
}

/* A verdict by a narrow majority must not read as the whole story. */
static void explain_others(const struct gp_stream_report *stream, GString *text)
{
	const struct gp_verdict *verdict = &stream->verdict;

	for (enum gp_bound bound = GP_BOUND_GPU; bound < GP_BOUNDS; bound++) {
		if (bound != verdict->bound &&
		    verdict->frames[bound] * 100 >= stream->counted * MINORITY_PCT)
			g_string_append_printf(text, " But %" PRIu64 " of %zu frames %s %s.",
					       verdict->frames[bound], stream->counted,
					       verdict->frames[bound] == 1 ? "was" : "were",
					       summary_of(stream, bound));
	}
}

static void explain_stalls(const struct gp_report *report, int bounding, GString *text)
{
	for (size_t i = 0; i < report->n_engines && bounding != GP_NONE; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		if (engine->stalled_on == bounding &&
		    gp_window_pct(report, engine->stalled_ns) >= MINORITY_PCT)
			g_string_append_printf(text,
					       " %s stood waiting for %s for %.0f%% of the time.",
					       engine->name, report->engines[bounding].name,
					       gp_window_pct(report, engine->stalled_ns));
	}
}

static char *evidence(const struct gp_report *report, const struct gp_stream_report *stream)
{
	int64_t span_ns = stream->marks_ns[stream->marks - 1] - stream->marks_ns[0];
	bool estimated = stream->estimated;
	GString *text;

	if (!stream->counted)
		return g_strdup(stream->marks < 2 ? "One mark makes no frame." :
						    "Events are missing from every frame.");
	text = g_string_new(NULL);
	explain_bound(stream, text);
	explain_others(stream, text);
	explain_stalls(report, stream->verdict.engine, text);
	if (gp_window_pct(report, span_ns) < 50)
		g_string_append_printf(text, " The frames cover only %.2g%% of the window.",
				       gp_window_pct(report, span_ns));
	gp_array_for_each(const struct gp_engine_share, share, stream->engines) {
		const struct gp_engine_report *engine = &report->engines[share->engine];

		estimated |= engine->estimated_ns > engine->busy_ns / 10;
	}
	if (stream->borrows)
		g_string_append(text, " The recording does not say whose the GPU's work was.");
	else if (estimated)
		g_string_append(text, " This rests on estimates.");
	return g_string_free(text, FALSE);
}

static const char *advise_on_phone(const struct gp_report *report,
				   const struct gp_stream_report *stream, enum gp_cause cause)
{
	if (cause == GP_CAUSE_CPU)
		return "Profile its thread with simpleperf, or mark sections in it with android.os.Trace or ATrace.";
	if (!report->timeline->thread_states->len)
		return "Record what its threads do too: add the categories sched, gfx and view.";
	if (stream->blind)
		return "Record the GPU's work too, if this phone can tell it; Documentation/android.md says how.";
	return "Record what wakes its threads too: add the categories irq and sync, and the event timer/hrtimer_expire_entry.";
}

static char *advise_on(const struct gp_report *report, const struct gp_stream_report *stream,
		       enum gp_cause cause, struct gp_culprit culprit)
{
	GString *text;

	if (report->timeline->android &&
	    (cause == GP_CAUSE_UNKNOWN || (cause == GP_CAUSE_CPU && !culprit.name)))
		return g_strdup(advise_on_phone(report, stream, cause));
	if (cause == GP_CAUSE_UNKNOWN && !report->timeline->thread_states->len)
		return g_strdup(
			"Record what its threads do too: use gpuprof-record, or add -e sched_switch -e sched_waking.");
	if (cause == GP_CAUSE_UNKNOWN && stream->blind)
		return g_strdup(
			"Run 'gpuprof-record --doctor' to see how this GPU's jobs can be recorded.");
	if (cause == GP_CAUSE_UNKNOWN)
		return g_strdup(
			"Record what wakes its threads too: add -e sched -e irq -e timer to trace-cmd.");
	if (cause == GP_CAUSE_GPU && culprit.name && gp_is_codec(culprit.name))
		return g_strdup(
			"Use a faster preset or a lower resolution. If the video engine has idle time, keep more frames in flight.");
	if (!culprit.name || !advice[cause].before)
		return g_strdup(advice[cause].plain);
	text = g_string_new(advice[cause].before);
	gp_append_culprit(text, culprit);
	return g_string_free(g_string_append(text, advice[cause].after), FALSE);
}

/* A stream that keeps its pace has nothing to gain but from its late frames. */
static char *advise(const struct gp_report *report, const struct gp_stream_report *stream)
{
	const struct gp_verdict *verdict = &stream->verdict;
	bool paced = verdict->bound == GP_BOUND_DISPLAY || verdict->bound == GP_BOUND_LIMITER;
	double total_ns = stream->counted * stream->frame.mean_ns;

	gp_array_for_each(const struct gp_late_group, group, stream->late) {
		g_autofree char *text = NULL;

		if (group->worst.pause || (!paced && group->lost_ns < total_ns / 20))
			continue;
		text = advise_on(report, stream, group->worst.cause, group->worst.culprit);
		if (text && group->worst.cause != GP_CAUSE_DISPLAY) {
			*text = g_ascii_tolower(*text);
			return g_strconcat("For the late frames, ", text, NULL);
		}
	}
	if (verdict->bound == GP_BOUND_LIMITER)
		return g_strdup(
			"Nothing, unless you want more frames: then raise the program's limit.");
	return stream->counted ? advise_on(report, stream, verdict->cause, verdict->culprit) : NULL;
}

static void judge_stream(const struct gp_report *report, struct gp_stream_report *stream)
{
	struct gp_verdict *verdict = &stream->verdict;
	uint64_t most = 0;

	verdict->engine = GP_NONE;
	gp_array_for_each(const struct gp_engine_share, share, stream->engines) {
		if (verdict->bound == GP_BOUND_GPU && share->bound_frames > most) {
			most = share->bound_frames;
			verdict->engine = share->engine;
		}
	}
	verdict->summary = summarize(report, verdict, summary_of(stream, verdict->bound));
	verdict->evidence = evidence(report, stream);
	verdict->advice = advise(report, stream);
}

static void judge_without_frames(struct gp_report *report)
{
	struct gp_verdict *verdict = &report->verdict;
	const struct gp_engine_report *busiest = NULL;
	GString *text = g_string_new(NULL);
	/* Other processes' load says nothing of the program that was named. */
	bool others = report->program && !report->scope && report->streams->len;

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		if (engine->used && engine->busy_pct >= (busiest ? busiest->busy_pct : 0))
			busiest = engine;
	}
	verdict->engine = GP_NONE;
	verdict->load_pct = busiest ? busiest->busy_pct : NAN;
	if (busiest && busiest->busy_pct >= GP_GPU_BOUND_PCT && !others) {
		verdict->bound = GP_BOUND_GPU;
		verdict->cause = GP_CAUSE_GPU;
		verdict->culprit.name = busiest->label;
		verdict->engine = busiest - report->engines;
	}
	if (report->program)
		g_string_printf(text, "The program, %s (%d), has no frames.",
				gp_process_name(report->program), report->program->tgid);
	else
		g_string_assign(text, "There are no frames.");
	if (busiest)
		g_string_append_printf(text, " The busiest engine, %s, was %.1f%% busy.",
				       busiest->name, busiest->busy_pct);
	else
		g_string_append(text, " No job's time is known.");
	explain_stalls(report, verdict->engine, text);
	verdict->summary = summarize(report, verdict, summaries[verdict->bound]);
	verdict->evidence = g_string_free(text, FALSE);
	if (report->timeline->android)
		verdict->advice = g_strdup(
			"If an app draws, record the category gfx, or Perfetto's frame timeline, for longer than a frame.");
	else
		verdict->advice = g_strdup(
			"If it draws frames, record with gpuprof-record, whose --mark takes any function that ends one; or choose a source with --frames.");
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
	report->verdict.advice = g_strdup(main_stream->verdict.advice);
}
