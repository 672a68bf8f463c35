/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU scheduler's events, from their binary fields or from any of their forms in text. */
#ifndef GP_EVENT_SCHED_FIELDS_H
#define GP_EVENT_SCHED_FIELDS_H

#include "import/decoder.h"

struct gp_sched_task {
	int32_t pid;
	struct gp_text comm;
};

struct gp_sched_switch {
	struct gp_sched_task prev, next;
	enum gp_state prev_state;
};

extern const struct gp_field gp_switch_fields[], gp_wakeup_fields[];

bool gp_read_switch(const struct gp_event *event, struct gp_sched_switch *change);
/* @flags are the kernel's common_flags, or 0 if the file lacks them. */
bool gp_read_wakeup(const struct gp_event *event, struct gp_sched_task *task, unsigned int *flags);

#endif
