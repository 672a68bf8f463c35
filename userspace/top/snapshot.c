// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "top/snapshot.h"
#include "util/error.h"
#include "util/pairs.h"

static const struct file {
	const char *name;
	const char *names; /* the keys whose values are text */
	const char *numbers; /* those that must be there; a newer module may add others */
	bool optional; /* an older module lacks the file */
} files[] = {
	{ "devices", "dev", "busy_ns overlap_ns since_ns now_ns epoch enabled" },
	{ "engines", "dev engine", "width jobs busy_ns in_flight now_ns epoch" },
	{ "clients", "dev comm", "tgid jobs busy_ns now_ns epoch" },
	{ "displays", "dev", "crtc flips last_ns now_ns epoch" },
	{ "cgroups", "dev cgroup", "jobs busy_ns now_ns epoch", true },
	{ "unseen", "dev reason", "", true },
};

static json_t *unescaped(const char *value)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (; *value; value++) {
		if (g_str_has_prefix(value, "\\x") && g_ascii_isxdigit(value[2]) &&
		    g_ascii_isxdigit(value[3])) {
			g_string_append_c(text, g_ascii_xdigit_value(value[2]) << 4 |
							g_ascii_xdigit_value(value[3]));
			value += 3;
		} else {
			g_string_append_c(text, *value);
		}
	}
	return gp_json_text(text->str);
}

static json_t *parse_line(char *line, const char *const *names)
{
	json_t *record = json_object();
	char *key, *value;
	gint64 number;

	while (gp_pairs_next(&line, &key, &value)) {
		/* The bounds keep the difference of any two from overflowing. */
		if (g_strv_contains(names, key) || g_str_equal(key, "cgroup"))
			json_object_set_new(record, key, unescaped(value));
		else if (g_ascii_string_to_signed(value, 10, -1, G_MAXINT64 / 2, &number, NULL))
			json_object_set_new(record, key, json_integer(number));
	}
	return record;
}

static const char *missing_key(const json_t *record, char **keys)
{
	while (*keys && json_object_get(record, *keys))
		keys++;
	return *keys;
}

static bool explain(const char *path, const GError *cause, GError **error)
{
	if (cause->code == G_FILE_ERROR_ACCES)
		return gp_fail(error, "cannot read %s: only root may; use sudo", path);
	if (cause->code == G_FILE_ERROR_PERM)
		return gp_fail(error,
			       "cannot read %s: the kernel is locked down; use gpuprof-record",
			       path);
	if (cause->code == G_FILE_ERROR_NOENT)
		return gp_fail(error, "there is no %s: load gpuprof.ko, and mount debugfs", path);
	return gp_fail(error, "%s", cause->message);
}

static bool read_file(const char *dir, const struct file *file, json_t *records, GError **error)
{
	g_autofree char *path = g_build_filename(dir, file->name, NULL);
	g_auto(GStrv) numbers = g_strsplit(file->numbers, " ", -1);
	g_auto(GStrv) names = g_strsplit(file->names, " ", -1);
	g_autoptr(GError) cause = NULL;
	g_autofree char *text = NULL;
	g_auto(GStrv) lines = NULL;

	/* ncurses's handler for a resized window does not restart system calls. */
	do {
		g_clear_error(&cause);
	} while (!g_file_get_contents(path, &text, NULL, &cause) &&
		 cause->code == G_FILE_ERROR_INTR);
	if (cause)
		return (file->optional && cause->code == G_FILE_ERROR_NOENT) ||
		       explain(path, cause, error);
	lines = g_strsplit(text, "\n", -1);
	for (int i = 0; lines[i]; i++) {
		const char *key;
		json_t *record;

		if (!*g_strstrip(lines[i]))
			continue;
		record = parse_line(lines[i], (const char *const *)names);
		json_array_append_new(records, record);
		key = missing_key(record, names) ?: missing_key(record, numbers);
		if (key)
			return gp_fail(
				error,
				"%s:%d: no valid %s; are the module and this program of one version?",
				path, i + 1, key);
	}
	return true;
}

json_t *gp_top_snapshot(const char *dir, GError **error)
{
	g_autoptr(json_t) snapshot = json_object();

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		json_t *records = json_array();

		json_object_set_new(snapshot, files[i].name, records);
		if (!read_file(dir, &files[i], records, error))
			return NULL;
	}
	return g_steal_pointer(&snapshot);
}
