/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of events that several decoders read. An event is parsed once for those that share. */
#ifndef GP_EVENT_FIELDS_H
#define GP_EVENT_FIELDS_H

#include "format/notes.h"
#include "import/decoder.h"

enum {
	GP_FENCE_CONTEXT,
	GP_FENCE_SEQNO
};

extern const struct gp_field gp_fence_fields[], gp_marker_fields[];

/* The handler for a line written to trace_marker, under any of that event's names. */
/* clang-format off */
#define GP_MARKER_HANDLERS(handle) { "print", handle, gp_marker_fields, 1 }
/* clang-format on */

static inline struct gp_text gp_marker_text(const struct gp_event *event)
{
	struct gp_text text = event->field[0].text;

	while (text.length && g_ascii_isspace(text.at[text.length - 1]))
		text.length--;
	return text;
}

/* Parses the line if it is a note whose kind starts with @kind. gp_note_clear() then frees it. */
bool gp_marker_note(const struct gp_event *event, const char *kind, struct gp_note *note);

#endif
