// SPDX-License-Identifier: GPL-2.0
/* Gives terms their values, over bins, frames or the whole window. */
#include <math.h>

#include "analysis/counters/variables.h"
#include "catalogue/expression.h"
#include "util/array.h"

struct intervals {
	const int64_t *edges_ns;
	size_t count;
	GPtrArray *evaluated;
};

/* The first interval that does not end before @time_ns; @count if there is none. */
static size_t interval_at(const int64_t *edges_ns, size_t count, int64_t time_ns)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = (low + count) / 2;

		if (edges_ns[middle + 1] < time_ns)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

static void sum_runs(const struct gp_report *report, struct gp_term *term,
		     const struct intervals *over)
{
	const int64_t *edges_ns = over->edges_ns;

	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		int64_t from_ns, to_ns;
		size_t i;

		if (run->engine != term->engine || !gp_run_clip(report, run, &from_ns, &to_ns))
			continue;
		if (term->kind == GP_TERM_JOBS) {
			/* A job that ends on a frame's mark is that frame's. */
			bool before = to_ns < edges_ns[0] ||
				      (to_ns == edges_ns[0] && to_ns > report->start_ns);

			i = interval_at(edges_ns, over->count, to_ns);
			if (!before && i < over->count && gp_run_ends_job(report, run))
				term->values[i]++;
			continue;
		}
		for (i = interval_at(edges_ns, over->count, from_ns);
		     i < over->count && edges_ns[i] < to_ns; i++) {
			int64_t start_ns = MAX(from_ns, edges_ns[i]);
			int64_t end_ns = MIN(to_ns, edges_ns[i + 1]);

			term->values[i] += term->kind == GP_TERM_CYCLES ?
						   gp_run_cycles(report, run, start_ns, end_ns) :
						   (double)(end_ns - start_ns);
		}
	}
}

/* How many frames lie before a time, a frame in progress counting by its share. */
static double frames_before(const struct gp_stream_report *stream, int64_t time_ns)
{
	const int64_t *marks_ns = stream->marks_ns;
	size_t frame = interval_at(marks_ns, stream->marks - 1, time_ns);

	if (time_ns >= marks_ns[stream->marks - 1])
		return stream->marks - 1;
	if (time_ns <= marks_ns[frame])
		return frame;
	return frame +
	       (double)(time_ns - marks_ns[frame]) / (marks_ns[frame + 1] - marks_ns[frame]);
}

static double sum_counter(const struct gp_variables *variables, struct gp_term *term,
			  int64_t from_ns, int64_t to_ns)
{
	const struct gp_samples *samples = variables->samples;

	if (term->unrecorded)
		return NAN;
	/* Where the GPU did nothing outside the window, a sample at its edge is all the window's. */
	if (from_ns == variables->report->start_ns && variables->idle_before)
		from_ns = gp_samples_round(samples, from_ns, false);
	if (to_ns == variables->report->end_ns && variables->idle_after)
		to_ns = gp_samples_round(samples, to_ns, true);
	return term->entry->scale *
	       gp_samples_sum(samples, term->entry->is.at, from_ns, to_ns, &term->estimated);
}

static double value_in(const struct gp_variables *variables, struct gp_term *term,
		       const struct intervals *over, size_t i)
{
	const struct gp_stream_report *stream = gp_main_stream(variables->report);
	int64_t from_ns = over->edges_ns[i], to_ns = over->edges_ns[i + 1];

	switch (term->kind) {
	case GP_TERM_SECONDS:
		return (to_ns - from_ns) / 1e9;
	case GP_TERM_FRAMES:
		term->estimated = stream && stream->estimated;
		return stream ? frames_before(stream, to_ns) - frames_before(stream, from_ns) : NAN;
	case GP_TERM_COUNTER:
		return sum_counter(variables, term, from_ns, to_ns);
	case GP_TERM_EXPRESSION:
		for (size_t j = 0; j < term->operands->len; j++) {
			struct gp_variable *variable = term->expression->variables->pdata[j];

			variable->value = ((struct gp_term *)term->operands->pdata[j])->values[i];
		}
		return gp_expression_value(term->expression);
	default:
		return term->constant;
	}
}

static void evaluate(const struct gp_variables *variables, struct gp_term *term,
		     const struct intervals *over)
{
	if (term->values)
		return;
	for (size_t i = 0; i < term->operands->len; i++) {
		struct gp_term *operand = term->operands->pdata[i];

		evaluate(variables, operand, over);
		term->estimated |= operand->estimated;
	}
	term->values = g_new0(double, over->count + 1);
	g_ptr_array_add(over->evaluated, term);
	if (term->kind >= GP_TERM_BUSY_NS && term->kind <= GP_TERM_CYCLES) {
		sum_runs(variables->report, term, over);
		return;
	}
	for (size_t i = 0; i < over->count; i++)
		term->values[i] = value_in(variables, term, over, i);
}

static void forget_values(gpointer term)
{
	g_clear_pointer(&((struct gp_term *)term)->values, g_free);
}

double *gp_term_values(struct gp_variables *variables, struct gp_term *term,
		       const int64_t *edges_ns, size_t count)
{
	g_autoptr(GPtrArray) evaluated = g_ptr_array_new_with_free_func(forget_values);

	evaluate(variables, term, &(struct intervals){ edges_ns, count, evaluated });
	return g_steal_pointer(&term->values);
}

static double value_between(struct gp_variables *variables, struct gp_term *term, int64_t from_ns,
			    int64_t to_ns)
{
	g_autofree double *values = gp_term_values(variables, term, (int64_t[]){ from_ns, to_ns },
						   1);

	return values[0];
}

static double value_over_frames(struct gp_variables *variables, struct gp_term *term)
{
	const struct gp_stream_report *stream = gp_main_stream(variables->report);

	if (!stream)
		return NAN;
	return value_between(variables, term, stream->marks_ns[0],
			     stream->marks_ns[stream->marks - 1]);
}

double gp_term_total(struct gp_variables *variables, struct gp_term *term)
{
	if (term->needs_frames)
		return value_over_frames(variables, term);
	return value_between(variables, term, variables->report->start_ns,
			     variables->report->end_ns);
}

double gp_term_per_frame(struct gp_variables *variables, struct gp_term *term)
{
	const struct gp_stream_report *stream = gp_main_stream(variables->report);

	return stream ? value_over_frames(variables, term) / (stream->marks - 1) : NAN;
}
