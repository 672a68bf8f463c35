// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/tracing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <tracefs.h>
#include <unistd.h>

#include "capture/files.h"
#include "capture/tracefs/leftovers.h"
#include "util/array.h"
#include "util/error.h"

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
	/* As an empty filter reads. */
	if (g_str_equal(text, "none"))
		start = "0";
	return g_strndup(start, strcspn(start, "])*"));
}

bool gp_tracing_set(struct gp_tracing *tracing, const char *file, const char *value)
{
	g_autofree char *before = read_setting(tracing, file);

	if (!before)
		return false;
	if (tracing->undo && !g_str_equal(before, value)) {
		g_autofree char *line = g_strdup_printf("%s %s\n", file, before);

		gp_undo_save(g_string_prepend(tracing->undo, line)->str);
	}
	return write_file(tracing->instance, file, value);
}

bool gp_tracing_enable(struct gp_tracing *tracing, const char *system, const char *event)
{
	g_autofree char *file = g_strdup_printf("events/%s/%s/enable", system, event);
	struct gp_event_format format;

	gp_array_for_each(struct gp_event_format, known, tracing->events)
		if (g_str_equal(known->name, event) && g_str_equal(known->system, system))
			return true;
	format.text = tracefs_event_file_read(NULL, system, event, "format", NULL);
	if (!format.text || !gp_tracing_set(tracing, file, "1")) {
		free(format.text);
		return false;
	}
	format.system = g_strdup(system);
	format.name = g_strdup(event);
	g_array_append_val(tracing->events, format);
	return true;
}

bool gp_tracing_add_uprobe(struct gp_tracing *tracing, bool on_return, const char *name, int fd,
			   uint64_t offset, const char *fields)
{
	/* By descriptor: that is the very file that was read, and its name may hold spaces. */
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	struct tracefs_dynevent *probe =
		on_return ? tracefs_uretprobe_alloc(tracing->group, name, path, offset, fields) :
			    tracefs_uprobe_alloc(tracing->group, name, path, offset, fields);
	bool created = !tracefs_dynevent_create(probe);

	tracefs_dynevent_free(probe);
	return created && gp_tracing_enable(tracing, tracing->group, name);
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
	tracing->undo = g_string_new(NULL);
	gp_tracing_set(tracing, "tracing_on", "0");
	tracefs_instance_file_clear(NULL, "trace");
	return true;
}

static bool configure(struct gp_tracing *tracing, unsigned int buffer_kb, GError **error)
{
	g_autofree char *size = g_strdup_printf("%u", buffer_kb);
	g_autofree char *page = g_strdup_printf("%d", getpagesize() / 1024);

	gp_tracing_set(tracing, "tracing_on", "0");
	for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
		g_autofree char *file = g_strconcat("options/", options[i][0], NULL);

		gp_tracing_set(tracing, file, options[i][1]);
	}
	/* Buffers are read by the page. */
	gp_tracing_set(tracing, "buffer_subbuf_size_kb", page);
	/* Kernels before 3.17 have no "mono". */
	tracing->monotonic = gp_tracing_set(tracing, "trace_clock", "mono");
	if (!tracing->monotonic)
		gp_tracing_set(tracing, "trace_clock", "global");
	return gp_tracing_set(tracing, "buffer_size_kb", size) ||
	       gp_fail(error, "cannot get a trace buffer of %u KB per CPU: %s; lower --buffer-size",
		       buffer_kb, g_strerror(errno));
}

struct gp_tracing *gp_tracing_open(const char *suffix, unsigned int buffer_kb, GError **error)
{
	g_autofree char *name = g_strdup_printf(GP_INSTANCE_PREFIX "%d%s", getpid(), suffix ?: "");
	const char *root = gp_tracing_root(error);
	struct gp_tracing *tracing;

	if (!root)
		return NULL;
	gp_guard_hold(root);
	tracing = g_new0(struct gp_tracing, 1);
	tracing->instance = suffix ? tracefs_instance_create(name) : NULL;
	tracing->dir = tracing->instance ? g_build_filename(root, "instances", name, NULL) :
					   g_strdup(root);
	tracing->group = g_strdup_printf(GP_GROUP_PREFIX "%d", getpid());
	tracing->events = g_array_new(FALSE, FALSE, sizeof(struct gp_event_format));
	tracing->marker_fd = tracefs_instance_file_open(tracing->instance, "trace_marker",
							O_WRONLY | O_CLOEXEC);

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
	if (tracing->undo) {
		gp_undo_apply(tracing->undo->str);
		g_string_free(tracing->undo, TRUE);
	}
	if (tracing->marker_fd >= 0)
		close(tracing->marker_fd);
	if (tracing->instance) {
		/* Even if a reader keeps the instance, its probes must go. */
		write_file(tracing->instance, "events/enable", "0");
		if (tracefs_instance_destroy(tracing->instance))
			gp_message("cannot remove %s: %s", tracing->dir, g_strerror(errno));
		tracefs_instance_free(tracing->instance);
	}
	gp_uprobes_remove(tracing->group);
	gp_guard_release();
	gp_array_for_each(struct gp_event_format, format, tracing->events) {
		g_free(format->system);
		g_free(format->name);
		free(format->text);
	}
	g_array_unref(tracing->events);
	g_free(tracing->group);
	g_free(tracing->dir);
	g_free(tracing);
}

uint64_t gp_tracing_lost(const struct gp_tracing *tracing)
{
	g_auto(GStrv) files = gp_glob("%s/per_cpu/cpu*/stats", tracing->dir);
	uint64_t lost = 0;

	for (char **file = files; *file; file++) {
		g_autofree char *stats = gp_read_file(*file, NULL);
		const char *line = stats ? strstr(stats, "\noverrun:") : NULL;

		if (line)
			lost += g_ascii_strtoull(strchr(line, ':') + 1, NULL, 10);
	}
	return lost;
}
