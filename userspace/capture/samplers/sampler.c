// SPDX-License-Identifier: GPL-2.0
/*
 * The sampler asks for each dump itself rather than have the driver dump on a timer. A late
 * wake-up then makes a longer sample, where the driver's ring would have overflowed.
 */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "capture/files.h"
#include "capture/samplers/markers.h"
#include "capture/samplers/sampler.h"
#include "catalogue/dictionary.h"
#include "catalogue/names.h"
#include "util/error.h"

/* At the longest, a 32-bit count of cycles is still far from full. */
#define MIN_INTERVAL_MS 0.1
#define MAX_INTERVAL_MS 1000.0

/* The GPU's line is repeated, so that it survives in a ring buffer that wraps. */
#define DESCRIBE_EVERY_NS INT64_C(1000000000)

/* The best first. */
static const struct gp_source_type *const source_types[] = {
	&gp_kinstr_source,
	&gp_vinstr_source,
	&gp_panfrost_source,
	&gp_utgard_source,
};

struct gp_sampler {
	struct gp_source *source;
	char *gpu_name;
	GArray *names; /* struct gp_counter_name */
	int64_t interval_us;
	int marker_fd;
	bool monotonic;

	GThread *thread;
	GMutex lock;
	GCond wake;
	bool stopping; /* under the lock */

	/* The thread's, while it runs: */
	uint64_t sequence, dropped;
	int64_t described_ns;
	GError *error;
};

static void close_source(struct gp_source *source)
{
	if (!source)
		return;
	if (source->type->close)
		source->type->close(source);
	if (source->fd >= 0)
		close(source->fd);
	g_free(source->hardware.dev);
	g_free(source->path);
	g_free(source);
}

/* Of several failures the last is kept: a newer interface that is absent explains the least. */
static struct gp_source *probe(const struct gp_source_type *type, const char *path, GError **last)
{
	struct gp_source *source = g_malloc0(type->size);
	GError *error = NULL;

	source->type = type;
	source->path = g_strdup(path);
	source->fd = -1;
	if (type->probe(source, &error))
		return source;
	close_source(source);
	if (error) {
		g_clear_error(last);
		*last = error;
	}
	return NULL;
}

static struct gp_source *probe_paths(const struct gp_source_type *type, GError **last)
{
	g_auto(GStrv) paths = gp_glob("%s", type->paths);
	struct gp_source *source = NULL;

	for (char **path = paths; !source && *path; path++)
		source = probe(type, *path, last);
	return source;
}

static struct gp_source *find_source(const struct gp_sampler_options *options, GError **error)
{
	g_autoptr(GError) last = NULL;
	struct gp_source *source = NULL;
	bool known = false;

	for (size_t i = 0; !source && i < G_N_ELEMENTS(source_types); i++) {
		const struct gp_source_type *type = source_types[i];

		if (options->interface && g_ascii_strcasecmp(options->interface, type->name))
			continue;
		known = true;
		source = options->device ? probe(type, options->device, &last) :
					   probe_paths(type, &last);
	}
	if (source)
		return source;
	if (!known)
		gp_fail_usage(error, "'%s' is not kinstr_prfcnt, vinstr, panfrost or utgard",
			      options->interface);
	else if (last)
		g_propagate_error(error, g_steal_pointer(&last));
	else if (options->device)
		gp_fail(error, "%s is not a Mali GPU with counters to read", options->device);
	else
		gp_fail(error, "found no Mali GPU to read counters from, at %s, %s or %s",
			gp_vinstr_source.paths, gp_panfrost_source.paths, gp_utgard_source.paths);
	return NULL;
}

static void select_all(struct gp_source *source, const struct gp_dictionary *dictionary)
{
	gp_for_each_location(at) {
		/* Of a GPU that the catalogue lacks, take every word after the header. */
		bool wanted = dictionary->gpu ? !!dictionary->counters[at.block][at.offset] :
						!gp_block_is_utgard(at.block) && at.offset > 3;

		if (wanted && at.offset < source->hardware.block_words)
			source->selection.has[at.block][at.offset] = true;
	}
}

