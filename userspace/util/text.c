// SPDX-License-Identifier: GPL-2.0
#include <stdbool.h>
#include <string.h>

#include "util/text.h"

static bool is_printable(gunichar c)
{
	return g_unichar_validate(c) && g_unichar_isprint(c) &&
	       g_unichar_type(c) != G_UNICODE_LINE_SEPARATOR &&
	       g_unichar_type(c) != G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *gp_text_printable(const char *text)
{
	GString *out = g_string_new(NULL);

	while (*text) {
		gunichar c = g_utf8_get_char_validated(text, -1);

		if (is_printable(c)) {
			g_string_append_unichar(out, c);
			text = g_utf8_next_char(text);
		} else {
			g_string_append_printf(out, "\\x%02x", (unsigned char)*text++);
		}
	}
	return g_string_free(out, FALSE);
}

char *gp_text_csv(const char *text)
{
	g_autofree char *printable = gp_text_printable(text);
	GString *out = g_string_new(printable);
	char first = printable[strspn(printable, " ")];

	if (first && strchr("=+-@", first))
		g_string_prepend_c(out, '\'');
	if (strpbrk(printable, ",;\"")) {
		g_string_replace(out, "\"", "\"\"", 0);
		g_string_prepend_c(out, '"');
		g_string_append_c(out, '"');
	}
	return g_string_free(out, FALSE);
}

/* The end of as much of @text as fits, at a space if there is one. */
static const char *line_end(const char *text, int columns)
{
	const char *space = NULL, *p;

	for (p = text; *p; p = g_utf8_next_char(p)) {
		if (*p == ' ' && p > text)
			space = p;
		columns -= g_unichar_iswide(g_utf8_get_char(p)) ? 2 : 1;
		if (columns < 0 && p > text)
			return space ?: p;
	}
	return p;
}

void gp_text_wrap(FILE *out, const char *first_prefix, const char *text, int columns)
{
	g_autofree char *printable = gp_text_printable(text);
	int indent = (int)strlen(first_prefix);
	const char *line = printable;

	do {
		const char *end = line_end(line, columns - indent);

		fprintf(out, "%-*s%.*s\n", indent, line == printable ? first_prefix : "",
			(int)(end - line), line);
		line = end + strspn(end, " ");
	} while (*line);
}
