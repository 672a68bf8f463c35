/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a binary event, found by name in the recording's own format. */
#ifndef GP_DAT_FORMAT_H
#define GP_DAT_FORMAT_H

#include <event-parse.h>

#include "import/decode.h"

struct gp_dat_field {
	int32_t offset, size;
	uint32_t flags; /* TEP_FIELD_* */
	char name[64];
};

/* A format as the recording gives it. Longer names are cut. */
struct gp_dat_event {
	char name[256];
	struct gp_dat_field fields[];
};

enum gp_dat_layout {
	GP_DAT_ABSENT,
	GP_DAT_UNSIGNED,
	GP_DAT_SIGNED,
	GP_DAT_ARRAY, /* text of a fixed size */
	GP_DAT_TAIL, /* to the end of the event */
	GP_DAT_LOCATED, /* __data_loc */
	GP_DAT_RELATIVE, /* __rel_loc */
	GP_DAT_POINTER, /* text that stayed in the kernel */
};

struct gp_dat_place {
	enum gp_dat_layout layout;
	uint32_t offset;
	uint32_t size;
	bool binary;
	char pointer[sizeof("ffffffffffffffff")]; /* what stands for a GP_DAT_POINTER's text */
};

/* A little-endian number, as the top of the eight bytes that end with it. */
struct gp_dat_number {
	uint32_t field;
	uint32_t offset; /* of those bytes */
	uint32_t spare_bits;
	uint64_t sign; /* its sign bit, or 0 */
};

struct gp_dat_format {
	struct gp_event_type *type;
	bool swapped;
	struct gp_dat_place pid;
	struct gp_dat_place places[GP_MAX_FIELDS];
	/* Most fields are these, and an event of @numbers_size bytes holds them all. */
	struct gp_dat_number numbers[GP_MAX_FIELDS];
	unsigned int number_count;
	uint64_t numbers_size;
	uint32_t number_fields; /* a bit for each */
	struct gp_dat_format *next; /* for the type's next handler */
};

/* @event is NULL if the recording has no format for it. */
void gp_dat_format_init(struct gp_dat_format *format, struct gp_decode *decode,
			const struct gp_dat_event *event, size_t field_count, bool swapped);
void gp_dat_format_clear(struct gp_dat_format *format);
/* Fills in @event's pid and fields, and decodes it. A field outside the @size bytes is absent. */
void gp_dat_format_decode(struct gp_dat_format *format, struct gp_decode *decode, uint32_t buffer,
			  const char *data, uint32_t size, struct gp_event *event);

#endif
