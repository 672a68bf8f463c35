// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "analysis/counters/samples.h"
#include "util/array.h"

/* Far beyond any real sample, and small enough that no sum of times overflows. */
#define MAX_SPAN_NS (INT64_C(1) << 50)
#define MAX_TIME_NS (INT64_C(1) << 62)
#define MAX_UNITS 1024

/* Time that no sample covers is ignored up to this share, which is rounding. */
#define NEGLIGIBLE_GAP 1e-3

struct value {
	struct gp_location at;
	uint64_t count;
};

/* A job's sample is a point, at its middle: jobs overlap, and each belongs in one frame. */
struct span {
	int64_t start_ns, end_ns;
	size_t first_value, end_value;
	int job_block; /* or -1 */
};

/* A column has a point only for the samples that have a value for it. */
struct point {
	size_t span;
	double sum; /* up to and with this point */
};

struct line {
	uint64_t sequence, part, parts, span_ns, age_ns, dropped;
	int job_block;
};

struct reader {
	struct gp_samples *samples;
	GArray *values;
	struct span pending; /* a sample whose later parts are to come */
	struct line last; /* the line before */
	bool any_line, pending_whole;
	uint64_t kept_sequence;
	uint64_t sequences; /* that the lines seen stand for, kept or not */
};

static bool parse_number(const char *text, uint64_t max, uint64_t *value)
{
	bool hex = g_str_has_prefix(text, "0x");
	guint64 number;

	if (!g_ascii_string_to_unsigned(text + (hex ? 2 : 0), hex ? 16 : 10, 0, max, &number, NULL))
		return false;
	*value = number;
	return true;
}

/* Splits the next KEY=VALUE off *@rest, in place. */
static bool next_pair(char **rest, char **key, char **value)
{
	while ((*value = strsep(rest, " \t\r\n"))) {
		*key = strsep(value, "=");
		if (*value)
			return true;
	}
	return false;
}

static void parse_mask(const char *text, bool *has)
{
	size_t length = strlen(text);

	for (size_t i = 0; i < GP_BLOCK_WORDS && i / 4 + 2 < length; i++)
		has[i] = MAX(g_ascii_xdigit_value(text[length - 1 - i / 4]), 0) >> i % 4 & 1;
}

static void read_gpu(struct gp_samples *samples, char *text)
{
	enum gp_block block;
	char *key, *value;
	uint64_t number;

	while (next_pair(&text, &key, &value)) {
		if (!strcmp(key, "dev") && !samples->dev)
			samples->dev = g_strdup(value);
		else if (!strcmp(key, "name") && !samples->name)
			samples->name = g_strdup(value);
		else if (!strcmp(key, "interface") && !samples->interface)
			samples->interface = g_strdup(value);
		else if (!strcmp(key, "id") && parse_number(value, UINT32_MAX, &number))
			samples->id = number;
		else if (!strcmp(key, "cores") && parse_number(value, MAX_UNITS, &number))
			samples->cores = number;
		else if (!strcmp(key, "l2_slices") && parse_number(value, MAX_UNITS, &number))
			samples->l2_slices = number;
		else if (!strcmp(key, "bus_bytes") && parse_number(value, MAX_UNITS, &number))
			samples->bus_bytes = number;
		else if (gp_block_parse(key, &block))
			parse_mask(value, samples->selection.has[block]);
	}
	samples->described = true;
}

static void read_names(struct gp_samples *samples, char *text)
{
	struct gp_location at;
	char *key, *value;

	while (next_pair(&text, &key, &value))
		if (gp_location_parse(key, &at) && !samples->recorded_as[at.block][at.offset])
			samples->recorded_as[at.block][at.offset] = g_strdup(value);
}

static bool parse_job(const char *text, struct line *line)
{
	line->job_block = g_str_has_prefix(text, "gp") ? GP_BLOCK_GP : GP_BLOCK_PP;
	return g_str_has_prefix(text, gp_block_name(line->job_block));
}

/* Keys that this version does not know are for later ones. */
static bool parse_line(char *text, struct line *line, GArray *values)
{
	const struct {
		const char *key;
		uint64_t *value;
	} numbers[] = {
		{ "seq", &line->sequence },  { "part", &line->part },
		{ "parts", &line->parts },   { "span_ns", &line->span_ns },
		{ "age_ns", &line->age_ns }, { "dropped", &line->dropped },
	};
	char *key, *number;
	struct value value;
	bool ok = true;

	*line = (struct line){ .part = 1, .parts = 1, .span_ns = UINT64_MAX, .job_block = -1 };
	while (next_pair(&text, &key, &number)) {
		if (strchr(key, ':')) {
			ok = ok && gp_location_parse(key, &value.at) &&
			     parse_number(number, UINT64_MAX, &value.count);
			if (ok)
				g_array_append_val(values, value);
			continue;
		}
		if (!strcmp(key, "job"))
			ok &= parse_job(number, line);
		for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
			if (!strcmp(key, numbers[i].key))
				ok &= parse_number(number, MAX_SPAN_NS, numbers[i].value);
	}
	return ok && !line->dropped && line->span_ns <= MAX_SPAN_NS;
}

