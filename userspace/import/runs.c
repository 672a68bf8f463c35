// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "import/runs.h"
#include "util/error.h"

#define MAX_RUNS 1000

static int by_name(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* How far a file may be from its recording. A page is a report's, or systrace's. */
static int distance(const char *extension)
{
	return !g_ascii_strcasecmp(extension, ".json") ? 2 :
							 !g_ascii_strcasecmp(extension, ".html");
}

/* Whether @path is NAME.json or NAME.html beside the recording NAME or NAME.EXT. */
static bool is_made_from_another(const GPtrArray *paths, const char *path)
{
	const char *dot = strrchr(path, '.');

	for (unsigned int i = 0; dot && i < paths->len; i++) {
		const char *other = paths->pdata[i], *rest;

		if (strncmp(other, path, dot - path) != 0)
			continue;
		rest = other + (dot - path);
		if ((!*rest || strrchr(rest, '.') == rest) && distance(rest) < distance(dot))
			return true;
	}
	return false;
}

GPtrArray *gp_list_runs(const char *path, GError **error)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) folder = NULL;
	const char *name;
	GPtrArray *runs;

	if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
		g_ptr_array_add(files, g_strdup(path));
		return g_steal_pointer(&files);
	}
	folder = g_dir_open(path, 0, error);
	if (!folder)
		return NULL;
	while (files->len <= MAX_RUNS && (name = g_dir_read_name(folder))) {
		g_autofree char *file = g_build_filename(path, name, NULL);

		if (*name != '.' && !g_file_test(file, G_FILE_TEST_IS_DIR))
			g_ptr_array_add(files, g_steal_pointer(&file));
	}
	if (!files->len || files->len > MAX_RUNS) {
		gp_fail(error, "%s: a folder of runs must hold from 1 to %d files", path, MAX_RUNS);
		return NULL;
	}
	g_ptr_array_sort(files, by_name);

	/* A run that counted twice would narrow the interval. */
	runs = g_ptr_array_new_with_free_func(g_free);
	for (unsigned int i = 0; i < files->len; i++) {
		if (!is_made_from_another(files, files->pdata[i]))
			g_ptr_array_add(runs, g_strdup(files->pdata[i]));
	}
	return runs;
}
