/* SPDX-License-Identifier: GPL-2.0 */
/* The files on one side of a comparison. */
#ifndef GP_IMPORT_RUNS_H
#define GP_IMPORT_RUNS_H

#include <glib.h>

/* The paths of the runs in the folder @path, in order, or just @path if it is no folder. */
GPtrArray *gp_list_runs(const char *path, GError **error);

#endif
