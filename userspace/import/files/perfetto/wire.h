/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Protocol buffers, a field at a time, through nanopb. Nothing is copied or allocated, and a trace
 * may describe kinds of event that no compiled schema has.
 */
#ifndef GP_PERFETTO_WIRE_H
#define GP_PERFETTO_WIRE_H

#include <pb_decode.h>

#include "util/span.h"

/* A field that is absent is all zero. */
struct pf_field {
	uint32_t number;
	bool has_bytes;
	uint64_t value; /* of an integer, or the bits of a double */
	struct gp_text bytes; /* of a string, a message or a packed array */
};

struct pf_message {
	pb_istream_t stream;
	const char *end;
	bool *damaged; /* set if the bytes prove to be no message */
};

static inline struct pf_message pf_open(struct gp_text bytes, bool *damaged)
{
	return (struct pf_message){ pb_istream_from_buffer((const void *)bytes.at, bytes.length),
				    bytes.length ? bytes.at + bytes.length : NULL, damaged };
}

/* Returns false at the end, and at damage. */
bool pf_next(struct pf_message *message, struct pf_field *field);
/* The same for a packed array of integers. */
bool pf_next_packed(struct pf_message *array, uint64_t *value);

#define pf_for_each(field, bytes, damaged)                                \
	for (struct pf_message message_##field = pf_open(bytes, damaged); \
	     pf_next(&message_##field, &(field));)

/* Puts each field at its number in @fields, if that is below @count. The last of a kind counts. */
void pf_unpack_fields(struct gp_text bytes, struct pf_field *fields, size_t count, bool *damaged);
#define pf_unpack(bytes, fields, damaged) \
	pf_unpack_fields(bytes, fields, G_N_ELEMENTS(fields), damaged)

#endif
