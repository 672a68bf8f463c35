// SPDX-License-Identifier: GPL-2.0
#include "import/events/fields.h"

const struct gp_field gp_fence_fields[] = {
	[GP_FENCE_CONTEXT] = { "context" },
	[GP_FENCE_SEQNO] = { "seqno" },
	{},
};

const struct gp_field gp_marker_fields[] = { { "buf", GP_REST, "" }, {} };

bool gp_marker_note(const struct gp_event *event, const char *kind, struct gp_note *note)
{
	struct gp_text text = gp_marker_text(event);

	return gp_text_starts(text, GP_NOTE_PREFIX) &&
	       gp_text_starts(gp_text_after(text, strlen(GP_NOTE_PREFIX)), kind) &&
	       gp_note_parse(note, text.at, text.length);
}
