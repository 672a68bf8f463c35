/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of a binary event, found by name in the recording's own format. */
#ifndef GP_DAT_FORMAT_H
#define GP_DAT_FORMAT_H

#include <event-parse.h>

#include "decoders/decode.h"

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
	uint32_t quick_from; /* in an event of this size, eight bytes from @offset can be loaded */
	bool binary;
	char pointer[sizeof("ffffffffffffffff")]; /* what stands for a GP_DAT_POINTER's text */
};

struct gp_dat_format {
	struct gp_event_type *type;
	bool swapped;
	struct gp_dat_place pid;
	struct gp_dat_place places[GP_MAX_FIELDS];
};

/* @event is NULL if the recording has no format for it. */
void gp_dat_format_init(struct gp_dat_format *format, struct gp_decode *decode,
			struct tep_event *event, bool swapped);
/* Fills the pid and the fields of @event. One that lies outside the @size bytes is absent. */
void gp_dat_format_read(struct gp_dat_format *format, const char *data, uint32_t size,
			struct gp_event *event);

#endif
