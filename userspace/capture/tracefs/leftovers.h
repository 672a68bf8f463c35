/* SPDX-License-Identifier: GPL-2.0 */
/* Removes what a process has put in tracefs, also if it was killed before it could. */
#ifndef GP_RECORD_LEFTOVERS_H
#define GP_RECORD_LEFTOVERS_H

#include <glib.h>
#include <stdbool.h>

/* Each is followed by its owner's pid. */
#define GP_INSTANCE_PREFIX "gpuprof-"
#define GP_GROUP_PREFIX "gpuprof_u"

/* Removes a group's uprobes, but for those that some buffer still has enabled. */
void gp_uprobes_remove(const char *group);

/* @undo has a line "FILE VALUE" for each change to the main buffer, the latest first. */
void gp_undo_save(const char *undo);
void gp_undo_apply(const char *undo);

/**
 * gp_guard_hold() - see that tracing is cleaned up even after SIGKILL
 * @root: where tracefs is
 *
 * Probes fire in every process until they are removed. The first call removes
 * those of dead owners, and starts a process that does so again if this one dies
 * before its last gp_guard_release().
 *
 * Context: the first call must come before any thread is started.
 */
void gp_guard_hold(const char *root);
void gp_guard_release(void);

/* A line for that process to print then. */
void gp_guard_say(const char *line);

#endif
