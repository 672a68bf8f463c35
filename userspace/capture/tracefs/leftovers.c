// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/leftovers.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <tracefs.h>

#include "capture/files.h"
#include "capture/procfs.h"
#include "util/error.h"
#include "util/io.h"

/* A killed process keeps its files open until it has given its memory back. */
#define EXIT_POLL_US 10000
#define EXIT_POLLS 3000

static struct {
	unsigned int holds;
	pid_t pid;
	int fd; /* the guard reads this pipe until its writer has gone */
} guard = { .fd = -1 };

void gp_uprobes_remove(const char *group)
{
	char **events = tracefs_system_events(NULL, group);

	for (char **event = events; event && *event; event++) {
		/* The kernel goes by the name alone. */
		struct tracefs_dynevent *probe = tracefs_uprobe_alloc(group, *event, "/", 0, NULL);

		tracefs_dynevent_destroy(probe, false);
		tracefs_dynevent_free(probe);
	}
	tracefs_list_free(events);
}

/* Like the main buffer's settings, this file must not outlast a boot. Android has no /run. */
static const char *undo_path(void)
{
	return access("/run", F_OK) ? "/dev/.gpuprof-undo" : "/run/gpuprof-undo";
}

void gp_undo_save(const char *undo)
{
	g_file_set_contents_full(undo_path(), undo, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

void gp_undo_apply(const char *undo)
{
	g_auto(GStrv) lines = g_strsplit(undo, "\n", -1);

	for (char **line = lines; *line; line++) {
		char *value = *line, *file = strsep(&value, " ");

		if (value)
			tracefs_instance_file_append(NULL, file, value);
	}
	unlink(undo_path());
}

/* Whether somebody has started a trace of their own in the main buffer since @undo was saved. */
static bool was_taken_over(const char *root, const char *undo)
{
	g_auto(GStrv) events = gp_read_lines(root, "set_event");

	for (char **event = events; *event; event++) {
		g_autofree char *file = g_strdup_printf("events/%s/enable ",
							g_strdelimit(*event, ":", '/'));

		if (!strstr(undo, file))
			return true;
	}
	return false;
}

/* Whoever borrows the main buffer holds a lock on its marker file. */
static void give_back_main_buffer(const char *root)
{
	g_auto(GStrv) groups = gp_glob("%s/events/" GP_GROUP_PREFIX "*/enable", root);
	g_autofree char *undo = NULL;
	int fd;

	if (!*groups && access(undo_path(), F_OK))
		return;
	fd = tracefs_instance_file_open(NULL, "trace_marker", O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return;
	if (!flock(fd, LOCK_EX | LOCK_NB)) {
		for (char **path = groups; *path; path++)
			tracefs_instance_file_append(NULL, *path + strlen(root), "0");
		undo = gp_read_file(undo_path(), NULL);
		gp_undo_apply(undo && !was_taken_over(root, undo) ? undo : "");
	}
	close(fd);
}

static bool owner_is_dead(const char *path, const char *prefix)
{
	pid_t pid = atoi(gp_basename(path) + strlen(prefix));
	g_autofree char *dir = g_strdup_printf("/proc/%d", pid);
	g_autofree char *comm = gp_read_file(dir, "comm");

	/* Its pid may be another program's by now, or this one's, which has made nothing yet. */
	return pid > 0 && (pid == getpid() || !comm || !g_str_has_prefix(comm, "gpuprof") ||
			   !gp_proc_is_alive(pid));
}

/*
 * An owner that only seems dead, being in another pid namespace, has its instance
 * open and its probes enabled, and so the kernel refuses to remove them.
 */
static void remove_leftovers(const char *root)
{
	g_auto(GStrv) instances = gp_glob("%s/instances/" GP_INSTANCE_PREFIX "*", root);
	g_auto(GStrv) groups = gp_glob("%s/events/" GP_GROUP_PREFIX "*", root);

	for (char **path = instances; *path; path++)
		if (owner_is_dead(*path, GP_INSTANCE_PREFIX))
			rmdir(*path);
	give_back_main_buffer(root);
	for (char **path = groups; *path; path++)
		if (owner_is_dead(*path, GP_GROUP_PREFIX))
			gp_uprobes_remove(gp_basename(*path));
}

static void G_GNUC_NORETURN stand_guard(const char *root, pid_t owner, int fd)
{
	char said[PIPE_BUF + 1] = "";

	/* Out of reach of a signal to the owner's process group, or to all of its name. */
	setsid();
	prctl(PR_SET_NAME, "gpuprof-guard");
	dup2(fd, STDIN_FILENO);
	closefrom(STDERR_FILENO + 1);
	gp_read_all(STDIN_FILENO, said, sizeof(said) - 1);
	for (int i = 0; i < EXIT_POLLS && gp_proc_is_alive(owner); i++)
		g_usleep(EXIT_POLL_US);
	remove_leftovers(root);
	if (*said)
		gp_message("%s", said);
	_exit(0);
}

void gp_guard_hold(const char *root)
{
	pid_t owner = getpid();
	int ends[2];

	if (guard.holds++)
		return;
	remove_leftovers(root);
	if (pipe2(ends, O_CLOEXEC))
		return;
	guard.pid = fork();
	if (!guard.pid)
		stand_guard(root, owner, ends[0]);
	close(ends[0]);
	guard.fd = ends[1];
}

void gp_guard_say(const char *line)
{
	gp_write_all(guard.fd, line, MIN(strlen(line), PIPE_BUF - 1));
}

void gp_guard_release(void)
{
	if (--guard.holds || guard.fd < 0)
		return;
	if (guard.pid > 0 && !kill(guard.pid, SIGKILL))
		waitpid(guard.pid, NULL, 0);
	close(guard.fd);
	guard.fd = -1;
}
