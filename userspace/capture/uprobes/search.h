/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the functions to probe, in folders and in running processes. */
#ifndef GP_RECORD_SEARCH_H
#define GP_RECORD_SEARCH_H

#include "capture/processes.h"
#include "capture/uprobes/probes.h"

/* The libraries that @argv may load, and the user's @libraries. Call it before starting threads. */
void gp_search_system(struct gp_probes *probes, char **argv, char **libraries);

/* What @process has loaded since it was last searched. */
void gp_search_process(struct gp_probes *probes, const struct gp_processes *processes,
		       struct gp_process *process);

/* @mark is LIBRARY:SYMBOL. A LIBRARY with no slash is looked for in @pid, @dirs and $PATH. */
bool gp_search_mark(struct gp_probes *probes, const char *mark, pid_t pid, char **dirs,
		    GError **error);

#endif
