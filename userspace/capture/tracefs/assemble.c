// SPDX-License-Identifier: GPL-2.0
/*
 * "trace-cmd restore" puts an instance's pages in the file's main buffer, where
 * every reader looks. It takes the events' formats from a folder that stands in
 * for tracefs, and holds only those recorded.
 */
#include "capture/tracefs/assemble.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/files.h"
#include "util/array.h"
#include "util/error.h"

struct clock_files {
	char *ours;
	char *main;
};

static bool save_file(const char *dir, const char *name, const char *text, GError **error)
{
	g_autofree char *path = g_build_filename(dir, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);

	g_mkdir_with_parents(parent, 0700);
	return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool copy_file(const char *root, const char *dir, const char *name, GError **error)
{
	g_autofree char *text = gp_read_file(root, name);
	g_autofree char *lines = g_strconcat(text ?: "", text && *text ? "\n" : "", NULL);

	return !text || save_file(dir, name, lines, error);
}

/*
 * Other tools know a marker's line by this symbol, which ends where the next one
 * begins. No other kernel address is needed.
 */
static char *marker_symbol(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	g_autofree char *line = NULL, *marker = NULL;
	size_t size;

	if (!symbols)
		return g_strdup("");
	while (getline(&line, &size, symbols) > 0 && !marker)
		if (g_str_has_suffix(line, " tracing_mark_write\n"))
			marker = g_strdup(line);
	fclose(symbols);
	return g_strconcat(marker ?: "", marker ? line : NULL, NULL);
}

static bool copy_formats(const struct gp_tracing *tracing, const char *root, const char *dir,
			 GError **error)
{
	static const char *const files[] = {
		"events/header_page",
		"events/header_event",
		"events/ftrace/print/format",
		"events/ftrace/raw_data/format",
		"saved_cmdlines",
		"printk_formats",
	};
	g_autofree char *symbol = marker_symbol();

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		if (!copy_file(root, dir, files[i], error))
			return false;
	gp_array_for_each(struct gp_event_format, format, tracing->events) {
		g_autofree char *name = g_strdup_printf("events/%s/%s/format", format->system,
							format->name);

		if (!save_file(dir, name, format->text, error))
			return false;
	}
	return save_file(dir, "kallsyms", symbol, error);
}

static void prepare_child(void *data)
{
	const struct clock_files *clock = data;

	/* Out of reach of the terminal's Ctrl-C. */
	setsid();
	/* trace-cmd labels the file with the main buffer's clock, so show it ours there. */
	if (!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
		mount(clock->ours, clock->main, NULL, MS_BIND, NULL);
}

/* trace-cmd either leaves the disk full, or removes what it wrote and says why. */
static bool ran_out_of_space(const char *dir, const char *said)
{
	struct statvfs disk;

	return (!statvfs(dir, &disk) && !disk.f_bavail) || strstr(said, strerror(ENOSPC));
}

static bool run(char **argv, const char *dir, struct clock_files *clock, GError **error)
{
	g_autofree char *said = NULL;
	int status;

	if (!g_spawn_sync(dir, argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, prepare_child, clock, NULL,
			  &said, &status, error))
		return false;
	if (!status)
		return true;
	return ran_out_of_space(dir, said) ?
		       gp_fail(error, "%s", g_strerror(ENOSPC)) :
		       gp_fail(error, "trace-cmd restore failed; --text does without it:\n%s",
			       g_strchomp(said));
}

bool gp_assemble(const char *trace_cmd, const struct gp_tracing *tracing, const char *dir,
		 unsigned int cpus, const char *output, GError **error)
{
	const char *root = gp_tracing_root(error);
	g_autofree char *our_clock = g_build_filename(tracing->dir, "trace_clock", NULL);
	g_autofree char *main_clock = g_build_filename(root ?: "", "trace_clock", NULL);
	g_autofree char *target = g_canonicalize_filename(output, NULL);
	const char *const header[] = { trace_cmd, "restore",  "-c", "-t",	  ".",
				       "-k",	  "kallsyms", "-o", "header.dat", NULL };
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	struct clock_files clock = { our_clock, main_clock };
	g_auto(GStrv) join = NULL;

	g_strv_builder_add_many(words, trace_cmd, "restore", "-i", "header.dat", "-o", target,
				NULL);
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		g_autofree char *pages = g_strdup_printf(GP_PAGES_FILE, cpu);

		g_strv_builder_add(words, pages);
	}
	join = g_strv_builder_end(words);
	return root && copy_formats(tracing, root, dir, error) &&
	       run((char **)header, dir, &clock, error) && run(join, dir, &clock, error);
}
