// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "analysis/compare/check.h"
#include "analysis/report.h"
#include "util/error.h"

#define CHANGE_SUFFIX ".change_pct"

enum {
	BELOW = 1,
	SAME = 2,
	ABOVE = 4
};

static unsigned int passing_outcomes(const char *relation)
{
	if (!strcmp(relation, "!="))
		return BELOW | ABOVE;
	return (strchr(relation, '<') ? BELOW : 0) | (strchr(relation, '=') ? SAME : 0) |
	       (strchr(relation, '>') ? ABOVE : 0);
}

static bool parse_word(struct gp_check *check, const char *word, GError **error)
{
	bool cause = !strcmp(check->name, "cause");
	g_autoptr(GString) words = g_string_new(NULL);

	for (int i = 1; i < (cause ? GP_CAUSES : GP_BOUNDS); i++) {
		const char *name = cause ? gp_cause_name(i) : gp_bound_name(i);

		if (!g_ascii_strcasecmp(word, name))
			check->word = name;
		g_string_append_printf(words, " %s", name);
	}
	return (check->word && (check->passing == SAME || check->passing == (BELOW | ABOVE))) ||
	       gp_fail_usage(error, "--check '%s': %s takes == or !=, then one of:%s", check->text,
			     check->name, words->str);
}

static bool parse(struct gp_check *check, GError **error)
{
	g_auto(GStrv) parts = g_regex_split_simple("\\s*([<>!=]=|[<>=])\\s*", check->text,
						   G_REGEX_RAW, 0);
	char *end;

	if (g_strv_length(parts) != 3 || !*parts[0] || !*parts[2])
		return gp_fail_usage(
			error,
			"--check takes one condition, in quotes, such as 'fps>=60'; not '%s'",
			check->text);
	check->name = g_ascii_strdown(g_strstrip(parts[0]), -1);
	check->passing = passing_outcomes(parts[1]);
	check->on_change = g_str_has_suffix(check->name, CHANGE_SUFFIX);
	if (check->on_change)
		check->name[strlen(check->name) - strlen(CHANGE_SUFFIX)] = '\0';
	else if (!strcmp(check->name, "bound") || !strcmp(check->name, "cause"))
		return parse_word(check, g_strstrip(parts[2]), error);

	check->limit = g_ascii_strtod(g_strstrip(parts[2]), &end);
	return (!*end && end > parts[2] && isfinite(check->limit)) ||
	       gp_fail_usage(error, "--check '%s': '%s' is not a number such as 16.7", check->text,
			     parts[2]);
}

struct gp_check *gp_check_new(const char *text, GError **error)
{
	struct gp_check *check = g_new0(struct gp_check, 1);

	check->text = g_strdup(text);
	if (parse(check, error))
		return check;
	gp_check_free(check);
	return NULL;
}

void gp_check_free(void *data)
{
	struct gp_check *check = data;

	g_free(check->text);
	g_free(check->name);
	g_free(check->found);
	g_free(check);
}

static bool fail_no_figure(const struct gp_check *check, const GPtrArray *figures, GError **error)
{
	g_autoptr(GString) names = g_string_new("bound cause");

	for (unsigned int i = 0; i < figures->len; i++)
		g_string_append_printf(names, " %s", ((struct gp_figure *)figures->pdata[i])->name);
	return gp_fail_usage(error, "--check '%s': there is no figure %s\nThe figures are: %s",
			     check->text, check->name, names->str);
}

/* A figure equals the limit if it does so to the digits that are printed. */
static unsigned int outcome(double value, double limit)
{
	if (fabs(value - limit) <= 1e-11 * fabs(limit))
		return SAME;
	return value < limit ? BELOW : ABOVE;
}

static void check_word(struct gp_check *check, const json_t *verdict)
{
	const char *word = json_string_value(json_object_get(verdict, check->name)) ?: "unknown";

	check->passed = strcmp(word, "unknown") &&
			check->passing & (strcmp(word, check->word) ? ABOVE : SAME);
	check->found = g_strdup_printf("%s is %s", check->name, word);
}

/* Noise must not fail a build, so it is enough that some part of the interval passes. */
static void check_interval(struct gp_check *check, const struct gp_figure *figure)
{
	const struct gp_change *change = &figure->change;
	unsigned int outcomes = outcome(change->low_pct, check->limit) |
				outcome(change->high_pct, check->limit);

	check->passed = check->passing & (outcomes == (BELOW | ABOVE) ? outcomes | SAME : outcomes);
	check->found =
		g_strdup_printf("%s" CHANGE_SUFFIX " is %.3g, with a 95%% interval of %.3g to %.3g",
				figure->name, change->pct, change->low_pct, change->high_pct);
}

static void check_number(struct gp_check *check, const struct gp_figure *figure)
{
	const char *suffix = check->on_change ? CHANGE_SUFFIX : "";

	check->value = check->on_change ? figure->change.pct : figure->means[GP_AFTER];
	if (isnan(check->value)) {
		check->found = g_strdup_printf("%s%s is unknown", figure->name, suffix);
	} else if (check->on_change && !isnan(figure->change.low_pct)) {
		check_interval(check, figure);
	} else {
		check->passed = check->passing & outcome(check->value, check->limit);
		check->found = g_strdup_printf("%s%s is %.12g", figure->name, suffix, check->value);
	}
}

bool gp_check_run(struct gp_check *check, const struct gp_comparison *comparison, GError **error)
{
	const struct gp_figure *figure = gp_headline_find(comparison->figures, check->name);

	if (!figure && !check->word)
		return fail_no_figure(check, comparison->figures, error);
	check->value = NAN;
	if (comparison->incomplete)
		check->found = g_strdup_printf("%s is uncertain: %s", check->name,
					       comparison->incomplete);
	else if (check->word)
		check_word(check, gp_trial_verdict(comparison->medians[GP_AFTER]));
	else
		check_number(check, figure);
	return true;
}