/* Names that the report would not know, or under which the user will look for the counter. */
static void keep_name(struct gp_sampler *sampler, struct gp_location at, const char *name)
{
	struct gp_counter_name kept = { at, g_intern_string(name) };

	g_array_append_val(sampler->names, kept);
}

static bool select_one(struct gp_sampler *sampler, struct gp_dictionary *dictionary,
		       const char *name, GError **error)
{
	struct gp_selection *selection = &sampler->source->selection;
	const struct gp_entry *entry;

	if (!g_ascii_strcasecmp(name, "all")) {
		select_all(sampler->source, dictionary);
		return true;
	}
	if (!g_ascii_strcasecmp(name, "advice")) {
		for (size_t i = 0; i < dictionary->rules->len; i++)
			gp_dictionary_select(dictionary, dictionary->rules->pdata[i], selection);
		return true;
	}
	entry = gp_dictionary_find(dictionary, name) ?: gp_dictionary_find_rule(dictionary, name);
	if (!entry)
		return gp_dictionary_fail_unknown(dictionary, name, error);
	gp_dictionary_select(dictionary, entry, selection);
	for (size_t i = 0; entry->is.located && i < entry->aliases->len; i++)
		if (!g_ascii_strcasecmp(name, entry->aliases->pdata[i]))
			keep_name(sampler, entry->is.at, entry->aliases->pdata[i]);
	return true;
}

static bool select_counters(struct gp_sampler *sampler, struct gp_dictionary *dictionary,
			    const char *list, GError **error)
{
	g_auto(GStrv) names = gp_names_split(list);
	const struct gp_source *source = sampler->source;
	bool any = false;

	for (char **name = names; *name; name++)
		if (!select_one(sampler, dictionary, *name, error))
			return false;
	gp_for_each_location(at) {
		const struct gp_entry *entry;

		if (!source->selection.has[at.block][at.offset])
			continue;
		entry = gp_dictionary_at(dictionary, at);
		if (at.offset >= source->hardware.block_words)
			return gp_fail_usage(error,
					     "%s is at offset %u, and %s reads only %u words",
					     entry->is.name, at.offset, source->type->name,
					     source->hardware.block_words);
		if (entry->named && entry->is.origin != GP_ORIGIN_SHIPPED)
			keep_name(sampler, at, entry->is.name);
		any = true;
	}
	return any || gp_fail_usage(error, "'%s' names no counter of %s; try 'all'", list,
				    sampler->gpu_name);
}

static bool prepare(struct gp_sampler *sampler, const struct gp_catalogue *catalogue,
		    const struct gp_sampler_options *options, GError **error)
{
	const struct gp_hardware *hardware;
	struct gp_dictionary *dictionary;
	const struct gp_gpu *gpu;
	bool ok;

	sampler->source = find_source(options, error);
	if (!sampler->source)
		return false;
	hardware = &sampler->source->hardware;
	gpu = hardware->name ? gp_catalogue_gpu_by_name(catalogue, hardware->name, NULL) :
			       gp_catalogue_gpu_by_id(catalogue, hardware->id);
	sampler->gpu_name = gpu ? g_strdup(gpu->name) : g_strdup_printf("GPU 0x%x", hardware->id);
	dictionary = gp_dictionary_new(catalogue, gpu);
	ok = select_counters(sampler, dictionary, options->counters, error);
	gp_dictionary_free(dictionary);
	return ok && sampler->source->type->enable(sampler->source, error);
}

struct gp_sampler *gp_sampler_open(const struct gp_sampler_options *options, GError **error)
{
	double interval_ms = options->interval_ms ?: GP_SAMPLER_DEFAULT_INTERVAL_MS;
	struct gp_catalogue *catalogue;
	struct gp_sampler *sampler;

	if (!(interval_ms >= MIN_INTERVAL_MS && interval_ms <= MAX_INTERVAL_MS)) {
		gp_fail_usage(error, "--interval takes %g to %g milliseconds", MIN_INTERVAL_MS,
			      MAX_INTERVAL_MS);
		return NULL;
	}
	catalogue = gp_catalogue_load(options->catalogues, error);
	if (!catalogue)
		return NULL;
	sampler = g_new0(struct gp_sampler, 1);
	sampler->names = g_array_new(FALSE, FALSE, sizeof(struct gp_counter_name));
	sampler->interval_us = interval_ms * 1000;
	g_mutex_init(&sampler->lock);
	g_cond_init(&sampler->wake);
	if (!prepare(sampler, catalogue, options, error))
		g_clear_pointer(&sampler, gp_sampler_close);
	gp_catalogue_free(catalogue);
	return sampler;
}

