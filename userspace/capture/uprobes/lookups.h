/* SPDX-License-Identifier: GPL-2.0 */
/* Watches programs ask for the frame functions that no library exports, and probes the answers. */
#ifndef GP_RECORD_LOOKUPS_H
#define GP_RECORD_LOOKUPS_H

#include "capture/processes.h"
#include "capture/tracefs/live.h"
#include "capture/uprobes/probes.h"

struct gp_lookups {
	struct gp_live *live;
	GHashTable *wanted; /* by thread: the name that it is looking up */
	struct gp_probes *probes;
	struct gp_processes *processes;
};

/* NULL if look-ups cannot be watched here. Call it before @probes has any. */
struct gp_lookups *gp_lookups_open(struct gp_probes *probes, struct gp_processes *processes);
/* Probes what the processes of interest have looked up since the last call. */
void gp_lookups_follow(struct gp_lookups *lookups);
void gp_lookups_close(struct gp_lookups *lookups);

#endif
