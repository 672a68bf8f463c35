/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps track of the machine's processes, and of which of them the user named. */
#ifndef GP_RECORD_PROCESSES_H
#define GP_RECORD_PROCESSES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct gp_process {
	pid_t tgid;
	pid_t ppid; /* its first parent that was seen */
	int64_t start_ticks;
	char *cgroup; /* NULL with no cgroup v2 */
	bool named; /* it is in the cgroup, or descends from the root */
	bool kernel;
	int64_t seen_ns; /* first */
	int64_t due_ns; /* for the next look at it */
	int64_t searched_kb; /* for the visitor: its libraries' size when it last searched them */
};

struct gp_processes {
	pid_t root; /* or 0; it may be set once that has been started */
	const char *cgroup; /* or NULL */
	GHashTable *all; /* struct gp_process, by tgid */
	GHashTable *tgids; /* by thread */
	pid_t newest; /* the last pid that the kernel had given out when /proc was listed */
	int64_t listed_ns;
};

/* @moved is true if @process is new, or is now in another cgroup. */
typedef void gp_process_visitor(struct gp_process *process, bool moved, void *data);

struct gp_processes *gp_processes_new(pid_t root, const char *cgroup);
void gp_processes_free(struct gp_processes *processes);

/* Visits new processes, and older ones ever more rarely. It is cheap to call often. */
void gp_processes_poll(struct gp_processes *processes, gp_process_visitor *visit, void *data);

/* The process of thread @pid, valid until the next poll. NULL if it went unseen. */
struct gp_process *gp_processes_find(struct gp_processes *processes, pid_t pid);

static inline bool gp_processes_any_named(const struct gp_processes *processes)
{
	return processes->root || processes->cgroup;
}

/* Whether @process, which may be NULL, is of interest: all are if none was named. */
static inline bool gp_processes_cover(const struct gp_processes *processes,
				      const struct gp_process *process)
{
	return !gp_processes_any_named(processes) || (process && process->named);
}

#endif
