/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of an event in a text trace. The text must end as text_scan.h says. */
#ifndef GP_TEXT_FIELDS_H
#define GP_TEXT_FIELDS_H

#include "import/decode.h"

enum gp_key_form {
	GP_KEY_NUMBER, /* fills one GP_NUMBER */
	GP_KEY_NUMBERS, /* fills several from "A:B" */
	GP_KEY_WORD, /* fills one GP_WORD */
	GP_KEY_REST, /* fills one GP_REST */
	GP_KEY_OTHER,
};

/* A word that may stand before "=" in an event's text. */
struct gp_key {
	const char *word;
	size_t length; /* of "WORD=" */
	uint64_t head; /* its first eight bytes */
	uint64_t mask; /* those of them that there are */
	uint32_t fields; /* a bit for each that it fills */
	struct gp_value *value; /* that of the first of them */
	enum gp_key_form form;
	struct gp_key *next; /* what followed it in the last line, and nearly always will again */
};

struct gp_keys {
	const struct gp_event_type *type;
	struct gp_event *event;
	uint32_t whole; /* the fields that take the body from its start */
	unsigned int count;
	struct gp_key *first; /* in the last line */
	struct gp_key keys[2 * GP_MAX_FIELDS];
};

void gp_keys_init(struct gp_keys *keys, const struct gp_event_type *type, struct gp_event *event);
/* Fills the fields of that event. Those of GP_BYTES are decoded in place. */
void gp_line_fields(struct gp_keys *keys, struct gp_text body);

#endif
