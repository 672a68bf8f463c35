// SPDX-License-Identifier: GPL-2.0
/* The recorded counters and the user's expressions, per bin, per frame and overall. */
#include <math.h>
#include <string.h>

#include "analysis/counters/variables.h"
#include "catalogue/expression.h"
#include "catalogue/names.h"
#include "util/error.h"

/* Time that no sample covers is filled in a little differently for a bin and for the window. */
#define AMOUNT_TOLERANCE 1e-3

struct wanted {
	struct gp_series *series;
	struct gp_term *term;
};

static struct gp_series *add_series(GPtrArray *list, GArray *wanted, const char *name,
				    struct gp_term *term, const struct gp_entry *entry)
{
	struct wanted one = { g_new0(struct gp_series, 1), term };

	one.series->name = name;
	one.series->expr = term->expression ? term->expression->text : NULL;
	one.series->unit = entry ? entry->is.fields[GP_FIELD_UNIT] : NULL;
	one.series->note = entry ? entry->is.fields[GP_FIELD_NOTE] : NULL;
	g_ptr_array_add(list, one.series);
	g_array_append_val(wanted, one);
	return one.series;
}

/* Why a term has no value at all, or NULL. */
static char *obstacle(const struct gp_variables *variables, const struct gp_term *term)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *list = NULL;

	if (term->needs_resolution && !variables->options->width)
		return g_strdup("needs the size of a frame; give --resolution WxH");
	if (!term->unrecorded)
		return NULL;
	gp_term_list_unrecorded(term, names);
	g_ptr_array_add(names, NULL);
	list = g_strjoinv(",", (char **)names->pdata);
	return g_strdup_printf("needs counters that were not recorded; add --counters %s", list);
}

static bool has_series(const struct gp_report *report, const char *name)
{
	for (size_t i = 0; i < report->series->len; i++)
		if (!g_ascii_strcasecmp(((struct gp_series *)report->series->pdata[i])->name, name))
			return true;
	return false;
}

static bool add_option(struct gp_report *report, GArray *wanted, const char *option, GError **error)
{
	struct gp_variables *variables = report->variables;
	g_autofree char *given = NULL;
	g_autofree char *why = NULL;
	struct gp_term *term = gp_term_of_text(variables, gp_split_expression(option, &given),
					       error);
	const char *name;

	if (!term)
		return false;
	name = given && *given ? gp_variables_keep(variables, g_strdup(given)) :
				 term->expression->text;
	why = obstacle(variables, term);
	if (why)
		return gp_fail_usage(error, "%s %s", name, why);
	if (has_series(report, name))
		return gp_fail_usage(error, "two expressions are called %s", name);
	/* One that is just a name has that thing's unit. */
	add_series(report->series, wanted, name, term,
		   gp_dictionary_find(variables->dictionary, term->expression->text));
	return true;
}

/* A file is kept for many recordings, so what this one cannot answer is only a warning. */
static bool add_saved(struct gp_report *report, GArray *wanted, const struct gp_entry *entry,
		      GError **error)
{
	struct gp_variables *variables = report->variables;
	g_autofree char *why = NULL;
	struct gp_term *term;

	if (entry->is.origin != GP_ORIGIN_USER || has_series(report, entry->is.name))
		return true;
	term = gp_term_of_entry(variables, entry, error);
	if (!term)
		return false;
	why = obstacle(variables, term);
	if (why)
		gp_warn(variables->report->warnings, "expression", "%s %s", entry->is.name, why);
	else
		add_series(report->series, wanted, entry->is.name, term, entry);
	return true;
}

static void add_counters(struct gp_report *report, GArray *wanted)
{
	struct gp_variables *variables = report->variables;

	gp_for_each_location(at) {
		const char *recorded_as =
			report->variables->samples->recorded_as[at.block][at.offset];
		const struct gp_entry *entry;
		struct gp_series *series;

		if (!report->variables->samples->selection.has[at.block][at.offset])
			continue;
		entry = gp_dictionary_at(variables->dictionary, at);
		series = add_series(report->counters, wanted, entry->is.name,
				    gp_term_of_entry(variables, entry, NULL), entry);
		series->at = at;
		series->recording_total = entry->scale *
					  gp_samples_total(report->variables->samples, at);
		if (recorded_as && g_ascii_strcasecmp(recorded_as, series->name))
			series->recorded_as = recorded_as;
	}
}

static double mean_of_known(const double *values, size_t count)
{
	double sum = 0, known = 0;

	for (size_t i = 0; i < count; i++) {
		sum += isnan(values[i]) ? 0 : values[i];
		known += !isnan(values[i]);
	}
	return known > 0 ? sum / known : NAN;
}

/*
 * An expression may be an amount, as $gfx_jobs is, or a level such as a share or a rate. Only an
 * amount's parts add up to its whole. One part alone cannot tell, since it may be the whole.
 */
static bool adds_up(const double *parts, size_t count, double whole)
{
	size_t nonzero = 0;
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		if (isfinite(parts[i]) && parts[i]) {
			sum += parts[i];
			nonzero++;
		}
	}
	return nonzero > 1 && fabs(sum - whole) <= AMOUNT_TOLERANCE * fabs(whole);
}

static void fill(const struct gp_report *report, const struct wanted *wanted,
		 const int64_t *edges_ns)
{
	struct gp_variables *variables = report->variables;
	struct gp_series *series = wanted->series;

	series->total = gp_term_total(variables, wanted->term);
	series->bins = gp_term_values(variables, wanted->term, edges_ns, report->bin_count);
	series->amount = !series->expr || adds_up(series->bins, report->bin_count, series->total);
	if (series->expr && report->frame_count)
		series->frames = gp_term_values(variables, wanted->term, report->marks_ns,
						report->frame_count);
	series->frame_mean = series->frames ? mean_of_known(series->frames, report->frame_count) :
					      gp_term_per_frame(variables, wanted->term);
	series->estimated = wanted->term->estimated;
}

static bool fill_all(struct gp_report *report, const GArray *wanted, GError **error)
{
	int64_t length_ns = report->end_ns - report->start_ns;
	int64_t bins = length_ns ? (length_ns - 1) / report->bin_ns + 1 : 1;
	g_autofree int64_t *edges_ns = NULL;

	if (bins > GP_MAX_BINNED_VALUES / wanted->len)
		return gp_fail_usage(
			error, "%.0f bins of %u series are over %d values; give a longer --bin",
			(double)bins, wanted->len, GP_MAX_BINNED_VALUES);
	report->bin_count = bins;
	edges_ns = g_new(int64_t, bins + 1);
	for (int64_t i = 0; i < bins; i++)
		edges_ns[i] = report->start_ns + i * report->bin_ns;
	edges_ns[bins] = report->end_ns;
	for (size_t i = 0; i < wanted->len; i++)
		fill(report, &g_array_index(wanted, struct wanted, i), edges_ns);
	return true;
}

bool gp_measure_series(struct gp_report *report, GError **error)
{
	g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(struct wanted));
	const struct gp_dictionary *dictionary = report->variables->dictionary;

	if (!dictionary)
		return true;
	for (char **option = report->variables->options->expressions; option && *option; option++)
		if (!add_option(report, wanted, *option, error))
			return false;
	for (size_t i = 0; i < dictionary->expressions->len; i++)
		if (!add_saved(report, wanted, dictionary->expressions->pdata[i], error))
			return false;
	if (report->variables->samples)
		add_counters(report, wanted);
	return !wanted->len || fill_all(report, wanted, error);
}
