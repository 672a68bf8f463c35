// SPDX-License-Identifier: GPL-2.0
#include "capture/files.h"

#include <glob.h>

char *gp_read_file(const char *dir, const char *name)
{
	g_autofree char *path = g_build_filename(dir, name, NULL);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : NULL;
}

char **gp_read_lines(const char *dir, const char *name)
{
	g_autofree char *text = gp_read_file(dir, name);

	return g_strsplit(text ?: "", "\n", -1);
}

char **gp_glob(const char *format, ...)
{
	g_autofree char *pattern = NULL;
	glob_t found;
	va_list args;
	char **paths;

	va_start(args, format);
	pattern = g_strdup_vprintf(format, args);
	va_end(args);
	if (glob(pattern, GLOB_BRACE, NULL, &found))
		return g_new0(char *, 1);
	paths = g_strdupv(found.gl_pathv);
	globfree(&found);
	return paths;
}
