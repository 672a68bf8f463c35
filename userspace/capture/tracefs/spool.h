/* SPDX-License-Identifier: GPL-2.0 */
/* Moves a trace buffer's events to a file, which replaces an earlier one only once it is whole. */
#ifndef GP_RECORD_SPOOL_H
#define GP_RECORD_SPOOL_H

#include "capture/tracefs/tracing.h"
#include "capture/user.h"

struct gp_spool;

/* With @trace_cmd, a path, the file is a trace.dat. With NULL it is tracefs text. */
struct gp_spool *gp_spool_open(struct gp_tracing *tracing, const char *path, const char *trace_cmd,
			       GError **error);

bool gp_spool_drain(struct gp_spool *spool, GError **error);

/* Puts the file in its place, for @owner if that is not NULL. Tracing must be off. */
bool gp_spool_save(struct gp_spool *spool, const struct gp_user *owner, GError **error);

/* Drops whatever was not saved. Call it before closing the buffer. */
void gp_spool_close(struct gp_spool *spool);

#endif
