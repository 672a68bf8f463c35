/* SPDX-License-Identifier: GPL-2.0 */
/* Has trace-cmd make a trace.dat from a buffer's raw pages. */
#ifndef GP_RECORD_ASSEMBLE_H
#define GP_RECORD_ASSEMBLE_H

#include "capture/tracefs/tracing.h"

#define GP_PAGES_FILE "cpu%u"

/* @dir holds a GP_PAGES_FILE for each CPU, and gets more files. */
bool gp_assemble(const char *trace_cmd, const struct gp_tracing *tracing, const char *dir,
		 unsigned int cpus, const char *output, GError **error);

#endif
