/* SPDX-License-Identifier: GPL-2.0 */
/* The conditions of --trigger, each on one frame. */
#ifndef GP_RECORD_TRIGGER_H
#define GP_RECORD_TRIGGER_H

#include <glib.h>

#include "capture/pace.h"

struct gp_trigger {
	const char *text;
	bool late; /* or else the frame's length is within these: */
	double min_ns;
	double max_ns;
};

/* Takes "late", or frame_ms or fps compared with a number. @trigger keeps @text. */
bool gp_trigger_parse(struct gp_trigger *trigger, const char *text, GError **error);

/* With @unusual, only if the stream's usual frame does not meet the condition too. */
bool gp_trigger_fires(const struct gp_trigger *trigger, const struct gp_paced_frame *frame,
		      bool unusual);

#endif
