// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "analysis/compare/alike.h"
#include "analysis/compare/comparison.h"
#include "analysis/report.h"
#include "util/array.h"

struct gp_comparison *gp_comparison_new(void)
{
	struct gp_comparison *comparison = g_new0(struct gp_comparison, 1);

	for (enum gp_side side = 0; side < GP_SIDES; side++)
		comparison->sides[side] = g_ptr_array_new_with_free_func(gp_trial_free);
	comparison->notes = g_ptr_array_new_with_free_func(g_free);
	return comparison;
}

void gp_comparison_free(struct gp_comparison *comparison)
{
	for (enum gp_side side = 0; side < GP_SIDES; side++)
		g_ptr_array_unref(comparison->sides[side]);
	g_clear_pointer(&comparison->figures, g_ptr_array_unref);
	g_ptr_array_unref(comparison->notes);
	g_free(comparison->incomplete);
	g_free(comparison->summary);
	g_free(comparison->explanation);
	g_free(comparison);
}

/* Its FPS, or with no frames the time that its GPUs were busy. */
static double leading_figure(const struct gp_trial *trial)
{
	double fps = gp_json_number(trial->stream, "fps"), busy_ns = 0;

	gp_json_for_each(device, trial->report, "devices")
		busy_ns += fmax(gp_json_number(device, "busy_ns"), 0);
	return isnan(fps) ? busy_ns : fps;
}

static int by_leading_figure(const void *a, const void *b)
{
	return GP_COMPARE(leading_figure(*(void *const *)a), leading_figure(*(void *const *)b));
}

static const struct gp_trial *median(GPtrArray *trials)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();

	g_ptr_array_extend(sorted, trials, NULL, NULL);
	g_ptr_array_sort(sorted, by_leading_figure);
	return sorted->len ? sorted->pdata[(sorted->len - 1) / 2] : NULL;
}

static char *summarize(const char *name, const struct gp_figure *figure)
{
	const struct gp_change *change = &figure->change;
	double before = figure->means[GP_BEFORE], after = figure->means[GP_AFTER];
	GString *text = g_string_new(NULL);

	if (isnan(change->pct))
		g_string_printf(text, "The change in %s is unknown", name);
	else if (change->tested ? !change->clear : fabs(change->pct) < 0.05)
		g_string_printf(text, "There is no clear change in %s: %.2f before, and %.2f after",
				name, before, after);
	else
		g_string_printf(text, "%c%s %s by %.1f%%, from %.2f to %.2f",
				g_ascii_toupper(*name), name + 1, after > before ? "rose" : "fell",
				fabs(change->pct), before, after);
	if (isfinite(change->low_pct) && isfinite(change->high_pct))
		g_string_append_printf(text, " (95%% interval: %+.1f%% to %+.1f%%)",
				       change->low_pct, change->high_pct);
	return g_string_free(g_string_append_c(text, '.'), FALSE);
}

/* Names the cause that did most to move @fps, if that moved. */
static void explain(struct gp_comparison *comparison, const struct gp_figure *fps)
{
	bool slower = fps->change.pct < 0;
	const struct gp_figure *most = NULL;
	enum gp_cause found = GP_CAUSE_UNKNOWN;
	double most_ms = 0;

	if (fps->change.tested ? !fps->change.clear : !(fabs(fps->change.pct) >= 0.05))
		return;
	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++) {
		g_autofree char *name = g_strconcat("path_ms.", gp_cause_name(cause), NULL);
		const struct gp_figure *path = gp_headline_find(comparison->figures, name);
		double ms = (path->means[GP_AFTER] - path->means[GP_BEFORE]) * (slower ? 1 : -1);

		if (ms > most_ms && (path->change.clear || !path->change.tested)) {
			most = path;
			most_ms = ms;
			found = cause;
		}
	}
	if (!most)
		return;
	comparison->grown_cause = slower ? gp_cause_name(found) : NULL;
	comparison->explanation = g_strdup_printf(
		"What %s most is the time spent on %s (%s): from %.2f to %.2f ms a frame.",
		slower ? "grew" : "shrank", gp_cause_words(found), gp_cause_name(found),
		most->means[GP_BEFORE], most->means[GP_AFTER]);
}

static void note(struct gp_comparison *comparison, const char *text)
{
	if (!g_ptr_array_find_with_equal_func(comparison->notes, text, g_str_equal, NULL))
		g_ptr_array_add(comparison->notes, g_strdup(text));
}

static bool is_scoped(const struct gp_trial *trial)
{
	return *gp_json_string(trial->report, "scope");
}

static void add_notes(struct gp_comparison *comparison, const GPtrArray *trials)
{
	if (trials->len == 2)
		note(comparison,
		     "With one run on each side, a change cannot be told from noise. Put five runs or more in each of two folders, and compare those.");
	for (unsigned int i = 0; i < trials->len; i++) {
		const struct gp_trial *trial = trials->pdata[i];

		if (is_scoped(trial) != is_scoped(trials->pdata[0]))
			note(comparison,
			     "Some runs count every process and some do not, so only the frames' figures are alike. --all or --comm makes recordings agree.");
		if (json_is_true(json_object_get(trial->stream, "estimated")))
			note(comparison,
			     "The frames are an estimate: there are no frame marks, so jobs stand in.");
	}
}

bool gp_compare(struct gp_comparison *comparison, bool any_program, GError **error)
{
	g_autoptr(GPtrArray) trials = g_ptr_array_new();
	const struct gp_figure *fps;

	for (enum gp_side side = 0; side < GP_SIDES; side++)
		g_ptr_array_extend(trials, comparison->sides[side], NULL, NULL);
	if (trials->len > 1 && !any_program && !gp_choose_alike(trials, error))
		return false;
	comparison->figures = gp_headline(comparison->sides);
	for (enum gp_side side = 0; side < GP_SIDES; side++)
		comparison->medians[side] = median(comparison->sides[side]);
	for (unsigned int i = 0; i < trials->len && !comparison->incomplete; i++) {
		const struct gp_trial *trial = trials->pdata[i];
		const char *reason = gp_json_string(trial->report, "incomplete");

		if (*reason)
			comparison->incomplete = g_strdup_printf("%s: %s", trial->name, reason);
	}

	fps = gp_headline_find(comparison->figures, "fps");
	if (comparison->medians[GP_AFTER]->stream)
		comparison->summary = summarize("FPS", fps);
	else
		comparison->summary = summarize("the GPU's busy percentage",
						gp_headline_find(comparison->figures, "busy_pct"));
	explain(comparison, fps);
	add_notes(comparison, trials);
	return true;
}
