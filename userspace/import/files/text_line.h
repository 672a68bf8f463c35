/* SPDX-License-Identifier: GPL-2.0 */
/* One line of a text trace, up to its event's fields. It must end as text_scan.h says. */
#ifndef GP_TEXT_LINE_H
#define GP_TEXT_LINE_H

#include "import/decode.h"

enum gp_line_kind {
	GP_LINE_OTHER,
	GP_LINE_EVENT,
	GP_LINE_COUNTED, /* an event stamped with a count, not with seconds */
};

struct gp_line {
	uint32_t cpu;
	struct gp_text instance; /* empty for the main buffer */
	const char *flags; /* the column of them, or NULL */
	struct gp_text name;
	struct gp_text body;
};

/* Fills @line, and the time, task and comm of @event. */
enum gp_line_kind gp_line_split(struct gp_text text, struct gp_line *line, struct gp_event *event);

/* The NAME of the "NAME: " that stands from @start to @end, or no text. */
struct gp_text gp_line_instance(const char *start, const char *end);

/* Those bits of the event's common_flags that tell of an interrupt. */
unsigned int gp_line_flags(const struct gp_line *line);

#endif
