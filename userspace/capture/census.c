// SPDX-License-Identifier: GPL-2.0
#include "capture/census.h"

#include <stdlib.h>

#include "capture/files.h"
#include "capture/procfs.h"

/* The kernel cuts a marker at about 1,000 bytes. */
#define THREADS_PER_NOTE 80

void gp_census_note(struct gp_census *census, const struct gp_note *note)
{
	if (g_hash_table_add(census->written, gp_note_format(note)))
		gp_note_write(census->marker_fd, note);
}

static void write_process(struct gp_census *census, struct gp_processes *processes, pid_t tgid)
{
	const struct gp_process *process = gp_processes_find(processes, tgid), *parent;
	g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(int64_t));
	struct gp_note note = { GP_NOTE_PROCESS };
	g_auto(GStrv) threads = NULL;
	struct gp_proc_stat stat;

	if (!process || process->kernel || !gp_proc_stat(tgid, &stat))
		return;
	note.process = (struct gp_note_process){ tgid, process->ppid, list, stat.comm,
						 stat.start_ticks };
	/* A reader can tell that an orphan is the program's only by a chain of parents. */
	parent = g_hash_table_lookup(processes->all, GINT_TO_POINTER(process->ppid));
	if (process->named && !parent && !processes->cgroup && tgid != processes->root)
		note.process.ppid = processes->root;

	threads = gp_glob("/proc/%d/task/*", tgid);
	for (char **thread = threads; *thread; thread++) {
		int64_t pid = atoi(gp_basename(*thread));

		g_array_append_val(list, pid);
		if (thread[1] && list->len < THREADS_PER_NOTE)
			continue;
		gp_census_note(census, &note);
		g_array_set_size(list, 0);
	}
	if (process->cgroup)
		gp_census_note(census, &(struct gp_note){ GP_NOTE_CGROUP,
							  .cgroup = { tgid, process->cgroup } });
}

void gp_census_processes(struct gp_census *census, struct gp_processes *processes)
{
	g_auto(GStrv) dirs = gp_glob("/proc/[0-9]*");

	for (char **dir = dirs; *dir; dir++)
		write_process(census, processes, atoi(gp_basename(*dir)));
}
