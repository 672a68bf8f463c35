/* SPDX-License-Identifier: GPL-2.0 */
/* What /proc says about processes. */
#ifndef GP_RECORD_PROCFS_H
#define GP_RECORD_PROCFS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct gp_mapping {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	char *name; /* the path that the process knows */
	char *path; /* opens the same file from here, even if deleted or in a container */
};

/* The executable mappings of files, as struct gp_mapping. */
GArray *gp_proc_mappings(pid_t pid);

/* A number from the thread's status file, such as "Tgid" or "PPid"; 0 if it has gone. */
pid_t gp_proc_number(pid_t pid, const char *key);
/* False for a zombie too. */
bool gp_proc_is_alive(pid_t pid);
bool gp_proc_descends_from(pid_t pid, pid_t ancestor);

/* Whether /proc's pids are those in a trace, as they are not in a container. */
bool gp_proc_has_global_pids(void);

#endif
