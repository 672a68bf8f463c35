// SPDX-License-Identifier: GPL-2.0
/* One offline file: the page's own sources, the report's JSON, and the timeline's data. */
#include <stdlib.h>
#include <string.h>

#include "output/html_assets.h"
#include "output/html_lanes.h"

/* With the page's sources, these come to under 10 MB. */
#define MAX_DATA_BYTES 9500000
#define MAX_REPORT_BYTES 3000000

#define FIRST_ROWS 200000
#define FEWEST_ROWS 1000
#define FIRST_ITEMS 4096

/* Inside a script element only "<" means anything to HTML, and JSON has it only in strings. */
static GString *embeddable(const json_t *value)
{
	char *json = json_dumps(value, GP_JSON_FLAGS | JSON_COMPACT);
	g_auto(GStrv) parts = g_strsplit(json, "<", -1);
	g_autofree char *escaped = g_strjoinv("\\u003c", parts);

	free(json);
	return g_string_new(escaped);
}

/* Halve a series' resolution. A bin with no value counts for nothing. */
static void coarsen(json_t *series)
{
	json_t *values = json_object_get(series, "values"), *means = json_array();
	double bin_s = json_number_value(json_object_get(series, "bin_s"));

	for (size_t i = 0; i < json_array_size(values); i += 2) {
		json_t *a = json_array_get(values, i), *b = json_array_get(values, i + 1);

		json_array_append_new(means,
				      gp_json_real((json_number_value(a) + json_number_value(b)) /
						   (json_is_number(a) + json_is_number(b))));
	}
	json_object_set_new(series, "values", means);
	json_object_set_new(series, "bin_s", json_real(bin_s * 2));
	json_object_set_new(series, "averaged", json_true());
}

/* Leave no list in @value longer than @items. */
static void shorten(json_t *value, size_t items)
{
	const char *key;
	json_t *member;
	size_t i;

	while (json_object_get(value, "bin_s") &&
	       json_array_size(json_object_get(value, "values")) > items)
		coarsen(value);
	while (json_array_size(value) > items)
		json_array_remove(value, json_array_size(value) - 1);
	json_array_foreach(value, i, member)
		shorten(member, items);
	json_object_foreach(value, key, member)
		shorten(member, items);
}

static GString *report_text(const struct gp_report *report)
{
	g_autoptr(json_t) json = gp_report_json(report);
	GString *text = embeddable(json);

	for (size_t items = FIRST_ITEMS; text->len > MAX_REPORT_BYTES && items; items /= 2) {
		shorten(json, items);
		json_object_set_new(json, "shortened_to", json_integer(items));
		g_string_free(text, TRUE);
		text = embeddable(json);
	}
	return text;
}

static GString *lanes_text(const struct gp_report *report, size_t max_bytes)
{
	for (size_t rows = FIRST_ROWS;; rows = rows * 2 / 3) {
		g_autoptr(json_t) json = gp_html_lanes(report, rows);
		GString *text = embeddable(json);

		if (text->len <= max_bytes || rows < FEWEST_ROWS)
			return text;
		g_string_free(text, TRUE);
	}
}

bool gp_write_html(FILE *out, const struct gp_report *report, GError **error)
{
	g_autoptr(GString) figures = report_text(report);
	g_autoptr(GString) lanes = lanes_text(report, MAX_DATA_BYTES - figures->len);
	const char *const fillings[] = { gp_viewer_style, figures->str, lanes->str, gp_page_script,
					 "" };
	g_auto(GStrv) parts = g_regex_split_simple("@[A-Z]+@", gp_viewer_html, 0, 0);

	/* Only the template is searched, so no name can pass for a placeholder. */
	for (size_t i = 0; parts[i] && i < G_N_ELEMENTS(fillings); i++) {
		fputs(parts[i], out);
		fputs(fillings[i], out);
	}
	return true;
}
