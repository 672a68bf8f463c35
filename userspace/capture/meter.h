/* SPDX-License-Identifier: GPL-2.0 */
/* Times frames while they happen, for gpuprof-top and for --trigger. */
#ifndef GP_RECORD_METER_H
#define GP_RECORD_METER_H

#include "capture/pace.h"
#include "capture/processes.h"
#include "capture/tracefs/live.h"

struct gp_meter_stream {
	const char *source; /* "swap", "va", "mark" or "flip" */
	const char *label; /* "decode", "encode", "processing", or NULL */
	const char *dev; /* of flips, whose @index is then their display's */
	uint32_t index;
	pid_t tgid;
	char comm[64]; /* for the caller, who may need it after the process has gone */
	uint64_t marks; /* since the meter was opened, as is @late */
	uint64_t late;
	int64_t last_ns;
	int64_t longest_ns; /* the caller may reset it */
	struct gp_pace pace;
};

struct gp_meter {
	struct gp_live *live; /* enable the probes in its buffer */
	struct gp_processes *processes; /* frames of those that it does not cover are left out */
	GPtrArray *streams; /* struct gp_meter_stream: of calls, by their first marks */
	GPtrArray *displays; /* likewise, of flips */
	struct gp_calls *calls;
};

typedef void gp_meter_handler(const struct gp_meter_stream *stream,
			      const struct gp_paced_frame *frame, void *data);

struct gp_meter *gp_meter_open(struct gp_processes *processes, GError **error);
void gp_meter_close(struct gp_meter *meter);

/* Takes in the frames since the last call, and passes each to @handle unless that is NULL. */
void gp_meter_read(struct gp_meter *meter, gp_meter_handler *handle, void *data);

#endif