static bool describe_gpu(struct gp_sampler *sampler)
{
	sampler->described_ns = gp_now_ns();
	return gp_markers_write_gpu(sampler->marker_fd, sampler->source, sampler->names);
}

static void discard_sample(struct gp_source *source, const struct gp_sample *sample)
{
}

static void write_sample(struct gp_source *source, const struct gp_sample *sample)
{
	struct gp_sampler *sampler = source->sampler;

	if (gp_now_ns() - sampler->described_ns > DESCRIBE_EVERY_NS)
		describe_gpu(sampler);
	if (!sample || !gp_markers_write_sample(sampler->marker_fd, sample, sampler->sequence,
						sampler->monotonic)) {
		gp_markers_write_loss(sampler->marker_fd, sampler->sequence);
		sampler->dropped++;
	}
	sampler->sequence++;
}

/* Returns whether to go on after this sample. */
static bool wait_until(struct gp_sampler *sampler, int64_t due_us)
{
	bool more;

	g_mutex_lock(&sampler->lock);
	while (!sampler->stopping && g_cond_wait_until(&sampler->wake, &sampler->lock, due_us))
		;
	more = !sampler->stopping;
	g_mutex_unlock(&sampler->lock);
	return more;
}

static gpointer sample_until_stopped(gpointer data)
{
	struct gp_sampler *sampler = data;
	int64_t due_us = g_get_monotonic_time();
	bool more;

	do {
		due_us += sampler->interval_us;
		if (due_us < g_get_monotonic_time())
			due_us = g_get_monotonic_time() + sampler->interval_us;
		more = wait_until(sampler, due_us);
	} while (sampler->source->type->read(sampler->source, &sampler->error) && more);
	return NULL;
}

bool gp_sampler_start(struct gp_sampler *sampler, int marker_fd, bool monotonic, GError **error)
{
	struct gp_source *source = sampler->source;
	sigset_t all, before;

	sampler->marker_fd = marker_fd;
	sampler->monotonic = monotonic;
	if (!describe_gpu(sampler))
		return gp_fail(error, "cannot write to trace_marker: %s", g_strerror(errno));

	/* What was counted before now is no part of the recording. */
	source->sampler = sampler;
	source->last_ns = gp_now_ns();
	source->emit = discard_sample;
	if (!source->type->read(source, error))
		return false;
	source->emit = write_sample;

	/* Signals are for the caller's thread, and would cut a dump short. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	sampler->thread = g_thread_try_new("counters", sample_until_stopped, sampler, error);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return sampler->thread;
}

bool gp_sampler_stop(struct gp_sampler *sampler, GError **error)
{
	if (!sampler->thread)
		return true;
	g_mutex_lock(&sampler->lock);
	sampler->stopping = true;
	g_cond_signal(&sampler->wake);
	g_mutex_unlock(&sampler->lock);
	g_thread_join(g_steal_pointer(&sampler->thread));
	describe_gpu(sampler);
	if (!sampler->error)
		return true;
	g_propagate_error(error, g_steal_pointer(&sampler->error));
	return false;
}

char *gp_sampler_describe(const struct gp_sampler *sampler)
{
	const struct gp_source *source = sampler->source;

	return g_strdup_printf("%s with %d cores, through %s: %" PRIu64 " samples, %" PRIu64
			       " dropped",
			       sampler->gpu_name, __builtin_popcountll(source->hardware.core_mask),
			       source->type->name, sampler->sequence - sampler->dropped,
			       sampler->dropped);
}

void gp_sampler_close(struct gp_sampler *sampler)
{
	if (!sampler)
		return;
	gp_sampler_stop(sampler, NULL);
	close_source(sampler->source);
	g_mutex_clear(&sampler->lock);
	g_cond_clear(&sampler->wake);
	g_array_unref(sampler->names);
	g_free(sampler->gpu_name);
	g_free(sampler);
}
