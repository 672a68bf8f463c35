// SPDX-License-Identifier: GPL-2.0
/* What a stream's marks tell: FPS, frame times, and the display that paces it, if any does. */

#include "analysis/frames/judge.h"
#include "analysis/frames/walk.h"
#include "analysis/stats.h"
#include "analysis/steps.h"
#include "timeline/sort.h"

#define MAX_DISPLAYS 16
#define MIN_FRAMES 5
#define MAX_SKIPPED 8
#define SAMPLED_FRAMES 4096
/* A pace is even if a clock seems to set it, and steady if one may, on a busy machine. */
#define EVEN_WITHIN 0.02
#define STEADY_WITHIN 0.1
/* The mean rate of a stream that a display paces is this close to the display's. */
#define RATE_WITHIN 0.006
/* Flips that are even, and slower than any display, come from a limiter. */
#define LONGEST_PERIOD_NS 21.5e6

struct display {
	int device;
	uint32_t number;
	double period_ns;
	bool variable;
	bool measured; /* by its refreshes or by the user, and not by the pace of its flips */
	const struct gp_refresh *last;
	double sum_ns, periods;
	double last_period_ns, shortest_ns;
	size_t changes; /* of the period, from one refresh to the next */
};

struct displays {
	struct display at[MAX_DISPLAYS];
	size_t count;
};

static struct display *find_display(struct displays *displays, int device, uint32_t number)
{
	for (size_t i = 0; i < displays->count; i++) {
		struct display *display = &displays->at[i];

		if (display->number == number &&
		    (display->device == device || display->device < 0 || device < 0))
			return display;
	}
	return NULL;
}

static struct display *add_display(struct displays *displays, int device, uint32_t number)
{
	struct display *display = find_display(displays, device, number);

	if (display || displays->count == MAX_DISPLAYS)
		return display;
	displays->at[displays->count] = (struct display){ device, number };
	return &displays->at[displays->count++];
}

/* Refresh interrupts are off while nobody waits for one, so an interval may span several periods. */
static void add_interval(struct display *display, const struct gp_refresh *refresh)
{
	uint32_t periods = refresh->sequence - display->last->sequence;
	double ns = refresh->time_ns - display->last->time_ns;
	bool counted = refresh->sequence || display->last->sequence, alike;

	periods = counted ? periods : 1;
	if (!periods || periods > MAX_SKIPPED || ns <= 0)
		return;
	alike = fabs(ns / periods - display->last_period_ns) <= STEADY_WITHIN * ns / periods;
	display->last_period_ns = ns / periods;
	if (!counted && !alike)
		return;
	display->changes += !alike;
	display->sum_ns += ns;
	display->periods += periods;
	display->shortest_ns = MIN(display->shortest_ns ?: INFINITY, ns / periods);
}

static void read_refreshes(const struct gp_report *report, struct displays *displays)
{
	gp_array_for_each(const struct gp_refresh, refresh, report->timeline->refreshes) {
		struct display *display;

		if (refresh->time_ns > report->end_ns)
			break;
		display = add_display(displays, refresh->device, refresh->display);
		if (!display)
			continue;
		if (display->last && refresh->time_ns >= report->start_ns)
			add_interval(display, refresh);
		display->last = refresh;
		if (refresh->period_ns) {
			display->period_ns = refresh->period_ns;
			display->variable = refresh->variable;
		}
	}
	for (struct display *display = displays->at; display < displays->at + displays->count;
	     display++) {
		if (!display->period_ns && display->periods >= MIN_FRAMES) {
			display->variable = display->changes > 2 + display->periods / 4;
			display->period_ns = display->variable ? display->shortest_ns :
								 display->sum_ns / display->periods;
		}
		display->measured = display->period_ns;
	}
}

/* How well some frames fit whole numbers of a period. */
struct fit {
	size_t frames, near, longer;
	double sum_ns, periods;
};

static void add_to_fit(struct fit *fit, double ns, double period_ns, double within)
{
	double periods = round(ns / period_ns);

	fit->frames++;
	if (!periods || fabs(ns / period_ns - periods) > within)
		return;
	fit->near++;
	fit->longer += periods > 1;
	fit->sum_ns += ns;
	fit->periods += periods;
}

/* Flips that wait for a refresh are whole periods apart, and some are just one. */
static void infer_period(const float *lengths_ns, size_t count, struct display *display)
{
	g_autofree float *sorted_ns = g_memdup2(lengths_ns, count * sizeof(float));
	double period_ns = gp_select_rank(sorted_ns, count, count / 8);
	struct fit fit = {};

	for (int round = 0; round < 2 && period_ns > 0; round++) {
		fit = (struct fit){};
		for (size_t i = 0; i < count; i++)
			add_to_fit(&fit, lengths_ns[i], period_ns, round ? EVEN_WITHIN * 2 : 0.15);
		period_ns = gp_ratio(fit.sum_ns, fit.periods);
	}
	if (fit.near >= MAX(MIN_FRAMES, 0.85 * fit.frames) && period_ns <= LONGEST_PERIOD_NS)
		display->period_ns = period_ns;
}

