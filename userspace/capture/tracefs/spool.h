/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_RECORD_SPOOL_H
#define GP_RECORD_SPOOL_H

#include "capture/tracefs/tracing.h"
#include "capture/user.h"

/**
 * DOC: The spool
 *
 * A recording replaces an earlier file only once it is whole. Until then its
 * events collect in the folder OUTPUT.parts.XXXXXX. That folder always has all
 * that is needed to read them, so --recover can finish a recording that was
 * killed or that filled its disk.
 */
struct gp_spool;

/* A trace.dat needs trace-cmd. */
struct gp_spool *gp_spool_open(const char *output, bool text, GError **error);
/* Takes up the folder of an earlier run. A NULL @output stands for that run's. */
struct gp_spool *gp_spool_reopen(const char *dir, const char *output, GError **error);

/* Saves the formats of the events that @tracing has enabled since the last call. */
bool gp_spool_describe(struct gp_spool *spool, const struct gp_tracing *tracing, GError **error);
/* @batch is from gp_drain_take(). */
bool gp_spool_write(struct gp_spool *spool, const GPtrArray *batch, GError **error);

/* Puts the file in its place, for @owner if that is not NULL. */
bool gp_spool_save(struct gp_spool *spool, const struct gp_user *owner, GError **error);
const char *gp_spool_output(const struct gp_spool *spool);
/* Tells the user how to get what has not been saved. NULL if there is no way. Free it. */
char *gp_spool_advice(const struct gp_spool *spool);

/* With @keep, events that were not saved stay in the folder, and a message says so. */
void gp_spool_close(struct gp_spool *spool, bool keep);

#endif
