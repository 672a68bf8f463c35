// SPDX-License-Identifier: GPL-2.0
#include "capture/settings.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "util/error.h"

#define MAX_FILE_BYTES (1 << 20)
#define MIN_BUFFER_BYTES 4096
#define MAX_BUFFER_BYTES (4ULL << 30)

/* Intel's files hold the rest of the media driver's settings too, in these sections. */
#define INTEL_SECTION "config"
#define INTEL_REPORT_SECTION "report"

/* A name less its case, spaces and punctuation. */
static char *fold(const char *name)
{
	GString *folded = g_string_new(NULL);

	for (; *name; name++)
		if (!strchr(" \t-_", *name))
			g_string_append_c(folded, g_ascii_tolower(*name));
	/* A name copied from a web page can have no-break spaces. */
	g_string_replace(folded, "\xc2\xa0", "", 0);
	return g_string_free(folded, FALSE);
}

static bool parse_switch(const char *value, bool *on, GError **error)
{
	static const char *const words[] = { "0", "1", "no", "yes", "off", "on", "false", "true" };

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (!g_ascii_strcasecmp(value, words[i])) {
			*on = i % 2;
			return true;
		}
	return gp_fail_usage(error, "'%s' is not 0 or 1", value);
}

static bool set_enable(struct gp_settings *settings, const char *value, GError **error)
{
	bool on = false;

	if (!parse_switch(value, &on, error))
		return false;
	settings->disabled = !on;
	return true;
}

static bool set_multi_process(struct gp_settings *settings, const char *value, GError **error)
{
	bool on = false;

	if (!parse_switch(value, &on, error))
		return false;
	settings->program_only = !on;
	return true;
}

static bool set_scope(struct gp_settings *settings, const char *value, GError **error)
{
	settings->program_only = !g_ascii_strcasecmp(value, "process");
	return settings->program_only || !g_ascii_strcasecmp(value, "all") ||
	       gp_fail_usage(error, "'%s' is not 'process' or 'all'", value);
}

static bool set_buffer_size(struct gp_settings *settings, const char *value, GError **error)
{
	double bytes = 0;
	char *unit;

	if (g_regex_match_simple("^(0x[0-9a-f]+|\\d+ *b?|\\d+(\\.\\d+)? *[kmg](i?b)?)$", value,
				 G_REGEX_RAW | G_REGEX_CASELESS, 0)) {
		bytes = g_ascii_strtod(value, &unit);
		unit += strspn(unit, " ");
		for (const char *step = "gmk"; *step; step++)
			if (g_ascii_tolower(*unit) == *step)
				bytes *= 1 << 10 * strlen(step);
	}
	if (bytes < MIN_BUFFER_BYTES || bytes > MAX_BUFFER_BYTES)
		return gp_fail_usage(error,
				     "'%s' is not a size from 4K to 4G, such as 10000000 or 8M",
				     value);
	settings->buffer_bytes = bytes;
	return true;
}

static bool set_output(struct gp_settings *settings, const char *value, GError **error)
{
	g_free(settings->output);
	settings->output = g_strdup(value);
	return *value || gp_fail_usage(error, "the file name is empty");
}

static const struct setting {
	const char *key; /* folded */
	bool (*set)(struct gp_settings *settings, const char *value, GError **error);
} table[] = {
	{ "enable", set_enable },
	{ "buffersize", set_buffer_size },
	{ "output", set_output },
	{ "scope", set_scope },
	{ "perfprofilerenable", set_enable },
	{ "perfprofilerbuffersize", set_buffer_size },
	{ "perfprofileroutputfilename", set_output },
	{ "perfprofilermultiprocesssupport", set_multi_process },
};

static const struct setting *find_setting(const char *key)
{
	g_autofree char *folded = fold(key);

	for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
		if (g_str_equal(table[i].key, folded))
			return &table[i];
	return NULL;
}

bool gp_settings_set(struct gp_settings *settings, const char *key, const char *value,
		     GError **error)
{
	const struct setting *setting = find_setting(key);

	return setting ?
		       setting->set(settings, value, error) :
		       gp_fail_usage(
			       error,
			       "no such setting; there are enable, buffer_size, output and scope");
}

/* Drops the quotes around a value, or else a comment after it. */
static char *bare_value(char *value)
{
	char *end = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

	if (end) {
		*end = '\0';
		return value + 1;
	}
	for (end = value; *end; end++)
		if (g_ascii_isspace(end[0]) && (end[1] == '#' || end[1] == ';'))
			break;
	*end = '\0';
	return g_strchomp(value);
}

