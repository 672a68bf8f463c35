// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/census.h"

#include <stdio.h>
#include <stdlib.h>

#include "capture/files.h"

/* The kernel's PF_KTHREAD. */
#define KERNEL_THREAD 0x00200000
/* The kernel cuts a marker at about 1,000 bytes. */
#define THREADS_PER_NOTE 80

static void write_process(struct gp_tracing *tracing, const char *dir, GHashTable *written)
{
	g_autofree char *stat = gp_read_file(dir, "stat");
	char *name = stat ? strchr(stat, '(') : NULL, *rest = stat ? strrchr(stat, ')') : NULL;
	g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(int64_t));
	g_auto(GStrv) threads = NULL;
	unsigned int flags;
	int ppid;

	if (!name || !rest || sscanf(rest, ") %*c %d %*d %*d %*d %*d %u", &ppid, &flags) != 2 ||
	    flags & KERNEL_THREAD)
		return;
	*rest = '\0';
	threads = gp_glob("%s/task/*", dir);
	for (char **thread = threads; *thread; thread++) {
		struct gp_note note = { GP_NOTE_PROCESS, .process = { atoi(gp_basename(dir)), ppid,
								      list, name + 1 } };
		int64_t pid = atoi(gp_basename(*thread));

		g_array_append_val(list, pid);
		if (thread[1] && list->len < THREADS_PER_NOTE)
			continue;
		if (g_hash_table_add(written, gp_note_format(&note)))
			gp_note_write(tracing->marker_fd, &note);
		g_array_set_size(list, 0);
	}
}

void gp_census_write(struct gp_tracing *tracing, GHashTable *written)
{
	g_auto(GStrv) dirs = gp_glob("/proc/[0-9]*");

	for (char **dir = dirs; *dir; dir++)
		write_process(tracing, *dir, written);
}