static void keep_sample(struct reader *reader, const struct line *line)
{
	bool follows = line->sequence == reader->kept_sequence + 1;
	struct gp_samples *samples = reader->samples;
	struct span span = reader->pending;

	span.end_value = reader->values->len;
	/* Lines are written a varying time after their dumps, which leave no gap and no overlap. */
	if (span.job_block < 0 && samples->count)
		span.start_ns = follows ? samples->end_ns : MAX(span.start_ns, samples->end_ns);
	/* A sample with no length would belong to no stretch of time. */
	if (span.job_block < 0)
		span.end_ns = MAX(span.end_ns, span.start_ns + 1);
	samples->start_ns = samples->count ? MIN(samples->start_ns, span.start_ns) : span.start_ns;
	samples->end_ns = samples->count ? MAX(samples->end_ns, span.end_ns) : span.end_ns;
	if (span.job_block >= 0) {
		span.start_ns += (span.end_ns - span.start_ns) / 2;
		span.end_ns = span.start_ns;
		samples->by_job = true;
	}
	samples->count++;
	reader->kept_sequence = line->sequence;
	g_array_append_val(samples->spans, span);
}

static void read_sample(struct reader *reader, int64_t time_ns, char *text)
{
	size_t first_value = reader->values->len;
	struct line line, last = reader->last;
	bool ok = parse_line(text, &line, reader->values) && time_ns > -MAX_TIME_NS &&
		  time_ns < MAX_TIME_NS;

	if (reader->any_line && line.sequence == last.sequence) {
		reader->pending_whole &= ok && line.part == last.part + 1;
	} else {
		bool later = reader->any_line && line.sequence > last.sequence;

		reader->sequences += later ? line.sequence - last.sequence : 1;
		reader->pending_whole = ok && line.part == 1;
		if (reader->pending_whole)
			reader->pending = (struct span){
				.start_ns = time_ns - (int64_t)(line.age_ns + line.span_ns),
				.end_ns = time_ns - (int64_t)line.age_ns,
				.first_value = first_value,
				.job_block = line.job_block,
			};
	}
	reader->any_line = true;
	reader->last = line;
	if (!reader->pending_whole || line.part != line.parts)
		return;
	keep_sample(reader, &line);
	reader->pending_whole = false;
}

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

static int by_start(gconstpointer a, gconstpointer b)
{
	return GP_COMPARE(((const struct span *)a)->start_ns, ((const struct span *)b)->start_ns);
}

static void fill_columns(struct gp_samples *samples, const GArray *values)
{
	g_array_sort(samples->spans, by_start);
	for (size_t i = 0; i < samples->spans->len; i++) {
		const struct span *span = &g_array_index(samples->spans, struct span, i);

		if (span->job_block >= 0)
			add_point(&samples->jobs[span->job_block], i, 1);
		else
			add_point(&samples->covered, i, span->end_ns - span->start_ns);
		for (size_t j = span->first_value; j < span->end_value; j++) {
			const struct value *value = &g_array_index(values, struct value, j);

			add_point(&samples->columns[value->at.block][value->at.offset], i,
				  value->count);
		}
	}
}

struct gp_samples *gp_samples_read(const GArray *notes)
{
	g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(struct value));
	struct gp_samples *samples = g_new0(struct gp_samples, 1);
	struct reader reader = { samples, values };

	samples->spans = g_array_new(FALSE, FALSE, sizeof(struct span));
	gp_array_for_each(const struct gp_note, note, notes) {
		g_autofree char *text = g_strdup(note->text);

		if (!strcmp(note->kind, "counters"))
			read_sample(&reader, note->time_ns, text);
		else if (!strcmp(note->kind, "gpu") && !samples->described)
			read_gpu(samples, text);
		else if (!strcmp(note->kind, "counter-name"))
			read_names(samples, text);
	}
	if (!reader.any_line && !samples->described) {
		gp_samples_free(samples);
		return NULL;
	}
	samples->dropped = reader.sequences - samples->count;
	fill_columns(samples, values);
	return samples;
}

void gp_samples_free(struct gp_samples *samples)
{
	if (!samples)
		return;
	gp_for_each_location(at) {
		g_clear_pointer(&samples->columns[at.block][at.offset], g_array_unref);
		g_clear_pointer(&samples->jobs[at.block], g_array_unref);
		g_free(samples->recorded_as[at.block][at.offset]);
	}
	g_clear_pointer(&samples->covered, g_array_unref);
	g_array_unref(samples->spans);
	g_free(samples->dev);
	g_free(samples->name);
	g_free(samples->interface);
	g_free(samples);
}

/* A time, as the first sample that does not end before it and the share of that which is past. */
struct position {
	size_t span;
	double share;
};

static struct position position_of(const struct gp_samples *samples, int64_t time_ns)
{
	const struct span *spans = (const void *)samples->spans->data;
	struct position position = { 0 };

	for (size_t high = samples->spans->len; position.span < high;) {
		size_t middle = (position.span + high) / 2;

		if (spans[middle].end_ns < time_ns)
			position.span = middle + 1;
		else
			high = middle;
	}
	if (position.span < samples->spans->len && spans[position.span].start_ns < time_ns) {
		const struct span *span = &spans[position.span];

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
		*estimated |= samples->dropped > 0;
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
	const struct span *span;

	if (position.share <= 0 || position.share >= 1)
		return time_ns;
	span = &g_array_index(samples->spans, struct span, position.span);
	return up ? span->end_ns : span->start_ns;
}