static bool apply(struct gp_settings *settings, const char *key, char *value, bool may_be_foreign,
		  GError **error)
{
	if ((may_be_foreign && !find_setting(key)) ||
	    gp_settings_set(settings, key, bare_value(value), error))
		return true;
	g_prefix_error(error, "%s: ", key);
	return false;
}

static bool is_value_heading(const char *line)
{
	return !g_ascii_strcasecmp(line, "[VALUE]");
}

/* igfx_user_feature.txt: a setting is the lines "[VALUE]", its name, its type and its value. */
static bool parse_blocks(struct gp_settings *settings, char **lines, GError **error)
{
	for (char **line = lines; *line; line++) {
		if (!is_value_heading(*line) || !line[1] || !find_setting(line[1]))
			continue;
		if (!line[2] || !line[3] || !g_ascii_isdigit(*line[2]) || *line[3] == '[')
			return gp_fail_usage(
				error,
				"%s: a line with its type and one with its value must follow",
				line[1]);
		if (!apply(settings, line[1], line[3], true, error))
			return false;
	}
	return true;
}

static bool parse_section(struct gp_settings *settings, GKeyFile *ini, const char *section,
			  GError **error)
{
	g_auto(GStrv) keys = g_key_file_get_keys(ini, section, NULL, NULL);
	g_autofree char *folded = fold(section);

	if (g_str_equal(folded, INTEL_REPORT_SECTION))
		return true;
	for (char **key = keys; key && *key; key++) {
		g_autofree char *value = g_key_file_get_value(ini, section, *key, NULL);

		if (value &&
		    !apply(settings, *key, value, g_str_equal(folded, INTEL_SECTION), error))
			return false;
	}
	return true;
}

static bool parse_ini(struct gp_settings *settings, char **lines, GError **error)
{
	g_autofree char *body = g_strjoinv("\n", lines);
	g_autofree char *text = g_strconcat("[record]\n", body, NULL);
	g_autoptr(GKeyFile) ini = g_key_file_new();
	g_autoptr(GError) syntax = NULL;
	g_auto(GStrv) sections = NULL;

	if (!g_key_file_load_from_data(ini, text, -1, G_KEY_FILE_KEEP_TRANSLATIONS, &syntax))
		return gp_fail_usage(error, "%s; write KEY = VALUE", syntax->message);
	sections = g_key_file_get_groups(ini, NULL);
	for (char **section = sections; *section; section++)
		if (!parse_section(settings, ini, *section, error))
			return false;
	return true;
}

static bool parse_text(struct gp_settings *settings, const char *text, GError **error)
{
	g_auto(GStrv) all = g_strsplit_set(text, "\r\n", -1);
	g_autoptr(GPtrArray) lines = g_ptr_array_new();
	bool blocks = false;

	for (char **line = all; *line; line++) {
		if (*g_strstrip(*line) && **line != '#' && **line != ';')
			g_ptr_array_add(lines, *line);
		blocks |= is_value_heading(*line) || !g_ascii_strcasecmp(*line, "[KEY]");
	}
	g_ptr_array_add(lines, NULL);
	return (blocks ? parse_blocks : parse_ini)(settings, (char **)lines->pdata, error);
}

bool gp_settings_parse(struct gp_settings *settings, const char *name, const char *data,
		       size_t size, GError **error)
{
	g_autofree char *text = g_strndup(data, size);
	bool ok;

	if (size > MAX_FILE_BYTES)
		ok = gp_fail_usage(error, "over 1 MB, which is too long for a settings file");
	else if (memchr(data, 0, size))
		ok = gp_fail_usage(error, "binary or UTF-16; save it as UTF-8 text");
	else
		ok = parse_text(settings, text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0),
				error);
	if (!ok)
		g_prefix_error(error, "%s: ", name);
	return ok;
}

bool gp_settings_load(struct gp_settings *settings, const char *path, GError **error)
{
	g_autofree char *data = g_malloc(MAX_FILE_BYTES + 1);
	FILE *file = fopen(path, "re");
	size_t size = file ? fread(data, 1, MAX_FILE_BYTES + 1, file) : 0;
	bool ok = file && !ferror(file);

	if (!ok)
		gp_fail_usage(error, "cannot read %s: %s", path, g_strerror(errno));
	if (file)
		fclose(file);
	return ok && gp_settings_parse(settings, path, data, size, error);
}

void gp_settings_clear(struct gp_settings *settings)
{
	g_clear_pointer(&settings->output, g_free);
}
