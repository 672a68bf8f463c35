/* SPDX-License-Identifier: GPL-2.0 */
/* Lines of key=value, as in debugfs and in a recording's notes. */
#ifndef GP_RECORD_FIELDS_H
#define GP_RECORD_FIELDS_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* A copy of the value of @key, or NULL. */
static inline char *gp_field_text(const char *line, const char *key)
{
	size_t length = strlen(key);

	for (; *line; line += strcspn(line, " "), line += strspn(line, " "))
		if (!strncmp(line, key, length) && line[length] == '=')
			return g_strndup(line + length + 1, strcspn(line + length + 1, " "));
	return NULL;
}

/* 0 if there is no @key. */
static inline int64_t gp_field_number(const char *line, const char *key)
{
	g_autofree char *text = gp_field_text(line, key);

	return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

#endif
