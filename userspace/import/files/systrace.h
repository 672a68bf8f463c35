/* SPDX-License-Identifier: GPL-2.0 */
/* What surrounds the events in a systrace page: the viewer's script, and lists of processes. */
#ifndef GP_SYSTRACE_H
#define GP_SYSTRACE_H

#include "import/files/roster.h"

/* All zero at first. */
struct gp_systrace {
	bool in_script; /* where a comment may look like an event */
	enum {
		GP_LIST_NONE,
		GP_LIST_PROCESSES,
		GP_LIST_THREADS,
	} list;
};

/* Takes each line that is no event, or that stands in a script. A long one may come in parts. */
void gp_systrace_line(struct gp_systrace *page, struct gp_roster *roster, struct gp_text line);

/* Old pages keep the events in a JavaScript string. Returns the line less what that adds. */
struct gp_text gp_systrace_unescape(struct gp_text line);

static inline bool gp_systrace_may_escape(struct gp_text line)
{
	return line.length && (line.at[line.length - 1] == '\\' || line.at[line.length - 1] == ';');
}

#endif
