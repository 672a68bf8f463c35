// SPDX-License-Identifier: GPL-2.0
#include "capture/procfs.h"

#include <inttypes.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/files.h"
#include "util/cgroup.h"
#include "util/error.h"

/* The kernel's PROC_PID_INIT_INO. */
#define FIRST_PID_NAMESPACE 0xeffffffcU
/* The kernel's PF_KTHREAD. */
#define KERNEL_THREAD 0x00200000

static char *read_proc(pid_t pid, const char *file)
{
	g_autofree char *dir = g_strdup_printf("/proc/%d", pid);

	return gp_read_file(dir, file);
}

static void clear_mapping(void *mapping)
{
	g_free(((struct gp_mapping *)mapping)->name);
}

GArray *gp_proc_mappings(pid_t pid)
{
	GArray *mappings = g_array_new(FALSE, FALSE, sizeof(struct gp_mapping));
	g_autofree char *text = read_proc(pid, "maps");
	char *rest = text, *line;

	g_array_set_clear_func(mappings, clear_mapping);
	while ((line = strsep(&rest, "\n"))) {
		struct gp_mapping mapping;
		char mode[5];

		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4c %" SCNx64, &mapping.start,
			   &mapping.end, mode, &mapping.offset) != 4 ||
		    mode[0] != 'r')
			continue;
		/* Shared memory that has no path may be a device's. */
		mapping.name = g_strdup(strchr(line, '/') ?: mode[3] == 's' ? "" : NULL);
		mapping.code = mapping.name && mode[2] == 'x';
		g_array_append_val(mappings, mapping);
	}
	return mappings;
}

static int compare_address(const void *address, const void *mapping)
{
	uint64_t wanted = *(const uint64_t *)address;

	if (gp_mapping_holds(mapping, wanted))
		return 0;
	return wanted < ((const struct gp_mapping *)mapping)->start ? -1 : 1;
}

const struct gp_mapping *gp_mapping_at(const GArray *mappings, uint64_t address)
{
	if (!mappings->len)
		return NULL;
	return bsearch(&address, mappings->data, mappings->len, sizeof(struct gp_mapping),
		       compare_address);
}

char *gp_mapping_path(pid_t pid, const struct gp_mapping *mapping)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid,
						mapping->start, mapping->end);

	/* Before 4.3, only kernels with CONFIG_CHECKPOINT_RESTORE have map_files. */
	return access(path, F_OK) ? g_strdup_printf("/proc/%d/root%s", pid, mapping->name) :
				    g_steal_pointer(&path);
}

bool gp_proc_stat(pid_t pid, struct gp_proc_stat *stat)
{
	g_autofree char *text = read_proc(pid, "stat");
	char *name = text ? strchr(text, '(') : NULL, *rest = text ? strrchr(text, ')') : NULL;
	unsigned int flags;

	if (!name || !rest ||
	    sscanf(rest,
		   ") %*c %d %*s %*s %*s %*s %u %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %" SCNd64,
		   &stat->ppid, &flags, &stat->start_ticks) != 3)
		return false;
	*rest = '\0';
	g_strlcpy(stat->comm, name + 1, sizeof(stat->comm));
	stat->kernel = flags & KERNEL_THREAD;
	return true;
}

char *gp_proc_cgroup(pid_t pid)
{
	g_autofree char *text = read_proc(pid, "cgroup");
	char *rest = text, *line;

	while ((line = strsep(&rest, "\n")))
		if (g_str_has_prefix(line, "0::"))
			return g_strdup(line + strlen("0::"));
	return NULL;
}

char *gp_proc_find_cgroup(const char *typed, GError **error)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	g_autofree char *path = NULL, *root = NULL, *dir = NULL;
	const struct mntent *mount;

	while (mounts && !root && (mount = getmntent(mounts)))
		if (g_str_equal(mount->mnt_type, "cgroup2"))
			root = g_strdup(mount->mnt_dir);
	if (mounts)
		endmntent(mounts);
	if (!root) {
		gp_fail(error, "--cgroup needs cgroup v2, which is not mounted");
		return NULL;
	}
	path = gp_cgroup_path(typed + (gp_cgroup_contains(root, typed) ? strlen(root) : 0));
	dir = g_strconcat(root, path, NULL);
	if (*typed && g_file_test(dir, G_FILE_TEST_IS_DIR))
		return g_steal_pointer(&path);
	gp_fail(error,
		"there is no cgroup '%s'; 'systemd-cgls' lists them, and /proc/PID/cgroup gives a process's",
		typed);
	return NULL;
}

pid_t gp_proc_newest_pid(void)
{
	g_autofree char *load = gp_read_file("/proc/loadavg", NULL);

	return load && strchr(load, ' ') ? atoi(strrchr(load, ' ')) : 0;
}

/*
 * Other tools know a marker's line by the first symbol, and the second is what a
 * timer runs to wake a sleeper. Each ends where the next line's begins.
 */
static char *find_kernel_symbols(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	GString *found = g_string_new(NULL);
	g_autofree char *line = NULL;
	bool last = false, next = false;
	size_t size;

	while (symbols && (next || !last) && getline(&line, &size, symbols) > 0) {
		bool marker = g_str_has_suffix(line, " tracing_mark_write\n");
		bool wanted = marker || g_str_has_suffix(line, " hrtimer_wakeup\n");

		if (wanted || next)
			g_string_append(found, line);
		next = wanted;
		last |= marker;
	}
	if (symbols)
		fclose(symbols);
	return g_string_free(found, FALSE);
}

const char *gp_proc_kernel_symbols(void)
{
	static char *symbols;

	/* At most one thread saves a recording at a time. */
	if (!symbols)
		symbols = find_kernel_symbols();
	return symbols;
}

static char *status_value(pid_t pid, const char *key)
{
	g_autofree char *text = read_proc(pid, "status");
	g_autofree char *label = g_strconcat("\n", key, ":", NULL);
	const char *value = text ? strstr(text, label) : NULL;

	if (!value)
		return NULL;
	value += strlen(label);
	return g_strchug(g_strndup(value, strcspn(value, "\n")));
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

bool gp_proc_has_global_pids(void)
{
	struct stat namespace;

	return stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == FIRST_PID_NAMESPACE;
}
