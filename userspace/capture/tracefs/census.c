// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/census.h"

#include <stdio.h>
#include <stdlib.h>

#include "capture/files.h"

/* The kernel's PF_KTHREAD. */
#define KERNEL_THREAD 0x00200000
/* The kernel cuts a marker at about 1,000 bytes. */
#define MAX_LIST_BYTES 700

static void write_process(struct gp_tracing *tracing, const char *dir, GHashTable *written)
{
	g_autofree char *stat = gp_read_file(dir, "stat");
	char *name = stat ? strchr(stat, '(') : NULL, *rest = stat ? strrchr(stat, ')') : NULL;
	g_autoptr(GString) list = g_string_new(NULL);
	g_autofree char *comm = NULL;
	g_auto(GStrv) threads = NULL;
	unsigned int flags;
	int ppid;

	if (!name || !rest || sscanf(rest, ") %*c %d %*d %*d %*d %*d %u", &ppid, &flags) != 2 ||
	    flags & KERNEL_THREAD)
		return;
	*rest = '\0';
	comm = g_uri_escape_string(name + 1, NULL, FALSE);
	threads = gp_glob("%s/task/*", dir);
	for (char **thread = threads; *thread; thread++) {
		char *note;

		g_string_append_printf(list, ",%s", gp_basename(*thread));
		if (thread[1] && list->len < MAX_LIST_BYTES)
			continue;
		note = g_strdup_printf("process tgid=%s ppid=%d threads=%s comm=%s",
				       gp_basename(dir), ppid, list->str + 1, comm);
		if (g_hash_table_add(written, note))
			gp_tracing_note(tracing, "%s", note);
		g_string_truncate(list, 0);
	}
}

void gp_census_write(struct gp_tracing *tracing, GHashTable *written)
{
	g_auto(GStrv) dirs = gp_glob("/proc/[0-9]*");

	for (char **dir = dirs; *dir; dir++)
		write_process(tracing, *dir, written);
}
