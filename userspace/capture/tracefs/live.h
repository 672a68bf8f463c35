/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the calls that probes see while they happen, from a buffer of its own. */
#ifndef GP_RECORD_LIVE_H
#define GP_RECORD_LIVE_H

#include "format/calls.h"
#include "capture/tracefs/tracing.h"

struct gp_live {
	struct gp_tracing *tracing; /* for the probes; it is on */
	int wake_fd; /* readable while there are calls to read */
	struct tep_handle *formats;
	guint formats_read; /* how many of the buffer's events */
};

/* @call has no tgid. @name is a look-up's argument, or NULL. */
typedef void gp_live_handler(struct gp_call *call, const char *name, void *data);

struct gp_live *gp_live_open(const char *suffix, GError **error);
void gp_live_read(struct gp_live *live, gp_live_handler *handle, void *data);
void gp_live_close(struct gp_live *live);

#endif
