// SPDX-License-Identifier: GPL-2.0
/* Finds the catalogue's files, and hands each to the parser of its format. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "config.h"
#include "catalogue/catalogue.h"
#include "util/error.h"

#define MAX_FOLDER_DEPTH 4
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

bool gp_catalogue_add_text(struct gp_catalogue *catalogue, const char *file, const char *text,
			   size_t length, enum gp_origin origin, GError **error)
{
	g_autoptr(GString) clean = NULL;

	if (memchr(text, '\0', length))
		return gp_fail(error, "%s:1: this is UTF-16 or not text; save it as UTF-8", file);
	clean = g_string_sized_new(length);
	for (size_t i = 0; i < length; i++) {
		if (length - i >= 3 && !memcmp(text + i, BYTE_ORDER_MARK, 3)) {
			i += 2;
		} else if (length - i >= 2 && !memcmp(text + i, NO_BREAK_SPACE, 2)) {
			g_string_append_c(clean, ' ');
			i++;
		} else if (text[i] != '\r') {
			g_string_append_c(clean, text[i]);
		} else if (i + 1 == length || text[i + 1] != '\n') {
			g_string_append_c(clean, '\n');
		}
	}

	g_autofree char *valid = g_utf8_make_valid(clean->str, -1);

	if (valid[strspn(valid, " \t\n")] == '<')
		return gp_catalogue_read_xml(catalogue, file, valid, error);
	return gp_catalogue_read_ini(catalogue, file, valid, origin, error);
}

/* A static gpuprof-record is copied to a board alone, so it carries the files that it knew. */
__asm__(".pushsection .rodata.gp_linked_catalogue, \"a\"\n"
	"gp_linked_catalogue:\n"
	".incbin \"catalogue.ini\"\n"
	".byte 0\n"
	".popsection");

static bool add_file(struct gp_catalogue *catalogue, const char *path, enum gp_origin origin,
		     GError **error)
{
	g_autofree char *text = g_malloc(GP_CATALOGUE_MAX_BYTES + 1);
	FILE *file = fopen(path, "re");
	size_t length;
	int cause;

	if (!file)
		return gp_fail(error, "%s: %s", path, g_strerror(errno));
	length = fread(text, 1, GP_CATALOGUE_MAX_BYTES + 1, file);
	cause = ferror(file) ? errno : 0;
	fclose(file);
	if (cause)
		return gp_fail(error, "%s: %s", path, g_strerror(cause));
	if (length > GP_CATALOGUE_MAX_BYTES)
		return gp_fail(error, "%s: a catalogue file may hold at most %d MiB", path,
			       GP_CATALOGUE_MAX_BYTES >> 20);
	return gp_catalogue_add_text(catalogue, path, text, length, origin, error);
}

static int by_name(gconstpointer a, gconstpointer b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void list_folder(const char *folder, unsigned int depth, GPtrArray *paths)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	const char *name;

	while (dir && (name = g_dir_read_name(dir))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		const char *suffix = strrchr(name, '.') ?: "";

		if (*name == '.')
			continue;
		if (!g_ascii_strcasecmp(suffix, ".ini") || !g_ascii_strcasecmp(suffix, ".xml"))
			g_ptr_array_add(paths, g_steal_pointer(&path));
		else if (depth < MAX_FOLDER_DEPTH)
			list_folder(path, depth + 1, paths);
	}
}

static bool add_path(struct gp_catalogue *catalogue, const char *path, enum gp_origin origin,
		     GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	if (!g_file_test(path, G_FILE_TEST_IS_DIR))
		return add_file(catalogue, path, origin, error);
	list_folder(path, 0, paths);
	if (!paths->len)
		return gp_fail(error, "%s: this folder has no .ini or .xml file to read", path);
	g_ptr_array_sort(paths, by_name);
	for (size_t i = 0; i < paths->len; i++)
		if (!add_file(catalogue, paths->pdata[i], origin, error))
			return false;
	return true;
}

static bool add_shipped(struct gp_catalogue *catalogue, GError **error)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *folder = g_path_get_dirname(program ?: "/");
	g_autofree char *beside = g_build_filename(folder, "catalogue", NULL);
	g_autofree char *installed = g_build_filename(folder, "../share/gpuprof/catalogue", NULL);
	const char *const places[] = { beside, installed, GP_DATADIR "/catalogue" };

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		g_autofree char *gpus = g_build_filename(places[i], "gpus.ini", NULL);

		if (g_file_test(gpus, G_FILE_TEST_EXISTS))
			return add_path(catalogue, places[i], GP_ORIGIN_SHIPPED, error);
	}
	return gp_catalogue_add_text(catalogue, "built-in catalogue", gp_linked_catalogue,
				     strlen(gp_linked_catalogue), GP_ORIGIN_SHIPPED, error);
}

struct gp_catalogue *gp_catalogue_load(char **paths, GError **error)
{
	struct gp_catalogue *catalogue = gp_catalogue_new();
	bool ok = add_shipped(catalogue, error);

	for (; ok && paths && *paths; paths++)
		ok = add_path(catalogue, *paths, GP_ORIGIN_USER, error);
	if (ok && gp_catalogue_finish(catalogue, error))
		return catalogue;
	gp_catalogue_free(catalogue);
	return NULL;
}
