/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the notes on what was there before a recording's events begin. */
#ifndef GP_RECORD_CENSUS_H
#define GP_RECORD_CENSUS_H

#include "capture/processes.h"
#include "format/notes.h"

struct gp_census {
	int marker_fd;
	GHashTable *written; /* lines that are not to be written again; the caller may empty it */
};

void gp_census_note(struct gp_census *census, const struct gp_note *note);

/* Each process that runs now, with its threads and its cgroup. */
void gp_census_processes(struct gp_census *census, struct gp_processes *processes);

#endif
