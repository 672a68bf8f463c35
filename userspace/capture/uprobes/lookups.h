/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds the frame functions that no library exports: EGL's swaps with damage,
 * and the Vulkan driver's present, which programs call past the loader.
 */
#ifndef GP_RECORD_LOOKUPS_H
#define GP_RECORD_LOOKUPS_H

#include "capture/tracefs/live.h"
#include "capture/uprobes/probes.h"

/* Has a child process ask the system's EGL where they are. Call it before starting threads. */
void gp_lookups_ask_egl(struct gp_probes *probes);

struct gp_lookups {
	struct gp_live *live;
	GHashTable *wanted; /* by thread: the name that it is looking up */
	struct gp_probes *probes;
	pid_t program;
};

/* NULL if look-ups cannot be watched here. */
struct gp_lookups *gp_lookups_open(void);
/* Probes what @program and its descendants have looked up since the last call. */
void gp_lookups_follow(struct gp_lookups *lookups, struct gp_probes *probes, pid_t program);
void gp_lookups_close(struct gp_lookups *lookups);

#endif
