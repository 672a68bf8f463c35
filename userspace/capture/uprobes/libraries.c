// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/libraries.h"

#include <stdlib.h>

#include "capture/uprobes/binary.h"
#include "capture/files.h"

#define PATH_VARIABLE "LD_LIBRARY_PATH"

/* Of each architecture, since a 32-bit program may run too; and Android's. */
#define SYSTEM_DIRS "{,/usr,/usr/local,/system,/vendor}/lib{,32,64,/*-linux-*}"

static void add_dirs(GPtrArray *dirs, char **paths)
{
	for (char **path = paths; *path; path++) {
		g_autofree char *dir = realpath(*path, NULL);

		if (dir && !g_ptr_array_find_with_equal_func(dirs, dir, g_str_equal, NULL))
			g_ptr_array_add(dirs, g_steal_pointer(&dir));
	}
	g_strfreev(paths);
}

static void add_list(GPtrArray *dirs, const char *list)
{
	add_dirs(dirs, g_strsplit(list ?: "", ":", -1));
}

static void add_program_dirs(GPtrArray *dirs, const char *program)
{
	g_autofree char *found = g_find_program_in_path(program);
	g_autofree char *path = found ? realpath(found, NULL) : NULL;
	gp_autoclose struct gp_binary *binary = path ? gp_binary_open(path) : NULL;
	g_autoptr(GString) list = g_string_new(binary ? gp_binary_runpath(binary) : NULL);
	g_autofree char *origin = path ? g_path_get_dirname(path) : NULL;

	if (!origin)
		return;
	g_string_replace(list, "$ORIGIN", origin, 0);
	g_string_replace(list, "${ORIGIN}", origin, 0);
	add_list(dirs, list->str);
}

char **gp_library_dirs(char **argv, char **more)
{
	g_auto(GStrv) configs = gp_glob("/etc/ld.so.conf{,.d/*.conf}");
	GPtrArray *dirs = g_ptr_array_new();

	if (more)
		add_dirs(dirs, g_strdupv(more));
	add_list(dirs, g_getenv(PATH_VARIABLE));
	/* sudo drops the variable, so people set it with env(1). */
	for (char **word = argv; word && *word; word++)
		if (g_str_has_prefix(*word, PATH_VARIABLE "="))
			add_list(dirs, strchr(*word, '=') + 1);
	if (argv)
		add_program_dirs(dirs, argv[0]);
	for (char **config = configs; *config; config++)
		add_dirs(dirs, gp_read_lines(*config, NULL));
	add_dirs(dirs, gp_glob(SYSTEM_DIRS));
	g_ptr_array_add(dirs, NULL);
	return (char **)g_ptr_array_free(dirs, FALSE);
}

bool gp_library_is(const char *path, const char *const *names)
{
	const char *file = gp_basename(path);

	for (; *names; names++)
		if (g_str_has_prefix(file, *names) && strchr(". ", file[strlen(*names)]))
			return true;
	return false;
}

char **gp_library_find(char **dirs, const char *const *names)
{
	GPtrArray *paths = g_ptr_array_new();

	for (; *dirs; dirs++) {
		g_autoptr(GDir) dir = g_dir_open(*dirs, 0, NULL);
		const char *file;

		while (dir && (file = g_dir_read_name(dir)))
			if (gp_library_is(file, names))
				g_ptr_array_add(paths, g_build_filename(*dirs, file, NULL));
	}
	g_ptr_array_add(paths, NULL);
	return (char **)g_ptr_array_free(paths, FALSE);
}
