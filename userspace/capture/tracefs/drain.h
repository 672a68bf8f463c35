/* SPDX-License-Identifier: GPL-2.0 */
/* Empties a trace buffer into memory. */
#ifndef GP_RECORD_DRAIN_H
#define GP_RECORD_DRAIN_H

#include "capture/tracefs/tracing.h"

struct gp_drain;

struct gp_drain *gp_drain_open(const struct gp_tracing *tracing, bool text, GError **error);
/* Call it before closing the buffer. */
void gp_drain_close(struct gp_drain *drain);

/*
 * A batch of the events so far: a GBytes with the pages of each CPU, or one with
 * text. NULL if there are none. A flood of events takes several calls.
 */
GPtrArray *gp_drain_take(struct gp_drain *drain);

#endif
