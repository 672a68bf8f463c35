// SPDX-License-Identifier: GPL-2.0
/*
 * "trace-cmd restore" puts an instance's pages in the file's main buffer, where
 * every reader looks. It takes the events' formats from a folder that stands in
 * for tracefs, and holds only those recorded.
 */
#include "capture/tracefs/assemble.h"

#include <errno.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <tracefs.h>
#include <unistd.h>

#include "capture/files.h"
#include "capture/procfs.h"
#include "util/error.h"

struct job {
	const char *work;
	char *our_clock;
	char *main_clock;
};

/* Whole or not at all: trace-cmd would refuse half a format. */
static bool save_file(const char *dir, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(dir, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);

	if (!g_mkdir_with_parents(parent, 0700) &&
	    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
		return true;
	errno = errno == ENOENT ? ENOSPC : errno;
	return false;
}

static bool copy_file(struct tracefs_instance *instance, const char *dir, const char *name)
{
	g_autofree char *text = tracefs_instance_file_read(instance, name, NULL);

	return !text || save_file(dir, name, text);
}

bool gp_assemble_describe(const char *dir, const struct gp_tracing *tracing, guint first)
{
	static const char *const files[] = {
		"events/header_page",
		"events/header_event",
		"events/ftrace/print/format",
		"events/ftrace/raw_data/format",
		"saved_cmdlines",
		"printk_formats",
	};
	bool ok = first || copy_file(tracing->instance, dir, "trace_clock");

	for (size_t i = 0; !first && i < G_N_ELEMENTS(files); i++)
		ok = ok && copy_file(NULL, dir, files[i]);
	for (guint i = first; ok && i < tracing->events->len; i++) {
		const struct gp_event_format *format = &g_array_index(tracing->events,
								      struct gp_event_format, i);
		g_autofree char *name = g_strdup_printf("events/%s/%s/format", format->system,
							format->name);

		ok = save_file(dir, name, format->text);
	}
	return ok;
}

static void prepare_child(void *data)
{
	const struct job *job = data;

	/* Out of reach of the terminal's Ctrl-C. */
	setsid();
	/* trace-cmd labels the file with the main buffer's clock, so show it ours there. */
	if (!unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
		mount(job->our_clock, job->main_clock, NULL, MS_BIND, NULL);
}

/* trace-cmd either leaves the disk full, or removes what it wrote and says why. */
static bool ran_out_of_space(const char *dir, const char *said)
{
	struct statvfs disk;

	return (!statvfs(dir, &disk) && !disk.f_bavail) || strstr(said, strerror(ENOSPC));
}

static bool run(struct job *job, const char *const *argv, GError **error)
{
	g_autofree char *said = NULL;
	int status;

	if (!g_spawn_sync(job->work, (char **)argv, NULL,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, prepare_child, job,
			  NULL, &said, &status, error))
		return false;
	if (!status)
		return true;
	return ran_out_of_space(job->work, said) ?
		       gp_fail(error, "%s", g_strerror(ENOSPC)) :
		       gp_fail(error, "trace-cmd %s failed; --text does without it:\n%s", argv[1],
			       g_strchomp(said));
}

/* A full disk or SIGKILL can leave a part of a page, which would spoil the rest. */
static void add_pages(GStrvBuilder *words, const char *dir)
{
	for (unsigned int cpu = 0;; cpu++) {
		g_autofree char *path = g_strdup_printf("%s/" GP_PAGES_FILE, dir, cpu);
		struct stat file;

		if (stat(path, &file))
			return;
		if (!(file.st_size % getpagesize()) ||
		    !truncate(path, file.st_size - file.st_size % getpagesize()))
			g_strv_builder_add(words, path);
	}
}

char *gp_assemble(const char *dir, const char *work, GError **error)
{
	g_autofree char *parts = g_canonicalize_filename(dir, NULL);
	g_autofree char *our_clock = g_build_filename(parts, "trace_clock", NULL);
	g_autofree char *main_clock = g_build_filename(tracefs_tracing_dir() ?: "", "trace_clock",
						       NULL);
	const char *const header[] = { "trace-cmd", "restore",	"-c", "-t",	    parts,
				       "-k",	    "kallsyms", "-o", "header.dat", NULL };
	static const char *const compress[] = { "trace-cmd", "convert",	  "--compression",
						"any",	     "-i",	  "whole.dat",
						"-o",	     "small.dat", NULL };
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	struct job job = { work, our_clock, main_clock };
	g_auto(GStrv) join = NULL;

	g_strv_builder_add_many(words, "trace-cmd", "restore", "-i", "header.dat", "-o",
				"whole.dat", NULL);
	add_pages(words, parts);
	join = g_strv_builder_end(words);
	if (!save_file(work, "kallsyms", gp_proc_kernel_symbols())) {
		gp_fail(error, "%s", g_strerror(errno));
		return NULL;
	}
	if (!run(&job, header, error) || !run(&job, (const char *const *)join, error))
		return NULL;
	/* trace-cmd compresses from version 3 on. */
	return g_build_filename(work, run(&job, compress, NULL) ? "small.dat" : "whole.dat", NULL);
}
