// SPDX-License-Identifier: GPL-2.0
/* Chooses the streams of a report, and collects the times of their marks. */

#include <stdlib.h>

#include "analysis/frames/programs.h"
#include "analysis/frames/repeats.h"
#include "analysis/steps.h"
#include "util/error.h"

#define ENGINE_PREFIX "engine:"
#define ESTIMATED_STREAMS 8

static bool in_window(const struct gp_report *report, int64_t time_ns)
{
	return time_ns >= report->start_ns && time_ns <= report->end_ns;
}

static struct gp_stream_report *stream_at(const struct gp_report *report, unsigned int index)
{
	return &g_array_index(report->streams, struct gp_stream_report, index);
}

static struct gp_stream_report *add_stream(struct gp_report *report, int device, uint32_t process,
					   size_t room)
{
	struct gp_stream_report stream = {
		.dev = device < 0 ? NULL : report->devices[device].name,
		.device = device < 0 ? GP_NONE : device,
		.recorded = GP_NONE,
		.tgid = gp_process_at(report->timeline, process)->tgid,
		.process = process,
		.owner = gp_owner_key(report, process),
		.late = g_array_new(FALSE, TRUE, sizeof(struct gp_late_group)),
		.marks_ns = g_new(int64_t, room),
		.engines = g_array_new(FALSE, FALSE, sizeof(struct gp_engine_share)),
		.slowest = g_array_new(FALSE, TRUE, sizeof(struct gp_slow_frame)),
		.columns = g_array_new(FALSE, FALSE, sizeof(unsigned int)),
	};

	g_array_append_val(report->streams, stream);
	return stream_at(report, report->streams->len - 1);
}

static bool mark_counts(const struct gp_report *report, const struct gp_mark *mark)
{
	return in_window(report, mark->time_ns) && gp_mark_in_scope(report, mark);
}

static void add_recorded_streams(struct gp_report *report, char **sources)
{
	const struct gp_timeline *timeline = report->timeline;
	g_autofree size_t *marks = g_new0(size_t, timeline->streams->len);
	g_autofree int *index = g_new(int, timeline->streams->len);

	gp_array_for_each(const struct gp_mark, mark, timeline->marks)
		marks[mark->stream] += mark_counts(report, mark);

	for (unsigned int i = 0; i < timeline->streams->len; i++) {
		const struct gp_stream *recorded = &g_array_index(timeline->streams,
								  struct gp_stream, i);
		struct gp_stream_report *stream;

		index[i] = GP_NONE;
		if (!marks[i] ||
		    (sources && !g_strv_contains((const char *const *)sources, recorded->source)))
			continue;
		index[i] = report->streams->len;
		stream = add_stream(report, recorded->device, recorded->process, marks[i]);
		stream->recorded = i;
		stream->mark_rows = g_new(uint32_t, marks[i]);
		stream->source = recorded->source;
		stream->label = recorded->label;
		stream->surface = recorded->surface;
		stream->spans_jobs = recorded->spans_jobs;
		stream->stream = recorded->stream;
		stream->display = recorded->display;
		if (stream->tgid > 0)
			stream->comm = gp_process_name(gp_process_at(timeline, recorded->process));
	}

	gp_array_for_each(const struct gp_mark, mark, timeline->marks) {
		struct gp_stream_report *stream;

		if (index[mark->stream] == GP_NONE || !mark_counts(report, mark))
			continue;
		stream = stream_at(report, index[mark->stream]);
		stream->mark_rows[stream->marks] = mark - (struct gp_mark *)timeline->marks->data;
		stream->marks_ns[stream->marks++] = mark->time_ns;
	}
}

