/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One line of a text trace. A line end must follow the text, which stops every
 * scan, and GP_LINE_SLACK_BYTES after that must be there to read.
 */
#ifndef GP_TEXT_LINE_H
#define GP_TEXT_LINE_H

#include "decoders/decode.h"

#define GP_LINE_SLACK_BYTES 64

enum gp_line_kind {
	GP_LINE_OTHER,
	GP_LINE_EVENT,
	GP_LINE_COUNTED, /* an event stamped with a count, not with seconds */
};

struct gp_line {
	uint32_t cpu;
	struct gp_text name;
	struct gp_text body;
};

/* A word that may stand before "=" in an event's text. */
struct gp_key {
	const char *word;
	size_t length;
	uint64_t head; /* the first eight bytes of "WORD=" */
	uint64_t mask; /* those of them that there are */
	uint32_t fields; /* a bit for each that it fills */
	bool plain; /* that is one field, a GP_NUMBER */
};

struct gp_keys {
	const struct gp_event_type *type;
	uint32_t whole; /* the fields that take the body from its start */
	unsigned int count;
	struct gp_key keys[2 * GP_MAX_FIELDS];
	/* The key that each word of the last line had: nearly always right again. */
	uint8_t guess[2 * GP_MAX_FIELDS];
};

/* Fills @line, and the time, task and comm of @event. */
enum gp_line_kind gp_line_split(struct gp_text text, struct gp_line *line, struct gp_event *event);

void gp_keys_init(struct gp_keys *keys, const struct gp_event_type *type);
/* Fills the fields of @event. Those of GP_BYTES are decoded in place. */
void gp_line_fields(struct gp_keys *keys, struct gp_text body, struct gp_event *event);

#endif
