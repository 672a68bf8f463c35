// SPDX-License-Identifier: GPL-2.0
#include "capture/trigger.h"

#include <math.h>

#include "util/error.h"

#define CONDITION \
	"^\\s*(?:late|(frame_ms|fps)\\s*([<>]=?)\\s*([0-9]+\\.?[0-9]*|\\.[0-9]+)\\s*(?:ms)?)\\s*$"

bool gp_trigger_parse(struct gp_trigger *trigger, const char *text, GError **error)
{
	g_autoptr(GRegex) regex = g_regex_new(CONDITION, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_auto(GStrv) words = NULL;
	double limit_ns;
	bool fps;

	if (!g_regex_match(regex, text, 0, &match))
		return gp_fail_usage(
			error,
			"--trigger takes 'late', or frame_ms or fps with > or < and a number, in quotes, such as 'frame_ms>100'; not '%s'",
			text);
	words = g_match_info_fetch_all(match);
	*trigger = (struct gp_trigger){ text, !words[1], 0, INFINITY };
	if (trigger->late)
		return true;
	fps = !g_ascii_strcasecmp(words[1], "fps");
	limit_ns = fps ? 1e9 / g_ascii_strtod(words[3], NULL) :
			 1e6 * g_ascii_strtod(words[3], NULL);
	/* Lengths are whole nanoseconds, so half of one excludes the limit itself. */
	if ((words[2][0] == '>') != fps)
		trigger->min_ns = limit_ns + (words[2][1] ? 0 : 0.5);
	else
		trigger->max_ns = limit_ns - (words[2][1] ? 0 : 0.5);
	return true;
}

static bool is_within(const struct gp_trigger *trigger, double length_ns)
{
	return length_ns >= trigger->min_ns && length_ns <= trigger->max_ns;
}

bool gp_trigger_fires(const struct gp_trigger *trigger, const struct gp_paced_frame *frame,
		      bool unusual)
{
	if (trigger->late)
		return frame->late;
	return is_within(trigger, frame->length_ns) &&
	       (!unusual || (frame->usual_ns && !is_within(trigger, frame->usual_ns)));
}
