// SPDX-License-Identifier: GPL-2.0
/* Applies the catalogue's rules. */
#include <math.h>

#include "analysis/counters/variables.h"

/* A figure that is exactly on its limit must not fall to one side by rounding. */
#define ROUNDING 1e-9

const char *gp_grade_name(enum gp_grade grade)
{
	static const char *const names[] = { "unknown", "good", "fair", "bad" };

	return names[grade];
}

static bool meets(double value, const char *text)
{
	struct gp_limit limit;

	if (!gp_limit_parse(text, &limit))
		return false;
	if (fabs(value - limit.value) <= fabs(limit.value) * ROUNDING)
		return limit.inclusive;
	return (value > limit.value) == limit.above;
}

static char *threshold_words(const char *const *fields)
{
	const char *good = fields[GP_FIELD_GOOD], *bad = fields[GP_FIELD_BAD];

	return g_strconcat(good ? "good " : "", good ?: "", good && bad ? ", " : "",
			   bad ? "bad " : "", bad ?: "", NULL);
}

static char *why_unknown(const struct gp_report *report, const struct gp_term *term,
			 const struct gp_advice *advice)
{
	GString *why = g_string_new(NULL);

	for (size_t i = 0; i < advice->missing->len; i++)
		g_string_append_printf(why, "%s%s", i ? "," : "Record it with --counters ",
				       (char *)advice->missing->pdata[i]);
	if (why->len)
		g_string_append(why, ". ");
	if (term->needs_resolution && !report->variables->options->width)
		g_string_append(why, "Give the size of a frame, with --resolution WxH. ");
	if (term->needs_frames && !report->frame_count)
		g_string_append(why, "The recording has no frames to divide by; see --frames. ");
	if (!why->len)
		g_string_append(why, "Its counters counted nothing.");
	return g_strchomp(g_string_free(why, FALSE));
}

static void grade(struct gp_advice *advice, const char *const *fields)
{
	if (meets(advice->value, fields[GP_FIELD_BAD]))
		advice->grade = GP_GRADE_BAD;
	else if (meets(advice->value, fields[GP_FIELD_GOOD]))
		advice->grade = GP_GRADE_GOOD;
	else if (fields[GP_FIELD_GOOD] && fields[GP_FIELD_BAD])
		advice->grade = GP_GRADE_FAIR;
	else /* a rule with one limit has two sides */
		advice->grade = fields[GP_FIELD_BAD] ? GP_GRADE_GOOD : GP_GRADE_BAD;
}

static char *message(const struct gp_advice *advice, const char *const *fields)
{
	static const enum gp_detail words[] = {
		[GP_GRADE_GOOD] = GP_FIELD_IF_GOOD,
		[GP_GRADE_FAIR] = GP_FIELD_OTHERWISE,
		[GP_GRADE_BAD] = GP_FIELD_IF_BAD,
	};

	return g_strstrip(
		g_strjoin(" ", fields[words[advice->grade]] ?: "", fields[GP_FIELD_NOTE], NULL));
}

static bool apply(struct gp_report *report, const struct gp_entry *rule, GError **error)
{
	struct gp_variables *variables = report->variables;
	struct gp_term *term = gp_term_of_entry(variables, rule, error);
	const char *const *fields = rule->is.fields;
	struct gp_advice advice;

	if (!term)
		return false;
	advice = (struct gp_advice){
		.rule = rule->is.name,
		.title = fields[GP_FIELD_TITLE] ?: rule->is.name,
		.unit = fields[GP_FIELD_UNIT],
		.expr = fields[GP_FIELD_EXPR],
		.threshold = gp_variables_keep(variables, threshold_words(fields)),
		.value = gp_term_total(variables, term),
		.missing = g_ptr_array_new(),
	};
	advice.estimated = term->estimated && !isnan(advice.value);
	gp_term_list_unrecorded(term, advice.missing);
	if (!isnan(advice.value))
		grade(&advice, fields);
	advice.message = gp_variables_keep(variables, advice.grade == GP_GRADE_UNKNOWN ?
							      why_unknown(report, term, &advice) :
							      message(&advice, fields));
	g_array_append_val(report->advice, advice);
	return true;
}

bool gp_give_advice(struct gp_report *report, GError **error)
{
	const struct gp_dictionary *dictionary = report->variables->dictionary;

	for (size_t i = 0; dictionary && i < dictionary->rules->len; i++)
		if (!apply(report, dictionary->rules->pdata[i], error))
			return false;
	return true;
}
