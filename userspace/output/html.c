// SPDX-License-Identifier: GPL-2.0
/* One offline file: the report's document and its JSON, the page's own sources, and the timeline's data. */
#include <stdlib.h>
#include <string.h>

#include "output/html_assets.h"
#include "output/html_data.h"
#include "output/html_document.h"

#define MAX_PAGE_BYTES 9900000
#define FEWEST_LANES_BYTES 1000000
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

/* Leave no list in @value longer than @items. */
static void shorten(json_t *value, size_t items)
{
	const char *key;
	json_t *member;
	size_t i;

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

static json_t *lanes_json(const struct gp_report *report, size_t max_rows)
{
	g_autoptr(GHashTable) index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) runs = g_ptr_array_new();
	struct gp_html_data data = { report, max_rows, NULL, json_array(), index, runs };

	data.json = json_pack("{sI, sI, so}", "start_ns", (json_int_t)report->start_ns, "window_ns",
			      (json_int_t)(report->end_ns - report->start_ns), "names", data.names);
	gp_html_add_runs(&data);
	gp_html_add_frames(&data);
	gp_html_add_spans(&data);
	gp_html_add_levels(&data);
	return data.json;
}

static GString *lanes_text(const struct gp_report *report, size_t max_bytes)
{
	for (size_t rows = FIRST_ROWS;; rows = rows * 2 / 3) {
		g_autoptr(json_t) json = lanes_json(report, rows);
		GString *text = embeddable(json);

		if (text->len <= max_bytes || rows < FEWEST_ROWS)
			return text;
		g_string_free(text, TRUE);
	}
}

static GString *page_text(const struct gp_report *report, const struct gp_doc *doc,
			  const char *figures, const char *lanes)
{
	g_autofree char *heading = g_strdup(report->verdict.summary);
	g_autoptr(GString) ending = g_string_new(NULL);

	*heading = g_ascii_toupper(*heading);
	gp_html_fill(ending, gp_viewer_ending,
		     (const char *[]){ figures, lanes, gp_viewer_script, NULL });
	return gp_html_page(&(struct gp_html_page){
		.title = report->timeline->name ?: "A recording",
		.heading = heading,
		.doc = doc,
		.style = gp_viewer_style,
		.picture = gp_viewer_html,
		.ending = ending->str,
	});
}

bool gp_write_html(FILE *out, const struct gp_report *report, GError **error)
{
	struct gp_doc *doc = gp_report_document(report, GP_DOC_PAGE);
	g_autoptr(GString) figures = report_text(report);
	g_autoptr(GString) bare = page_text(report, doc, figures->str, "");
	g_autoptr(GString) lanes =
		lanes_text(report,
			   MAX_PAGE_BYTES - MIN(bare->len, MAX_PAGE_BYTES - FEWEST_LANES_BYTES));
	g_autoptr(GString) page = page_text(report, doc, figures->str, lanes->str);

	fputs(page->str, out);
	gp_doc_free(doc);
	return true;
}
