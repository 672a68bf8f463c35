// SPDX-License-Identifier: GPL-2.0
/* result.csv: a row for each figure of the JSON, so that the two cannot differ. */

#include "output/csv.h"

/* What a figure belongs to: the first columns of its row. */
struct subject {
	const char *kind;
	const char *dev;
	const char *name;
	const json_t *tgid;
	const json_t *stream;
};

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static void write_value(FILE *out, const json_t *value, char end)
{
	if (json_is_integer(value))
		fprintf(out, "%" JSON_INTEGER_FORMAT "%c", json_integer_value(value), end);
	else if (json_is_real(value))
		fprintf(out, "%.12g%c", json_real_value(value), end);
	else if (json_is_boolean(value))
		fprintf(out, "%d%c", json_is_true(value), end);
	else
		gp_csv_text(out, json_string_value(value), end);
}

/* Nested objects give names such as frame_ms.p99. Lists are left out. */
static void write_figures(FILE *out, const struct subject *subject, const char *prefix,
			  json_t *object)
{
	static const char *const naming[] = { "dev",	"name", "comm", "source", "tgid",
					      "stream", "a",	"b",	NULL };
	const char *key;
	json_t *value;

	json_object_foreach(object, key, value) {
		g_autofree char *figure = g_strconcat(prefix, key, json_is_object(value) ? "." : "",
						      NULL);

		if (json_is_object(value)) {
			write_figures(out, subject, figure, value);
		} else if (!json_is_array(value) && !g_strv_contains(naming, figure)) {
			gp_csv_text(out, subject->kind, ',');
			gp_csv_text(out, subject->dev, ',');
			gp_csv_text(out, subject->name, ',');
			write_value(out, subject->tgid, ',');
			write_value(out, subject->stream, ',');
			gp_csv_text(out, figure, ',');
			write_value(out, value, '\n');
		}
	}
}

/* Each item of @list, named by its member @key. */
static void write_list(FILE *out, const char *kind, const char *dev, const json_t *list,
		       const char *key)
{
	json_t *item;
	size_t i;

	json_array_foreach(list, i, item) {
		const json_t *id = json_object_get(item, key);
		g_autofree char *name = NULL;
		struct subject subject;

		if (json_is_integer(id))
			name = g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(id));
		else
			name = g_strjoin("+", json_string_value(id), text_of(item, "b"), NULL);
		subject = (struct subject){ kind, dev ?: text_of(item, "dev"), name,
					    json_object_get(item, "tgid"),
					    json_object_get(item, "stream") };
		write_figures(out, &subject, "", item);
	}
}

void gp_csv_result(FILE *out, const struct gp_report *report)
{
	g_autoptr(json_t) json = gp_report_json(report);
	json_t *device;
	size_t i;

	fputs("kind,dev,name,tgid,stream,figure,value\n", out);
	write_figures(out, &(struct subject){ "report" }, "", json);
	json_array_foreach(json_object_get(json, "devices"), i, device) {
		const json_t *times = json_object_get(json_object_get(device, "clock"), "times");
		const char *dev = text_of(device, "name");

		write_figures(out, &(struct subject){ "device", dev }, "", device);
		write_list(out, "engine", dev, json_object_get(device, "engines"), "name");
		write_list(out, "concurrency", dev, json_object_get(device, "concurrency"),
			   "engines");
		write_list(out, "pair", dev, json_object_get(device, "pairs"), "a");
		write_list(out, "clock", dev, times, "khz");
	}
	write_list(out, "process", NULL, json_object_get(json, "processes"), "comm");
	write_list(out, "stream", NULL, json_object_get(json, "streams"), "source");
	write_list(out, "series", NULL, json_object_get(json, "series"), "name");
	write_list(out, "counter", NULL,
		   json_object_get(json_object_get(json, "counters"), "values"), "name");
	json_array_foreach(json_object_get(json, "headroom"), i, device) {
		const char *dev = text_of(device, "dev");

		write_figures(out, &(struct subject){ "headroom", dev }, "", device);
		write_list(out, "headroom", dev, json_object_get(device, "engines"), "name");
	}
	write_list(out, "advice", NULL, json_object_get(json, "advice"), "rule");
	write_list(out, "warning", NULL, json_object_get(json, "warnings"), "kind");
}
