/* SPDX-License-Identifier: GPL-2.0 */
/* An output file that replaces an earlier one only once it is whole. */
#ifndef GP_UTIL_OUTFILE_H
#define GP_UTIL_OUTFILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct gp_outfile {
	FILE *stream;
	char *path;
	char *temp_path; /* NULL if written in place */
};

/* "-" is standard output. That, a pipe and a device are written in place. */
struct gp_outfile *gp_outfile_open(const char *path, GError **error);

/* Whether all that was written arrived. For committing several files or none. */
bool gp_outfile_flush(struct gp_outfile *file, GError **error);

/* Put the file in its place. Frees @file, also on failure. */
bool gp_outfile_commit(struct gp_outfile *file, GError **error);

/* Drop what was written, and free @file, which may be NULL. */
void gp_outfile_discard(struct gp_outfile *file);

bool gp_stdout_flush(GError **error);

#endif