/* Other processes' flips count too, whatever the report's scope. */
static void read_flips(const struct gp_report *report, struct displays *displays)
{
	const struct gp_timeline *timeline = report->timeline;
	g_autofree float *lengths_ns = g_new(float, SAMPLED_FRAMES);
	unsigned int tried = 0;

	for (uint32_t i = 0; i < timeline->streams->len && tried < MAX_DISPLAYS; i++) {
		const struct gp_stream *stream = &g_array_index(timeline->streams, struct gp_stream,
								i);
		struct display *display = stream->display ? add_display(displays, stream->device,
									stream->stream) :
							    NULL;
		const struct gp_mark *last = NULL;
		size_t count = 0;

		if (!display || display->period_ns)
			continue;
		tried++;
		gp_array_for_each(const struct gp_mark, mark, timeline->marks) {
			if (mark->stream != i || mark->time_ns < report->start_ns)
				continue;
			/* Its presentation is seen, and has no refreshes: it does not wait for any. */
			if (mark->shown_ns)
				count = 0;
			if (mark->shown_ns || count == SAMPLED_FRAMES ||
			    mark->time_ns > report->end_ns)
				break;
			if (last)
				lengths_ns[count++] = mark->time_ns - last->time_ns;
			last = mark;
		}
		if (count >= MIN_FRAMES)
			infer_period(lengths_ns, count, display);
	}
}

static bool paces(const struct display *display, const struct gp_stream_report *stream)
{
	struct fit fit = {};

	if (!display->period_ns)
		return false;
	for (size_t i = 1; i < stream->marks; i += stream->marks / SAMPLED_FRAMES + 1)
		add_to_fit(&fit, stream->marks_ns[i] - stream->marks_ns[i - 1], display->period_ns,
			   GP_ON_REFRESH_WITHIN);
	/* Jitter evens out over many frames. */
	return fit.near && fit.near >= 0.7 * fit.frames &&
	       fabs(fit.sum_ns / fit.periods / display->period_ns - 1) <=
		       RATE_WITHIN + 0.1 / fit.periods + 0.1 * (fit.frames - fit.near) / fit.frames;
}

static void find_period(struct gp_stream_report *stream, struct displays *displays, bool given)
{
	const struct display *own = NULL, *pacing = NULL;

	if (stream->display && !given)
		own = find_display(displays, stream->device, stream->stream);
	for (size_t i = 0; i < displays->count; i++) {
		const struct display *display = &displays->at[i];

		if ((stream->display && !given && display != own) || !paces(display, stream))
			continue;
		if (!pacing || display->period_ns > pacing->period_ns)
			pacing = display;
	}
	/* A picture is not shown when it is decoded, so only its very rate ties it to a display. */
	if (pacing && (stream->label || stream->by_jobs) && !given &&
	    stream->frame.p50_ns > 1.5 * pacing->period_ns)
		pacing = NULL;
	own = pacing ?: own ?: displays->count == 1 ? displays->at : NULL;
	stream->refresh_hz = own && (pacing || own->measured) ? 1e9 / own->period_ns : NAN;
	stream->period_ns = pacing ? pacing->period_ns : 0;
	stream->measured_period_ns = own && own->measured ? own->period_ns : 0;
	stream->variable_refresh = own && own->variable;
}

static bool keeps_pace(const struct gp_stream_report *stream, double within, double share)
{
	size_t count = 0;

	for (size_t i = 1; i < stream->marks; i++) {
		double ns = stream->marks_ns[i] - stream->marks_ns[i - 1];

		count += fabs(ns - stream->frame.p50_ns) <= within * stream->frame.p50_ns;
	}
	return count >= MAX(MIN_FRAMES, share * stream->counted);
}

bool gp_frame_counts(const struct gp_report *report, const struct gp_stream_report *stream,
		     size_t index)
{
	const struct gp_mark *mark = gp_stream_mark(report, stream, index + 1);
	GArray *gaps = report->timeline->gaps;
	size_t count;

	if (mark)
		return !(mark->flags & GP_MARK_AFTER_GAP);
	count = gaps->len ? gp_first_from(gaps, stream->marks_ns[index + 1]) : 0;
	return !count ||
	       g_array_index(gaps, struct gp_gap, count - 1).end_ns <= stream->marks_ns[index];
}

static void measure_rate(const struct gp_report *report, struct gp_stream_report *stream)
{
	struct gp_durations samples = { .values_ns = g_new(float, stream->marks) };

	for (size_t i = 0; i + 1 < stream->marks; i++) {
		if (gp_frame_counts(report, stream, i))
			gp_durations_add(&samples, stream->marks_ns[i + 1] - stream->marks_ns[i]);
	}
	stream->counted = samples.count;
	stream->fps = 1e9 * gp_ratio(samples.count, samples.sum_ns);
	stream->frame = gp_durations_finish(&samples);
	stream->low_1pct_fps = gp_ratio(1e9, stream->frame.p99_ns);
	stream->low_01pct_fps = gp_ratio(1e9, stream->frame.p999_ns);
	stream->even = keeps_pace(stream, EVEN_WITHIN, 0.8);
	stream->steady = keeps_pace(stream, STEADY_WITHIN, 0.6);
}

void gp_measure_pace(struct gp_report *report, const struct gp_report_options *options)
{
	struct displays displays = {};

	if (options->refresh_hz) {
		displays.at[displays.count++] = (struct display){
			.period_ns = 1e9 / options->refresh_hz,
			.measured = true,
		};
	} else {
		read_refreshes(report, &displays);
		read_flips(report, &displays);
	}
	gp_array_for_each(struct gp_stream_report, stream, report->streams) {
		measure_rate(report, stream);
		find_period(stream, &displays, options->refresh_hz);
		gp_test_following(report, stream);
		/* Frames that move with their jobs' ends are not on a display's grid. */
		if (stream->follows == GP_FOLLOWS_JOBS && !stream->measured_period_ns) {
			stream->period_ns = 0;
			stream->refresh_hz = NAN;
		}
	}
}
