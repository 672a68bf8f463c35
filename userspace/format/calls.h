/* SPDX-License-Identifier: GPL-2.0 */
/* Turns probed calls into frame marks, for recordings and live. */
#ifndef GP_FORMAT_CALLS_H
#define GP_FORMAT_CALLS_H

#include "format/contexts.h"

struct gp_call_stream {
	enum gp_role role; /* GP_ROLE_SWAP, GP_ROLE_MARK or GP_ROLE_VA_END */
	int32_t tgid;
	uint32_t probe;
	uint32_t index; /* in gp_calls_streams() */
	uint64_t marks;
	int64_t first_ns;
	int64_t last_ns;
	struct gp_va_context *context;
};

struct gp_calls;

struct gp_calls *gp_calls_new(void);
void gp_calls_free(struct gp_calls *calls);

/* If @call ends a frame, returns its stream and says when the frame's first call began. */
const struct gp_call_stream *gp_calls_add(struct gp_calls *calls, const struct gp_call *call,
					  int64_t *begin_ns);

/* All streams so far, in the order of their first marks. */
const GPtrArray *gp_calls_streams(const struct gp_calls *calls);

#endif
