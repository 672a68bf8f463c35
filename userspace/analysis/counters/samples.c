// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "analysis/counters/samples.h"
#include "timeline/sort.h"
#include "util/array.h"

/* Time that no sample covers is ignored up to this share, which is rounding. */
#define NEGLIGIBLE_GAP 1e-3

/* A column has a point only for the samples that have a value for it. */
struct point {
	size_t span;
	double sum; /* up to and with this point */
};

static void add_point(GArray **column, size_t span, double value)
{
	struct point point = { span, value }, *last;

	if (!*column)
		*column = g_array_new(FALSE, FALSE, sizeof(point));
	last = (*column)->len ? &g_array_index(*column, struct point, (*column)->len - 1) : NULL;
	if (last && last->span == span)
		return;
	point.sum += last ? last->sum : 0;
	g_array_append_val(*column, point);
}

static void fill_columns(struct gp_samples *samples, const GArray *values)
{
	gp_sort_by_time(samples->spans);
	for (size_t i = 0; i < samples->spans->len; i++) {
		const struct gp_counter_sample *span = &g_array_index(samples->spans,
								      struct gp_counter_sample, i);

		if (span->job_block >= 0)
			add_point(&samples->jobs[span->job_block], i, 1);
		else
			add_point(&samples->covered, i, span->end_ns - span->start_ns);
		for (size_t j = span->first_value; j < span->end_value; j++) {
			const struct gp_count *value = &g_array_index(values, struct gp_count, j);

			add_point(&samples->columns[value->at.block][value->at.offset], i,
				  value->count);
		}
	}
}

struct gp_samples *gp_samples_new(const struct gp_timeline *timeline)
{
	struct gp_samples *samples;

	if (!timeline->counted_gpus->len)
		return NULL;
	samples = g_new0(struct gp_samples, 1);
	samples->gpu = (void *)timeline->counted_gpus->data;
	samples->spans = g_array_copy(timeline->counter_samples);
	gp_array_for_each(const struct gp_counter, counter, timeline->counters) {
		const char **name = &samples->recorded_as[counter->at.block][counter->at.offset];

		samples->selection.has[counter->at.block][counter->at.offset] |=
			!counter->recorded_as;
		*name = *name ?: counter->recorded_as;
	}
	gp_array_for_each(struct gp_counter_sample, span, samples->spans) {
		samples->start_ns = samples->count ? samples->start_ns : span->start_ns;
		samples->end_ns = samples->count++ ? MAX(samples->end_ns, span->end_ns) :
						     span->end_ns;
		/* A job's sample is a point, at its middle: jobs overlap, and each is in one frame. */
		if (span->job_block >= 0) {
			span->start_ns += (span->end_ns - span->start_ns) / 2;
			span->end_ns = span->start_ns;
			samples->by_job = true;
		}
	}
	fill_columns(samples, timeline->counts);
	return samples;
}

void gp_samples_free(struct gp_samples *samples)
{
	if (!samples)
		return;
	gp_for_each_location(at) {
		g_clear_pointer(&samples->columns[at.block][at.offset], g_array_unref);
		g_clear_pointer(&samples->jobs[at.block], g_array_unref);
	}
	g_clear_pointer(&samples->covered, g_array_unref);
	g_array_unref(samples->spans);
	g_free(samples);
}

/* A time, as the first sample that does not end before it and the share of that which is past. */
struct position {
	size_t span;
	double share;
};

static struct position position_of(const struct gp_samples *samples, int64_t time_ns)
{
	const struct gp_counter_sample *spans = (const void *)samples->spans->data;
	struct position position = { 0 };

	for (size_t high = samples->spans->len; position.span < high;) {
		size_t middle = (position.span + high) / 2;

		if (spans[middle].end_ns < time_ns)
			position.span = middle + 1;
		else
			high = middle;
	}
	if (position.span < samples->spans->len && spans[position.span].start_ns < time_ns) {
		const struct gp_counter_sample *span = &spans[position.span];

		position.share = (double)(time_ns - span->start_ns) /
				 (span->end_ns - span->start_ns);
	}
	return position;
}

/* The number of a column's points in the samples before @span. */
static size_t points_before(const GArray *column, size_t span)
{
	size_t low = 0;

	for (size_t high = column ? column->len : 0; low < high;) {
		size_t middle = (low + high) / 2;

		if (g_array_index(column, struct point, middle).span < span)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static double sum_before(const GArray *column, struct position position)
{
	size_t count = points_before(column, position.span);
	const struct point *points;
	double sum;

	if (!column)
		return 0;
	points = (const void *)column->data;
	sum = count ? points[count - 1].sum : 0;
	if (count < column->len && points[count].span == position.span)
		sum += position.share * (points[count].sum - sum);
	return sum;
}

static double sum_between(const GArray *column, struct position from, struct position to)
{
	return sum_before(column, to) - sum_before(column, from);
}

/* A job that counted other events is taken to be like the jobs that counted this one. */
static double sum_of_jobs(const struct gp_samples *samples, struct gp_location at,
			  struct position from, struct position to, bool *estimated)
{
	const GArray *column = samples->columns[at.block][at.offset];
	double jobs = sum_between(samples->jobs[at.block], from, to);
	double counted = points_before(column, to.span) - points_before(column, from.span);

	if (counted >= jobs)
		return sum_between(column, from, to);
	*estimated = true;
	if (counted)
		return sum_between(column, from, to) * jobs / counted;
	if (!column)
		return NAN;
	return g_array_index(column, struct point, column->len - 1).sum * jobs / column->len;
}

double gp_samples_sum(const struct gp_samples *samples, struct gp_location at, int64_t from_ns,
		      int64_t to_ns, bool *estimated)
{
	struct position from = position_of(samples, from_ns), to = position_of(samples, to_ns);
	double sum, covered_ns, length_ns = (double)to_ns - from_ns;

	if (!samples->count)
		return NAN;
	if (samples->by_job) {
		*estimated |= samples->gpu->dropped > 0;
		return sum_of_jobs(samples, at, from, to, estimated);
	}
	sum = sum_between(samples->columns[at.block][at.offset], from, to);
	covered_ns = sum_between(samples->covered, from, to);
	if (covered_ns >= length_ns * (1 - NEGLIGIBLE_GAP))
		return sum;
	*estimated = true;
	return covered_ns >= 1 ? sum * length_ns / covered_ns : NAN;
}

double gp_samples_total(const struct gp_samples *samples, struct gp_location at)
{
	bool estimated = false;

	return gp_samples_sum(samples, at, samples->start_ns, samples->end_ns + samples->by_job,
			      &estimated);
}

int64_t gp_samples_round(const struct gp_samples *samples, int64_t time_ns, bool up)
{
	struct position position = position_of(samples, time_ns);
	const struct gp_counter_sample *span;

	if (position.share <= 0 || position.share >= 1)
		return time_ns;
	span = &g_array_index(samples->spans, struct gp_counter_sample, position.span);
	return up ? span->end_ns : span->start_ns;
}
