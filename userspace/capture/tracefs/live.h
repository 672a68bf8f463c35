/* SPDX-License-Identifier: GPL-2.0 */
/* Reads events while they happen, from a buffer of its own. */
#ifndef GP_RECORD_LIVE_H
#define GP_RECORD_LIVE_H

#include "capture/tracefs/tracing.h"
#include "format/call.h"

struct gp_live {
	struct gp_tracing *tracing; /* it is on: enable events in it at any time */
	int wake_fd; /* readable while there are events to read */
	struct tep_handle *formats;
	guint formats_read; /* how many of the buffer's events */
	uint64_t lost;
};

struct gp_live_event {
	int64_t time_ns; /* CLOCK_MONOTONIC */
	struct tep_event *format;
	struct tep_record *record;
};

typedef void gp_live_handler(const struct gp_live_event *event, void *data);

struct gp_live *gp_live_open(const char *suffix, GError **error);
void gp_live_close(struct gp_live *live);

/* Passes on the events since the last call, in time order. */
void gp_live_read(struct gp_live *live, gp_live_handler *handle, void *data);
/* Whether the buffer has overflowed since this was last asked. */
bool gp_live_lost(struct gp_live *live);

/* A field's value: 0, or NULL, if the event has none of that name. Free the text. */
uint64_t gp_live_number(const struct gp_live_event *event, const char *field);
char *gp_live_text(const struct gp_live_event *event, const char *field);
/* Fails unless @event is a probe's. @call gets no tgid. */
bool gp_live_call(const struct gp_live_event *event, struct gp_call *call);

#endif
