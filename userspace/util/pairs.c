// SPDX-License-Identifier: GPL-2.0
#include "util/pairs.h"

#include <glib.h>
#include <string.h>

bool gp_pairs_next(char **rest, char **key, char **value)
{
	while ((*value = strsep(rest, " \t\r\n"))) {
		*key = strsep(value, "=");
		if (*value)
			return true;
	}
	return false;
}

char *gp_pairs_text(const char *line, const char *key)
{
	g_autofree char *copy = g_strdup(line);
	char *rest = copy, *name, *value;

	while (gp_pairs_next(&rest, &name, &value))
		if (g_str_equal(name, key))
			return g_strdup(value);
	return NULL;
}

int64_t gp_pairs_number(const char *line, const char *key)
{
	g_autofree char *text = gp_pairs_text(line, key);

	return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}
