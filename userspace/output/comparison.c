// SPDX-License-Identifier: GPL-2.0
#include "analysis/compare/alike.h"
#include "analysis/compare/check.h"
#include "output/comparison.h"

static const char *const labels[GP_SIDES] = { "Before: ", "After:  " };

static void add_side(struct gp_doc *doc, const struct gp_comparison *comparison, enum gp_side side,
		     const char *name)
{
	g_autofree char *subject = gp_trial_subject(comparison->medians[side]);
	unsigned int runs = comparison->sides[side]->len;

	gp_doc_paragraph(doc, labels[side], "%s; %u %s; %s", name, runs, runs == 1 ? "run" : "runs",
			 subject);
}

static void add_change(struct gp_grid *grid, const struct gp_figure *figure)
{
	const struct gp_change *change = &figure->change;

	gp_grid_text(grid, "%s", figure->name);
	for (enum gp_side side = 0; side < GP_SIDES; side++)
		gp_grid_number(grid, figure->count ? change->tested : 3, figure->means[side]);
	if (isnan(change->pct))
		gp_grid_number(grid, 0, NAN);
	else
		gp_grid_text(grid, "%+.1f%%", change->pct);
	if (isnan(change->low_pct))
		gp_grid_number(grid, 0, NAN);
	else if (isfinite(change->high_pct))
		gp_grid_text(grid, "%+.1f%% to %+.1f%%", change->low_pct, change->high_pct);
	else
		gp_grid_text(grid, "%+.1f%% or more", fmax(change->low_pct, -100));
	gp_grid_text(grid, "%s",
		     !change->tested					? "" :
		     !change->clear					? "no clear change" :
		     figure->means[GP_AFTER] > figure->means[GP_BEFORE] ? "higher" :
									  "lower");
}

static void add_notes(struct gp_doc *doc, const struct gp_comparison *comparison)
{
	gp_doc_section(doc, "notes", NULL);
	for (unsigned int i = 0; i < comparison->notes->len; i++)
		gp_doc_paragraph(doc, "  - ", "%s", (char *)comparison->notes->pdata[i]);
	for (enum gp_side side = 0; side < GP_SIDES; side++) {
		for (unsigned int i = 0; i < comparison->sides[side]->len; i++) {
			const struct gp_trial *trial = comparison->sides[side]->pdata[i];

			gp_json_for_each(warning, trial->report, "warnings")
				gp_doc_paragraph(doc, "  - ", "Warning (%s) in %s: %s",
						 gp_json_string(warning, "kind"), trial->name,
						 gp_json_string(warning, "message"));
		}
	}
}

struct gp_doc *gp_comparison_document(const struct gp_comparison *comparison,
				      char *const names[GP_SIDES], enum gp_doc_medium medium)
{
	struct gp_grid *grid = gp_grid_new("<figure|before|after|change|95% interval|<result");
	struct gp_doc *doc = gp_doc_new(medium);

	gp_doc_section(doc, "answer", NULL);
	gp_doc_paragraph(doc, "Result: ", "%s", comparison->summary);
	if (comparison->explanation)
		gp_doc_paragraph(doc, "Cause:  ", "%s", comparison->explanation);
	for (enum gp_side side = 0; side < GP_SIDES; side++)
		add_side(doc, comparison, side, names[side]);

	gp_doc_section(doc, "changes", "Changes");
	for (unsigned int i = 0; i < comparison->figures->len; i++) {
		const struct gp_figure *figure = comparison->figures->pdata[i];

		if (figure->brief &&
		    !(isnan(figure->means[GP_BEFORE]) && isnan(figure->means[GP_AFTER])))
			add_change(grid, figure);
	}
	gp_doc_table(doc, grid);

	gp_doc_section(doc, "verdicts", "Verdicts");
	for (enum gp_side side = 0; side < GP_SIDES; side++) {
		const json_t *verdict = gp_trial_verdict(comparison->medians[side]);

		gp_doc_paragraph(doc, labels[side], "%s. %s", gp_json_string(verdict, "summary"),
				 gp_json_string(verdict, "evidence"));
	}
	add_notes(doc, comparison);
	return doc;
}

/* The trial's report, with the stream that was compared as its main one. */
static json_t *report_json(const struct gp_trial *trial)
{
	json_t *report = json_copy(trial->report), *streams;

	if (!trial->stream)
		return report;
	streams = json_array();
	gp_json_for_each(stream, trial->report, "streams") {
		json_t *copy = json_copy(stream);

		json_object_set_new(copy, "main", json_boolean(stream == trial->stream));
		json_array_insert_new(streams,
				      stream == trial->stream ? 0 : json_array_size(streams), copy);
	}
	json_object_set_new(report, "streams", streams);
	json_object_set(report, "verdict", (json_t *)gp_trial_verdict(trial));
	return report;
}

static json_t *change_json(const struct gp_figure *figure)
{
	const struct gp_change *change = &figure->change;

	return json_pack("{so,so,so,so,so,so,so}", "figure", gp_json_text(figure->name), "before",
			 gp_json_real(figure->means[GP_BEFORE]), "after",
			 gp_json_real(figure->means[GP_AFTER]), "change_pct",
			 gp_json_real(change->pct), "low_pct", gp_json_real(change->low_pct),
			 "high_pct", gp_json_real(change->high_pct), "clear",
			 change->tested ? json_boolean(change->clear) : json_null());
}

json_t *gp_comparison_json(const struct gp_comparison *comparison)
{
	json_t *runs = json_array(), *changes = json_array(), *notes = json_array();

	for (enum gp_side side = 0; side < GP_SIDES; side++) {
		for (unsigned int i = 0; i < comparison->sides[side]->len; i++) {
			const struct gp_trial *trial = comparison->sides[side]->pdata[i];

			json_array_append_new(runs,
					      json_pack("{ss,so,so}", "side",
							side == GP_BEFORE ? "before" : "after",
							"file", gp_json_text(trial->name), "fps",
							gp_json_real(gp_json_number(trial->stream,
										    "fps"))));
		}
	}
	for (unsigned int i = 0; i < comparison->figures->len; i++)
		json_array_append_new(changes, change_json(comparison->figures->pdata[i]));
	for (unsigned int i = 0; i < comparison->notes->len; i++)
		json_array_append_new(notes, gp_json_text(comparison->notes->pdata[i]));
	return json_pack("{si,so,so,so,so,so,so,so}", "version", GP_JSON_VERSION, "summary",
			 gp_json_text(comparison->summary), "cause",
			 gp_json_text(comparison->grown_cause), "changes", changes, "runs", runs,
			 "notes", notes, "before", report_json(comparison->medians[GP_BEFORE]),
			 "after", report_json(comparison->medians[GP_AFTER]));
}

void gp_json_add_checks(json_t *json, const GPtrArray *checks)
{
	json_t *list;

	if (!checks->len)
		return;
	list = json_array();
	for (unsigned int i = 0; i < checks->len; i++) {
		const struct gp_check *check = checks->pdata[i];

		json_array_append_new(list,
				      json_pack("{so,so,sb}", "check", gp_json_text(check->text),
						"value", gp_json_real(check->value), "passed",
						check->passed));
	}
	json_object_set_new(json, "checks", list);
}