static int compare_times(const void *a, const void *b)
{
	return GP_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* Jobs end in the order of their start, except on a class. qsort() would take memory. */
static void sort_marks(struct gp_stream_report *stream)
{
	for (size_t i = 1; i < stream->marks; i++) {
		if (stream->marks_ns[i] < stream->marks_ns[i - 1]) {
			qsort(stream->marks_ns, stream->marks, sizeof(int64_t), compare_times);
			return;
		}
	}
}

static bool ends_job_on(const struct gp_report *report, const struct gp_run *run,
			unsigned int engine)
{
	int64_t from_ns, to_ns;

	return run->engine == engine && gp_run_clip(report, run, &from_ns, &to_ns) &&
	       gp_run_ends_job(report, run);
}

static uint64_t *context_of(const struct gp_report *report, const struct gp_run *run)
{
	return &g_array_index(report->timeline->jobs, struct gp_job, run->job).ctx;
}

/*
 * A stream for each process that has jobs on @engine, and one for all that have no pid. Or with
 * @only, just that process's, and with @ctx, just that context's jobs.
 */
static void add_engine_streams(struct gp_report *report, unsigned int engine,
			       const struct gp_process_report *only, const uint64_t *ctx)
{
	g_autofree char *source = g_strconcat(ENGINE_PREFIX, report->engines[engine].name, NULL);
	g_autoptr(GHashTable) by_owner = g_hash_table_new(NULL, NULL);
	g_autofree struct gp_stream_report **by_thread = NULL;
	unsigned int first = report->streams->len;
	bool has_pidless = false;

	gp_array_for_each(const struct gp_process_report, process, report->processes) {
		bool pidless = process->tgid < 0;

		gp_array_for_each(const struct gp_engine_share, share, process->engines) {
			struct gp_stream_report *stream;

			if (share->engine != engine || !share->jobs || (pidless && has_pidless) ||
			    (only && process != only))
				continue;
			has_pidless |= pidless;
			stream = add_stream(report, report->engines[engine].device, process->row,
					    pidless ? report->engines[engine].jobs : share->jobs);
			stream->source = g_intern_string(source);
			stream->by_jobs = true;
			stream->estimated = only;
		}
	}
	for (unsigned int i = first; i < report->streams->len; i++)
		g_hash_table_insert(by_owner, stream_at(report, i)->owner, stream_at(report, i));
	by_thread = g_new(struct gp_stream_report *, report->timeline->threads->len);
	for (uint32_t i = 0; i < report->timeline->threads->len; i++)
		by_thread[i] = g_hash_table_lookup(by_owner, gp_thread_owner(report, i));

	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		struct gp_stream_report *stream = by_thread[run->thread];

		if (stream && ends_job_on(report, run, engine) &&
		    (!ctx || *ctx == *context_of(report, run)))
			stream->marks_ns[stream->marks++] = run->end_ns;
	}
	for (unsigned int i = first; i < report->streams->len; i++)
		sort_marks(stream_at(report, i));
}

/* The busiest of a process's video and fragment engines, or else of all; NULL if it has no jobs. */
static const struct gp_engine_share *frame_engine(const struct gp_report *report,
						  const struct gp_process_report *process)
{
	const struct gp_engine_share *best = NULL;

	gp_array_for_each(const struct gp_engine_share, share, process->engines) {
		const struct gp_engine_report *engine = &report->engines[share->engine];

		if (share->jobs < 2 || engine->activity)
			continue;
		if (gp_engine_kind(engine->name).ends_frames)
			return share;
		best = best ?: share;
	}
	return best;
}

/* The context in which a process ended the most jobs on @engine; of equals, the last to do so. */
static const uint64_t *main_context(const struct gp_report *report, unsigned int engine,
				    const struct gp_process_report *process)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
	void *owner = gp_owner_key(report, process->row);
	const uint64_t *best = NULL;
	size_t most = 0;

	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		uint64_t *ctx;
		size_t count;

		if (!ends_job_on(report, run, engine) ||
		    gp_thread_owner(report, run->thread) != owner)
			continue;
		ctx = context_of(report, run);
		count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, ctx)) + 1;
		g_hash_table_insert(counts, ctx, GSIZE_TO_POINTER(count));
		if (count >= most) {
			most = count;
			best = ctx;
		}
	}
	return best;
}

static void estimate_for(struct gp_report *report, const struct gp_process_report *process)
{
	const struct gp_engine_share *share = frame_engine(report, process);
	struct gp_stream_report *stream;

	if (!share)
		return;
	/*
	 * A video engine's job is a picture, however those come: encoders take them in pairs. But
	 * a transcoder's decoder and encoder, each with its own context, see the same pictures.
	 */
	if (gp_is_codec(report->engines[share->engine].name)) {
		add_engine_streams(report, share->engine, process,
				   main_context(report, share->engine, process));
		return;
	}
	add_engine_streams(report, share->engine, process, NULL);
	stream = stream_at(report, report->streams->len - 1);
	if (!gp_keep_repeating(stream->marks_ns, &stream->marks))
		g_array_set_size(report->streams, report->streams->len - 1);
}

