/* SPDX-License-Identifier: GPL-2.0 */
/* Shorthands for the kernel's small files, and its clock. */
#ifndef GP_RECORD_FILES_H
#define GP_RECORD_FILES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The text of @dir/@name, or of @dir if @name is NULL, less trailing space. NULL on failure. */
char *gp_read_file(const char *dir, const char *name);
/* Its lines; none on failure. */
char **gp_read_lines(const char *dir, const char *name);

/* The paths that match, sorted. Never NULL. Braces list alternatives. */
char **gp_glob(const char *format, ...) G_GNUC_PRINTF(1, 2);

static inline const char *gp_basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* CLOCK_MONOTONIC, as in a recording. */
static inline int64_t gp_now_ns(void)
{
	return g_get_monotonic_time() * 1000;
}

#endif
