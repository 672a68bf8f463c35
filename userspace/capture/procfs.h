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
	char *name; /* the path that the process knows; NULL for the heap and the like */
	bool code; /* it is a file's, and executable */
};

struct gp_proc_stat {
	pid_t ppid;
	bool kernel;
	int64_t start_ticks;
	char comm[64];
};

/* The readable mappings, as struct gp_mapping, in order. */
GArray *gp_proc_mappings(pid_t pid);
/* NULL if none of @mappings holds @address. */
const struct gp_mapping *gp_mapping_at(const GArray *mappings, uint64_t address);
/* A path that opens its file from here, even if that is deleted or in a container. */
char *gp_mapping_path(pid_t pid, const struct gp_mapping *mapping);

static inline bool gp_mapping_holds(const struct gp_mapping *mapping, uint64_t address)
{
	return address >= mapping->start && address < mapping->end;
}

bool gp_proc_stat(pid_t pid, struct gp_proc_stat *stat);
/* NULL if it has gone, or is in no cgroup v2. */
char *gp_proc_cgroup(pid_t pid);
/* The path of the cgroup that the user @typed. Fails unless it exists. */
char *gp_proc_find_cgroup(const char *typed, GError **error);
/* The last pid that the kernel gave out; 0 if that is unknown. */
pid_t gp_proc_newest_pid(void);

/* The lines of /proc/kallsyms that a recording needs. */
const char *gp_proc_kernel_symbols(void);

/* A number from the thread's status file, such as "Tgid" or "PPid"; 0 if it has gone. */
pid_t gp_proc_number(pid_t pid, const char *key);
/* False for a zombie too. */
bool gp_proc_is_alive(pid_t pid);

/* Whether /proc's pids are those in a trace, as they are not in a container. */
bool gp_proc_has_global_pids(void);

#endif
