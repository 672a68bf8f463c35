// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/tracing.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <tracefs.h>
#include <unistd.h>

#include "capture/files.h"
#include "util/error.h"
#include "util/io.h"

#define INSTANCE_PREFIX "gpuprof-"
#define GROUP_PREFIX "gpuprof_u"
/* How buffer_size_kb gives its size before the first use. */
#define EXPANDED "(expanded: "

/* An instance inherits its options, and these would change its events or their text. */
static const char *const options[][2] = {
	{ "bin", "0" },	    { "block", "0" },	   { "context-info", "1" },
	{ "fields", "0" },  { "hex", "0" },	   { "latency-format", "0" },
	{ "markers", "1" }, { "overwrite", "1" },  { "printk-msg-only", "0" },
	{ "raw", "0" },	    { "stacktrace", "0" }, { "userstacktrace", "0" },
};

const char *gp_tracing_root(GError **error)
{
	const char *root = tracefs_tracing_dir();
	g_autofree char *marker = root ? g_build_filename(root, "trace_marker", NULL) : NULL;
	g_autofree char *events = root ? g_build_filename(root, "set_event", NULL) : NULL;
	int fd;

	if ((!root || access(events, W_OK)) && geteuid()) {
		gp_fail(error, "tracing needs root: run this with sudo");
		return NULL;
	}
	if (!root || access(marker, F_OK)) {
		gp_fail(error,
			"tracefs cannot be mounted: the kernel needs CONFIG_FTRACE, and a container needs /sys/kernel/tracing");
		return NULL;
	}
	fd = open(events, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		gp_fail(error, "cannot open %s: %s%s", events, g_strerror(errno),
			errno == EPERM ? "; lockdown=confidentiality forbids tracing" : "");
		return NULL;
	}
	close(fd);
	return root;
}

int gp_tracing_open_file(const struct gp_tracing *tracing, const char *file, int flags)
{
	g_autofree char *path = g_build_filename(tracing->dir, file, NULL);

	return open(path, flags | O_CLOEXEC);
}

static bool write_file(struct tracefs_instance *instance, const char *file, const char *value)
{
	return tracefs_instance_file_append(instance, file, value) >= 0;
}

/* A file's value in the form that it accepts. */
static char *read_setting(const struct gp_tracing *tracing, const char *file)
{
	g_autofree char *text = gp_read_file(tracing->dir, file);
	const char *start;

	if (!text)
		return NULL;
	if (strstr(text, EXPANDED))
		start = strstr(text, EXPANDED) + strlen(EXPANDED);
	else if (strchr(text, '['))
		start = strchr(text, '[') + 1;
	else
		start = text;
	return g_strndup(start, strcspn(start, "])*"));
}

bool gp_tracing_set(struct gp_tracing *tracing, const char *file, const char *value)
{
	g_autofree char *before = read_setting(tracing, file);

	if (!before || !write_file(tracing->instance, file, value))
		return false;
	if (!tracing->instance && !g_str_equal(before, value)) {
		g_ptr_array_add(tracing->undo, g_strdup(file));
		g_ptr_array_add(tracing->undo, g_steal_pointer(&before));
	}
	return true;
}

bool gp_tracing_enable(struct gp_tracing *tracing, const char *event)
{
	g_autofree char *file = g_strdup_printf("events/%s/enable", event);
	g_autofree char *dir = g_build_filename(tracing->dir, "events", event, NULL);
	g_autofree char *format = gp_read_file(dir, "format");

	if (g_ptr_array_find_with_equal_func(tracing->events, event, g_str_equal, NULL))
		return true;
	if (!format || !gp_tracing_set(tracing, file, "1"))
		return false;
	g_ptr_array_add(tracing->formats, g_strconcat(format, "\n", NULL));
	g_ptr_array_add(tracing->events, g_strdup(event));
	return true;
}

bool gp_tracing_add_uprobe(struct gp_tracing *tracing, bool on_return, const char *name,
			   const char *target)
{
	g_autofree char *event = g_strdup_printf("%s/%s", tracing->group, name);
	g_autofree char *line = g_strdup_printf("%c:%s %s\n", on_return ? 'r' : 'p', event, target);

	return write_file(NULL, "uprobe_events", line) && gp_tracing_enable(tracing, event);
}

/* The kernel refuses to remove one that is enabled. */
static void remove_uprobes(const char *group)
{
	char **events = tracefs_system_events(NULL, group);

	for (char **event = events; event && *event; event++) {
		g_autofree char *line = g_strdup_printf("-:%s/%s\n", group, *event);

		write_file(NULL, "uprobe_events", line);
	}
	tracefs_list_free(events);
}

static bool owner_is_dead(const char *name, const char *prefix)
{
	int pid = g_str_has_prefix(name, prefix) ? atoi(name + strlen(prefix)) : 0;

	return pid > 0 && kill(pid, 0) && errno == ESRCH;
}

/*
 * SIGKILL leaves an instance and its probes behind. One that is alive in another
 * pid namespace has files open, so that the kernel refuses to remove it.
 */
static void remove_leftovers(const char *root)
{
	g_auto(GStrv) instances = gp_glob("%s/instances/" INSTANCE_PREFIX "*", root);
	g_auto(GStrv) groups = gp_glob("%s/events/" GROUP_PREFIX "*", root);

	for (char **path = instances; *path; path++)
		if (owner_is_dead(gp_basename(*path), INSTANCE_PREFIX))
			rmdir(*path);
	for (char **path = groups; *path; path++)
		if (owner_is_dead(gp_basename(*path), GROUP_PREFIX))
			remove_uprobes(gp_basename(*path));
}

