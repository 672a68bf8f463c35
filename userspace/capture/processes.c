// SPDX-License-Identifier: GPL-2.0
#include "capture/processes.h"

#include <stdlib.h>

#include "capture/files.h"
#include "capture/procfs.h"
#include "util/cgroup.h"

#define LIST_EVERY_NS 200000000
/* A process is looked at again after a quarter of its age, within these bounds. */
#define MIN_LOOK_NS 100000000
#define MAX_NAMED_LOOK_NS 2000000000
#define MAX_LOOK_NS INT64_C(60000000000)
#define MAX_ANCESTORS 1000

static void free_process(void *process)
{
	g_free(((struct gp_process *)process)->cgroup);
	g_free(process);
}

struct gp_processes *gp_processes_new(pid_t root, const char *cgroup)
{
	struct gp_processes *processes = g_new0(struct gp_processes, 1);

	processes->root = root;
	processes->cgroup = cgroup;
	processes->all = g_hash_table_new_full(NULL, NULL, NULL, free_process);
	processes->tgids = g_hash_table_new(NULL, NULL);
	return processes;
}

void gp_processes_free(struct gp_processes *processes)
{
	if (!processes)
		return;
	g_hash_table_unref(processes->all);
	g_hash_table_unref(processes->tgids);
	g_free(processes);
}

static struct gp_process *known(const struct gp_processes *processes, pid_t tgid)
{
	return g_hash_table_lookup(processes->all, GINT_TO_POINTER(tgid));
}

static bool descends_from_root(const struct gp_processes *processes, pid_t tgid, pid_t ppid)
{
	struct gp_proc_stat stat = { .ppid = ppid };

	/* A parent can be listed after its child, once pids have wrapped around. */
	for (int i = 0; processes->root && tgid != processes->root && i < MAX_ANCESTORS; i++) {
		tgid = stat.ppid;
		if (tgid != processes->root && known(processes, tgid))
			return known(processes, tgid)->named;
		if (!gp_proc_stat(tgid, &stat))
			break;
	}
	return processes->root && tgid == processes->root;
}

static bool read_cgroup(const struct gp_processes *processes, struct gp_process *process)
{
	g_autofree char *before = process->cgroup;

	process->cgroup = gp_proc_cgroup(process->tgid);
	if (processes->cgroup)
		process->named = gp_cgroup_contains(processes->cgroup, process->cgroup);
	return g_strcmp0(before, process->cgroup);
}

static struct gp_process *add(struct gp_processes *processes, pid_t tgid)
{
	struct gp_process *process;
	struct gp_proc_stat stat;

	if (!gp_proc_stat(tgid, &stat))
		return NULL;
	process = g_new(struct gp_process, 1);
	*process = (struct gp_process){
		.tgid = tgid,
		.ppid = stat.ppid,
		.start_ticks = stat.start_ticks,
		.named = descends_from_root(processes, tgid, stat.ppid),
		.kernel = stat.kernel,
		/* Those that were there from the start count as old. */
		.seen_ns = gp_now_ns() - (processes->listed_ns ? 0 : MAX_LOOK_NS),
		.due_ns = stat.kernel ? INT64_MAX : 0,
	};
	if (!stat.kernel)
		read_cgroup(processes, process);
	g_hash_table_insert(processes->all, GINT_TO_POINTER(tgid), process);
	return process;
}

static gboolean is_not_listed(void *tgid, void *process, void *listed)
{
	return !g_hash_table_contains(listed, tgid);
}

static void list(struct gp_processes *processes)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	g_autoptr(GDir) dir = g_dir_open("/proc", 0, NULL);
	const char *name;

	while (dir && (name = g_dir_read_name(dir))) {
		pid_t tgid = atoi(name);

		if (tgid && (known(processes, tgid) || add(processes, tgid)))
			g_hash_table_add(listed, GINT_TO_POINTER(tgid));
	}
	g_hash_table_foreach_remove(processes->all, is_not_listed, listed);
	g_hash_table_remove_all(processes->tgids);
}

/* Returns false if the process has gone, though another may have its pid. */
static bool look(struct gp_processes *processes, struct gp_process *process,
		 gp_process_visitor *visit, void *data)
{
	int64_t now_ns = gp_now_ns();
	struct gp_proc_stat stat;
	bool moved = true;

	if (process->due_ns) {
		if (!gp_proc_stat(process->tgid, &stat) || stat.start_ticks != process->start_ticks)
			return false;
		moved = read_cgroup(processes, process);
	}
	/* Any process can be moved into the cgroup. */
	process->due_ns = now_ns + CLAMP((now_ns - process->seen_ns) / 4, MIN_LOOK_NS,
					 process->named || processes->cgroup ? MAX_NAMED_LOOK_NS :
									       MAX_LOOK_NS);
	visit(process, moved, data);
	return true;
}

void gp_processes_poll(struct gp_processes *processes, gp_process_visitor *visit, void *data)
{
	int64_t now_ns = gp_now_ns();
	struct gp_process *process;
	GHashTableIter all;

	if (!processes->listed_ns || now_ns - processes->listed_ns >= LIST_EVERY_NS) {
		pid_t newest = gp_proc_newest_pid();

		if (!newest || newest != processes->newest)
			list(processes);
		processes->newest = newest;
		processes->listed_ns = now_ns;
	}
	g_hash_table_iter_init(&all, processes->all);
	while (g_hash_table_iter_next(&all, NULL, (void **)&process))
		if (process->due_ns <= now_ns && !look(processes, process, visit, data))
			g_hash_table_iter_remove(&all);
}

struct gp_process *gp_processes_find(struct gp_processes *processes, pid_t pid)
{
	void *thread = GINT_TO_POINTER(pid);
	pid_t tgid = GPOINTER_TO_INT(g_hash_table_lookup(processes->tgids, thread));

	if (!tgid) {
		tgid = gp_proc_number(pid, "Tgid") ?: pid;
		g_hash_table_insert(processes->tgids, thread, GINT_TO_POINTER(tgid));
	}
	return known(processes, tgid) ?: add(processes, tgid);
}
