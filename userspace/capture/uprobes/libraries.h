/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the libraries that a program may load, before it has started. */
#ifndef GP_RECORD_LIBRARIES_H
#define GP_RECORD_LIBRARIES_H

#include <glib.h>
#include <stdbool.h>

/* The folders to look in. @argv is the program, and @more is the user's list; both may be NULL. */
char **gp_library_dirs(char **argv, char **more);

/* The files in @dirs that are one of @names. */
char **gp_library_find(char **dirs, const char *const *names);

/* Whether @path is @name: "libva.so.2.1700.0" is "libva", "libva.so" and "libva.so.2". */
bool gp_library_is(const char *path, const char *const *names);

#endif