static bool borrow_main_buffer(struct gp_tracing *tracing, GError **error)
{
	g_autofree char *events = gp_read_file(tracing->dir, "set_event");
	g_autofree char *tracer = gp_read_file(tracing->dir, "current_tracer");

	if ((events && *events) || (tracer && !g_str_equal(tracer, "nop")) ||
	    flock(tracing->marker_fd, LOCK_EX | LOCK_NB))
		return gp_fail(
			error,
			"the main trace buffer is in use: end that trace first, or run 'trace-cmd reset'");
	gp_tracing_set(tracing, "tracing_on", "0");
	tracefs_instance_file_clear(NULL, "trace");
	return true;
}

static bool configure(struct gp_tracing *tracing, unsigned int buffer_kb, GError **error)
{
	g_autofree char *size = g_strdup_printf("%u", buffer_kb);

	gp_tracing_set(tracing, "tracing_on", "0");
	for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
		g_autofree char *file = g_strconcat("options/", options[i][0], NULL);

		gp_tracing_set(tracing, file, options[i][1]);
	}
	/* Kernels before 3.17 have no "mono". */
	if (!gp_tracing_set(tracing, "trace_clock", "mono"))
		gp_tracing_set(tracing, "trace_clock", "global");
	return gp_tracing_set(tracing, "buffer_size_kb", size) ||
	       gp_fail(error, "cannot get a trace buffer of %u KB per CPU: %s; lower --buffer-size",
		       buffer_kb, g_strerror(errno));
}

struct gp_tracing *gp_tracing_open(const char *suffix, unsigned int buffer_kb, GError **error)
{
	g_autofree char *name = g_strdup_printf(INSTANCE_PREFIX "%d%s", getpid(), suffix ?: "");
	const char *root = gp_tracing_root(error);
	struct gp_tracing *tracing;

	if (!root)
		return NULL;
	remove_leftovers(root);
	tracing = g_new0(struct gp_tracing, 1);
	tracing->instance = suffix ? tracefs_instance_create(name) : NULL;
	tracing->dir = tracing->instance ? g_build_filename(root, "instances", name, NULL) :
					   g_strdup(root);
	tracing->group = g_strconcat(GROUP_PREFIX, name + strlen(INSTANCE_PREFIX), NULL);
	/* 5.10 refuses a group whose name has a hyphen. */
	g_strdelimit(tracing->group, "-", '_');
	tracing->events = g_ptr_array_new_with_free_func(g_free);
	tracing->formats = g_ptr_array_new_with_free_func(g_free);
	tracing->undo = g_ptr_array_new_with_free_func(g_free);
	tracing->marker_fd = gp_tracing_open_file(tracing, "trace_marker", O_WRONLY);

	if (tracing->marker_fd < 0)
		gp_fail(error, "cannot open %s/trace_marker: %s", tracing->dir, g_strerror(errno));
	else if ((tracing->instance || borrow_main_buffer(tracing, error)) &&
		 configure(tracing, buffer_kb, error))
		return tracing;
	gp_tracing_close(tracing);
	return NULL;
}

void gp_tracing_close(struct gp_tracing *tracing)
{
	if (!tracing)
		return;
	for (guint i = tracing->undo->len; i; i -= 2)
		write_file(NULL, tracing->undo->pdata[i - 2], tracing->undo->pdata[i - 1]);
	if (tracing->marker_fd >= 0)
		close(tracing->marker_fd);
	if (tracing->instance) {
		/* Even if a reader keeps the instance, its probes must go. */
		write_file(tracing->instance, "events/enable", "0");
		if (tracefs_instance_destroy(tracing->instance))
			gp_message("cannot remove %s: %s", tracing->dir, g_strerror(errno));
		tracefs_instance_free(tracing->instance);
	}
	remove_uprobes(tracing->group);
	g_ptr_array_unref(tracing->events);
	g_ptr_array_unref(tracing->formats);
	g_ptr_array_unref(tracing->undo);
	g_free(tracing->group);
	g_free(tracing->dir);
	g_free(tracing);
}

guint64 gp_tracing_lost(const struct gp_tracing *tracing)
{
	g_auto(GStrv) files = gp_glob("%s/per_cpu/cpu*/stats", tracing->dir);
	guint64 lost = 0;

	for (char **file = files; *file; file++) {
		g_autofree char *stats = gp_read_file(*file, NULL);
		const char *line = stats ? strstr(stats, "\noverrun:") : NULL;

		if (line)
			lost += g_ascii_strtoull(strchr(line, ':') + 1, NULL, 10);
	}
	return lost;
}

unsigned int gp_tracing_cpus(const struct gp_tracing *tracing)
{
	g_auto(GStrv) dirs = gp_glob("%s/per_cpu/cpu*", tracing->dir);
	int highest = 0;

	for (char **dir = dirs; *dir; dir++)
		highest = MAX(highest, atoi(gp_basename(*dir) + strlen("cpu")));
	return highest + 1;
}

void gp_tracing_note(struct gp_tracing *tracing, const char *format, ...)
{
	g_autoptr(GString) line = g_string_new("gpuprof: ");
	va_list args;

	va_start(args, format);
	g_string_append_vprintf(line, format, args);
	va_end(args);
	g_string_append_c(line, '\n');
	/* It fails only while tracing is off, when nothing else is recorded either. */
	gp_write_all(tracing->marker_fd, line->str, line->len);
}
