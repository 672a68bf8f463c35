/* SPDX-License-Identifier: GPL-2.0 */
/* Follows the machine's processes for a recording: notes them, probes them and times frames. */
#ifndef GP_RECORD_SCOUT_H
#define GP_RECORD_SCOUT_H

#include "capture/options.h"
#include "capture/tracefs/tracing.h"

struct gp_scout;

/* Sets the probes. Call it while @tracing is off and empty, and before starting threads. */
struct gp_scout *gp_scout_open(const struct gp_record_options *options, struct gp_tracing *tracing,
			       bool use_module, GError **error);
/* Call it before closing the buffer. */
void gp_scout_close(struct gp_scout *scout);

/* The note for the program to write as it starts, which gives the trace its pid. Free it. */
char *gp_scout_program_line(const struct gp_scout *scout);
void gp_scout_set_program(struct gp_scout *scout, pid_t pid);

/* Writes the notes that open a recording; with @again, also those that it has written before. */
void gp_scout_describe(struct gp_scout *scout, bool again);

/* Call gp_scout_poll() several times a second, and gp_scout_wake() when this is readable. */
int gp_scout_wake_fd(const struct gp_scout *scout);
void gp_scout_wake(struct gp_scout *scout);
void gp_scout_poll(struct gp_scout *scout);

/* Whether a frame has met a trigger since the last call. The longest such frame gets a note. */
bool gp_scout_triggered(struct gp_scout *scout);

void gp_scout_print_problems(struct gp_scout *scout);

#endif
