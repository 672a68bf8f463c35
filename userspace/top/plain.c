// SPDX-License-Identifier: GPL-2.0
/* Lines for grep and awk: each stands alone, as "TIME KIND key=value...", with the JSON's keys. */
#include "top/output.h"
#include "top/snapshot.h"
#include "util/text.h"

char *gp_top_time(const json_t *view)
{
	g_autoptr(GDateTime)
		time = g_date_time_new_from_unix_local(gp_top_int(view, "time_ms") / 1000);

	return g_date_time_format(time, "%T");
}

bool gp_top_process_active(const json_t *process)
{
	return json_number_value(json_object_get(process, "gpu_ms_per_s")) > 0 ||
	       json_number_value(json_object_get(process, "jobs_per_s")) > 0;
}

static void write_pair(FILE *out, const char *key, const json_t *value)
{
	if (json_is_string(value)) {
		g_autofree char *printable = gp_text_printable(json_string_value(value));
		g_autoptr(GString) word = g_string_new(printable);

		g_string_replace(word, " ", "\\x20", 0);
		fprintf(out, " %s=%s", key, word->str);
	} else if (json_is_integer(value)) {
		fprintf(out, " %s=%lld", key, json_integer_value(value));
	} else if (json_is_real(value)) {
		fprintf(out, " %s=%.2f", key, json_real_value(value));
	} else if (json_is_boolean(value)) {
		fprintf(out, " %s=%d", key, json_is_true(value));
	}
}

static void write_line(FILE *out, const char *time, const char *kind, const json_t *device,
		       json_t *record)
{
	const char *key;
	json_t *value;

	fprintf(out, "%s %s", time, kind);
	write_pair(out, "dev", json_object_get(device, "name"));
	json_object_foreach(record, key, value)
		if (record != device || !g_str_equal(key, "name"))
			write_pair(out, key, value);
	fputc('\n', out);
}

void gp_top_write_plain(FILE *out, json_t *view)
{
	g_autofree char *time = gp_top_time(view);
	json_t *device, *record;
	size_t i, j;

	json_array_foreach(json_object_get(view, "devices"), i, device) {
		write_line(out, time, "device", device, device);
		json_array_foreach(json_object_get(device, "engines"), j, record)
			write_line(out, time, "engine", device, record);
		json_array_foreach(json_object_get(device, "displays"), j, record)
			write_line(out, time, "display", device, record);
		json_array_foreach(json_object_get(device, "processes"), j, record)
			if (gp_top_process_active(record))
				write_line(out, time, "process", device, record);
		json_array_foreach(json_object_get(device, "cgroups"), j, record)
			if (gp_top_process_active(record))
				write_line(out, time, "cgroup", device, record);
	}
	json_array_foreach(json_object_get(view, "streams"), i, record)
		write_line(out, time, "stream", NULL, record);
	json_array_foreach(json_object_get(view, "warnings"), i, record) {
		g_autofree char *message = gp_text_printable(gp_top_text(record, "message"));

		fprintf(out, "%s warning %s\n", time, message);
	}
}
