// SPDX-License-Identifier: GPL-2.0
#include "capture/procfs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/files.h"

/* The kernel's PROC_PID_INIT_INO. */
#define FIRST_PID_NAMESPACE 0xeffffffcU
#define MAX_ANCESTORS 1000

static void clear_mapping(void *data)
{
	struct gp_mapping *mapping = data;

	g_free(mapping->name);
	g_free(mapping->path);
}

GArray *gp_proc_mappings(pid_t pid)
{
	GArray *mappings = g_array_new(FALSE, FALSE, sizeof(struct gp_mapping));
	g_autofree char *dir = g_strdup_printf("/proc/%d", pid);
	g_auto(GStrv) lines = gp_read_lines(dir, "maps");

	g_array_set_clear_func(mappings, clear_mapping);
	for (char **line = lines; *line; line++) {
		const char *name = strchr(*line, '/');
		struct gp_mapping mapping;
		char mode[5];

		if (!name ||
		    sscanf(*line, "%" SCNx64 "-%" SCNx64 " %4c %" SCNx64, &mapping.start,
			   &mapping.end, mode, &mapping.offset) != 4 ||
		    mode[2] != 'x')
			continue;
		mapping.name = g_strdup(name);
		mapping.path = g_strdup_printf("%s/map_files/%" PRIx64 "-%" PRIx64, dir,
					       mapping.start, mapping.end);
		/* Before 4.3, only kernels with CONFIG_CHECKPOINT_RESTORE have map_files. */
		if (access(mapping.path, F_OK)) {
			g_free(mapping.path);
			mapping.path = g_strconcat(dir, "/root", name, NULL);
		}
		g_array_append_val(mappings, mapping);
	}
	return mappings;
}

static char *status_value(pid_t pid, const char *key)
{
	g_autofree char *dir = g_strdup_printf("/proc/%d", pid);
	g_auto(GStrv) lines = gp_read_lines(dir, "status");
	size_t length = strlen(key);

	for (char **line = lines; *line; line++)
		if (!strncmp(*line, key, length) && (*line)[length] == ':')
			return g_strchug(g_strdup(*line + length + 1));
	return NULL;
}

pid_t gp_proc_number(pid_t pid, const char *key)
{
	g_autofree char *value = status_value(pid, key);

	return value ? atoi(value) : 0;
}

bool gp_proc_is_alive(pid_t pid)
{
	g_autofree char *state = status_value(pid, "State");

	/* A first thread that has exited is a zombie while the others run. */
	return state && (*state != 'Z' || gp_proc_number(pid, "Threads") > 1);
}

bool gp_proc_descends_from(pid_t pid, pid_t ancestor)
{
	pid = gp_proc_number(pid, "Tgid");
	for (int i = 0; pid && pid != ancestor && i < MAX_ANCESTORS; i++)
		pid = gp_proc_number(pid, "PPid");
	return pid == ancestor;
}

bool gp_proc_has_global_pids(void)
{
	struct stat namespace;

	return stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == FIRST_PID_NAMESPACE;
}
