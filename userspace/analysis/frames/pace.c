// SPDX-License-Identifier: GPL-2.0
/* What a stream's marks alone tell: FPS, frame times, and the refresh rate that paces it. */

#include "analysis/stats.h"
#include "analysis/steps.h"

/* Half of the frames lie this close to the median, and their mean this close to the rate. */
#define STEADY_WITHIN 0.1
#define RATE_WITHIN 0.005
/* A third of the frames this close to the median suggest a rate that is not listed. */
#define EVEN_WITHIN 0.02

static const struct {
	double fps;
	double refresh_hz;
	bool needs_display; /* frames of a round 10 or 20 ms are more often chance */
} rates[] = {
	{ 15, 60, true }, { 20, 60, true }, { 30, 60, true }, { 50, 50, true }, { 100, 100, true },
	{ 60, 60 },	  { 72, 72 },	    { 75, 75 },	      { 90, 90 },	{ 120, 120 },
	{ 144, 144 },	  { 165, 165 },	    { 240, 240 },     { 360, 360 },
};

static size_t frames_near_median(const struct gp_stream_report *stream, double within)
{
	size_t count = 0;

	for (size_t i = 1; i < stream->marks; i++) {
		double ns = stream->marks_ns[i] - stream->marks_ns[i - 1];

		count += fabs(ns - stream->frame.p50_ns) <= within * stream->frame.p50_ns;
	}
	return count;
}

static double infer_refresh_hz(const struct gp_stream_report *stream, bool has_display)
{
	double median_ns = stream->frame.p50_ns, sum_ns = 0;
	size_t near = 0, steady = frames_near_median(stream, STEADY_WITHIN);

	if (!has_display && (stream->by_jobs || stream->label))
		return NAN;

	/* A late mark makes one frame long and the next short, so the mean takes in both. */
	for (size_t i = 1; i < stream->marks; i++) {
		double ns = stream->marks_ns[i] - stream->marks_ns[i - 1];

		if (fabs(ns - median_ns) < median_ns / 2) {
			sum_ns += ns;
			near++;
		}
	}
	if (steady < 5 || steady < stream->marks / 2)
		return NAN;

	for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
		if (fabs(1e9 * gp_ratio(near, sum_ns) / rates[i].fps - 1) <= RATE_WITHIN &&
		    (has_display || !rates[i].needs_display))
			return rates[i].refresh_hz;
	}
	return NAN;
}

void gp_measure_pace(struct gp_report *report, const struct gp_report_options *options)
{
	bool has_display = false;

	gp_array_for_each(const struct gp_stream, stream, report->timeline->streams)
		has_display |= stream->display;

	gp_array_for_each(struct gp_stream_report, stream, report->streams) {
		struct gp_durations samples = { .values_ns = g_new(float, stream->marks) };
		const int64_t *marks_ns = stream->marks_ns;

		for (size_t i = 1; i < stream->marks; i++)
			gp_durations_add(&samples, marks_ns[i] - marks_ns[i - 1]);
		stream->frame = gp_durations_finish(&samples);
		stream->fps = 1e9 * gp_ratio(stream->marks - 1,
					     marks_ns[stream->marks - 1] - marks_ns[0]);
		stream->low_1pct_fps = gp_ratio(1e9, stream->frame.p99_ns);
		stream->low_01pct_fps = gp_ratio(1e9, stream->frame.p999_ns);
		stream->refresh_hz = options->refresh_hz ?: infer_refresh_hz(stream, has_display);
		stream->even = !stream->by_jobs &&
			       frames_near_median(stream, EVEN_WITHIN) >= MAX(stream->marks / 3, 5);
	}
}
