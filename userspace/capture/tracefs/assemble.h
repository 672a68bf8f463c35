/* SPDX-License-Identifier: GPL-2.0 */
/* Has trace-cmd make a trace.dat from a folder with a buffer's raw pages. */
#ifndef GP_RECORD_ASSEMBLE_H
#define GP_RECORD_ASSEMBLE_H

#include "capture/tracefs/tracing.h"

#define GP_PAGES_FILE "cpu%u"

/* Saves in @dir the formats of @tracing's events from the one at @first on. Sets errno. */
bool gp_assemble_describe(const char *dir, const struct gp_tracing *tracing, guint first);

/* @dir also has a GP_PAGES_FILE for each CPU. Returns the path of the result, in @work. */
char *gp_assemble(const char *dir, const char *work, GError **error);

#endif
