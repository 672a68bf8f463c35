// SPDX-License-Identifier: GPL-2.0
#include "capture/flight.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/files.h"
#include "capture/tracefs/spool.h"
#include "util/error.h"

#define STRETCHES 5
#define MIN_STRETCH_NS 500000000
/* The events may take this share of the machine's memory. */
#define MEMORY_SHARE 8
/* Saving should not be the cause of the next stutter. */
#define SAVING_NICE 10

struct stretch {
	int64_t start_ns;
	uint64_t bytes;
	GPtrArray *batches;
};

struct gp_flight {
	const struct gp_record_options *options;
	const struct gp_user *owner;
	bool text;
	char *stem; /* a file is STEM.NUMBER, then the extension */
	const char *extension;
	unsigned int number;
	GQueue files; /* the paths that this run has saved, oldest first */

	GQueue stretches; /* oldest first */
	uint64_t bytes;
	uint64_t max_bytes;
	bool overflowed;

	/* The thread's, until it has set @done. */
	GThread *thread;
	struct gp_spool *spool;
	GPtrArray *batches;
	bool last;
	GError *error;
	int done;
};

/* Numbers go on from an earlier run's, whose files are never replaced or removed. */
static unsigned int highest_number(const struct gp_flight *flight)
{
	g_autofree char *folder = g_path_get_dirname(flight->stem);
	g_autofree char *prefix = g_strconcat(gp_basename(flight->stem), ".", NULL);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	unsigned long highest = 0, number;
	const char *name;
	char *end;

	while (dir && (name = g_dir_read_name(dir))) {
		if (!g_str_has_prefix(name, prefix))
			continue;
		number = strtoul(name + strlen(prefix), &end, 10);
		if (number < INT_MAX && g_str_equal(end, flight->extension))
			highest = MAX(highest, number);
	}
	return highest;
}

static void begin_stretch(struct gp_flight *flight)
{
	struct stretch *stretch = g_new0(struct stretch, 1);

	stretch->start_ns = gp_now_ns();
	stretch->batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	g_queue_push_tail(&flight->stretches, stretch);
}

static void forget_stretch(struct gp_flight *flight)
{
	struct stretch *stretch = g_queue_pop_head(&flight->stretches);

	flight->bytes -= stretch->bytes;
	g_ptr_array_unref(stretch->batches);
	g_free(stretch);
}

struct gp_flight *gp_flight_open(const struct gp_record_options *options, const char *output,
				 bool text, const struct gp_user *owner, GError **error)
{
	const char *dot = strrchr(gp_basename(output), '.');
	struct gp_flight *flight;
	struct gp_spool *trial;
	struct stat file;

	if (g_str_equal(output, "-") || (!stat(output, &file) && !S_ISREG(file.st_mode))) {
		gp_fail_usage(error, "--keep-last writes numbered files, and %s names no file",
			      output);
		return NULL;
	}
	trial = gp_spool_open(output, text, error);
	if (!trial)
		return NULL;
	gp_spool_close(trial, false);

	flight = g_new0(struct gp_flight, 1);
	flight->options = options;
	flight->owner = owner;
	flight->text = text;
	flight->extension = dot && dot > gp_basename(output) ? dot : "";
	flight->stem = g_strndup(output, strlen(output) - strlen(flight->extension));
	flight->max_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize() / MEMORY_SHARE;
	begin_stretch(flight);
	return flight;
}

void gp_flight_close(struct gp_flight *flight)
{
	if (!flight)
		return;
	gp_flight_wait(flight, NULL);
	while (flight->stretches.length)
		forget_stretch(flight);
	g_queue_clear_full(&flight->files, g_free);
	g_free(flight->stem);
	g_free(flight);
}

void gp_flight_add(struct gp_flight *flight, GPtrArray *batch)
{
	struct stretch *stretch = g_queue_peek_tail(&flight->stretches);

	g_ptr_array_add(stretch->batches, g_ptr_array_ref(batch));
	for (guint i = 0; i < batch->len; i++) {
		stretch->bytes += g_bytes_get_size(batch->pdata[i]);
		flight->bytes += g_bytes_get_size(batch->pdata[i]);
	}
}

bool gp_flight_turn(struct gp_flight *flight, bool hold)
{
	const struct stretch *newest = g_queue_peek_tail(&flight->stretches), *second;
	int64_t keep_ns = flight->options->keep_last_ns, now_ns = gp_now_ns();
	bool due = now_ns - newest->start_ns >= MAX(keep_ns / STRETCHES, MIN_STRETCH_NS) ||
		   newest->bytes > flight->max_bytes / STRETCHES;

	if (due)
		begin_stretch(flight);
	while ((second = g_queue_peek_nth(&flight->stretches, 1))) {
		bool needed = hold || second->start_ns > now_ns - keep_ns;

		if (needed && flight->bytes <= flight->max_bytes)
			break;
		if (needed && !flight->overflowed)
			gp_message(
				"the events fill an eighth of memory, so less than --keep-last is kept");
		flight->overflowed |= needed;
		forget_stretch(flight);
	}
	return due;
}

static void *save(void *data)
{
	struct gp_flight *flight = data;
	const char *path = gp_spool_output(flight->spool);
	bool ok = true;

	/* On Linux, this thread's and its children's alone. */
	if (!flight->last)
		setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), SAVING_NICE));
	for (guint i = 0; ok && i < flight->batches->len; i++)
		ok = gp_spool_write(flight->spool, flight->batches->pdata[i], &flight->error);
	g_ptr_array_unref(flight->batches);
	if (ok && gp_spool_save(flight->spool, flight->owner, &flight->error)) {
		gp_message("saved %s; read it with: gpuprof-report %s", path, path);
		g_queue_push_tail(&flight->files, g_strdup(path));
	}
	/* The file from the end of the recording must not push out one that caught something. */
	if (!flight->last && flight->files.length > flight->options->keep_files) {
		g_autofree char *oldest = g_queue_pop_head(&flight->files);

		unlink(oldest);
	}
	g_atomic_int_set(&flight->done, true);
	return NULL;
}

bool gp_flight_save(struct gp_flight *flight, const struct gp_tracing *tracing, bool last,
		    GError **error)
{
	g_autofree char *path = NULL;

	flight->number = MAX(flight->number, highest_number(flight)) + 1;
	path = g_strdup_printf("%s.%u%s", flight->stem, flight->number, flight->extension);
	flight->spool = gp_spool_open(path, flight->text, error);
	if (!flight->spool || !gp_spool_describe(flight->spool, tracing, error)) {
		gp_spool_close(g_steal_pointer(&flight->spool), false);
		return false;
	}
	flight->batches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	for (const GList *link = flight->stretches.head; link; link = link->next) {
		const GPtrArray *batches = ((struct stretch *)link->data)->batches;

		for (guint i = 0; i < batches->len; i++)
			g_ptr_array_add(flight->batches, g_ptr_array_ref(batches->pdata[i]));
	}
	flight->last = last;
	flight->done = false;
	flight->thread = g_thread_try_new("save", save, flight, NULL);
	if (!flight->thread)
		save(flight);
	return true;
}

bool gp_flight_is_saving(struct gp_flight *flight)
{
	return flight->spool && !g_atomic_int_get(&flight->done);
}

bool gp_flight_wait(struct gp_flight *flight, GError **error)
{
	if (flight->thread)
		g_thread_join(g_steal_pointer(&flight->thread));
	gp_spool_close(g_steal_pointer(&flight->spool), true);
	if (!flight->error)
		return true;
	g_propagate_error(error, g_steal_pointer(&flight->error));
	return false;
}