/* With no marks in the window, jobs stand in for the busiest processes that have none outside it. */
static void estimate_all(struct gp_report *report)
{
	const struct gp_timeline *timeline = report->timeline;
	g_autofree bool *marked = g_new0(bool, timeline->processes->len);
	unsigned int count = 0;
	bool pidless = false;

	gp_array_for_each(const struct gp_mark, mark, timeline->marks)
		marked[g_array_index(timeline->streams, struct gp_stream, mark->stream).process] |=
			!in_window(report, mark->time_ns);
	gp_array_for_each(const struct gp_process_report, process, report->processes) {
		if (!marked[process->row] && !(process->tgid < 0 && pidless) &&
		    count++ < ESTIMATED_STREAMS)
			estimate_for(report, process);
		pidless |= process->tgid < 0;
	}
}

/* A game with no marks must not hide behind its compositor, or behind a video that plays beside it. */
static bool is_hidden(const struct gp_report *report, const struct gp_process_report *top)
{
	g_autofree bool *major = g_new0(bool, report->timeline->processes->len);

	if (!top || top->tgid <= 0 || report->program || report->is_compositor[top->row])
		return false;
	gp_array_for_each(const struct gp_process_report, process, report->processes)
		major[process->row] = process->busy_ns >= top->busy_ns / 10;
	gp_array_for_each(const struct gp_stream_report, stream, report->streams) {
		if (!report->is_compositor[stream->process] &&
		    (major[stream->process] ||
		     !(stream->display ? stream->tgid > 0 : !strcmp(stream->source, "va"))))
			return false;
	}
	return true;
}

static void estimate_frames(struct gp_report *report)
{
	bool any = false;

	gp_array_for_each(const struct gp_stream_report, stream, report->streams)
		any |= stream->marks > 1;
	if (!any)
		estimate_all(report);
	else if (is_hidden(report, gp_top_process(report)))
		estimate_for(report, gp_top_process(report));
}

static bool has_source(const struct gp_report *report, const char *source)
{
	gp_array_for_each(const struct gp_stream_report, stream, report->streams) {
		if (!strcmp(stream->source, source))
			return true;
	}
	return false;
}

static void add_engine_source(struct gp_report *report, const char *source)
{
	if (!g_str_has_prefix(source, ENGINE_PREFIX) || has_source(report, source))
		return;
	for (size_t i = 0; i < report->n_engines; i++) {
		if (!strcmp(report->engines[i].name, source + strlen(ENGINE_PREFIX)))
			add_engine_streams(report, i, NULL, NULL);
	}
}

static void add_choice(GHashTable *seen, GString *list, char *source)
{
	if (g_hash_table_add(seen, source))
		g_string_append_printf(list, "%s%s", list->len ? ", " : "", source);
}

static bool fail_no_marks(const struct gp_report *report, const char *source, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GString) list = g_string_new(NULL);

	gp_array_for_each(const struct gp_mark, mark, report->timeline->marks) {
		const char *name = g_array_index(report->timeline->streams, struct gp_stream,
						 mark->stream)
					   .source;

		if (mark_counts(report, mark) && !g_hash_table_contains(seen, name))
			add_choice(seen, list, g_strdup(name));
	}
	for (size_t i = 0; i < report->n_engines; i++) {
		if (report->engines[i].jobs)
			add_choice(seen, list,
				   g_strconcat(ENGINE_PREFIX, report->engines[i].name, NULL));
	}
	return gp_fail(error, "--frames %s finds no frames%s%s\nThe sources with frames are: %s",
		       source, report->scope ? " of " : "", report->scope ?: "",
		       list->len ? list->str : "none");
}

bool gp_find_streams(struct gp_report *report, const struct gp_report_options *options,
		     GError **error)
{
	add_recorded_streams(report, options->frames);
	gp_find_programs(report, options);
	if (!options->frames)
		estimate_frames(report);
	for (char **source = options->frames; source && *source; source++) {
		add_engine_source(report, *source);
		if (!has_source(report, *source))
			return fail_no_marks(report, *source, error);
	}
	return true;
}
