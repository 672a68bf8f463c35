// SPDX-License-Identifier: GPL-2.0
/* A builder's life. Its end chooses among the witnesses, merges streams, and drops what is unused. */
#include "timeline/jobs.h"
#include "timeline/sort.h"
#include "timeline/state.h"
#include "timeline/tables.h"
#include "util/error.h"

#define DROPPED UINT32_MAX

struct gp_builder *gp_builder_new(void)
{
	struct gp_builder *builder = g_new0(struct gp_builder, 1);

	builder->timeline = gp_timeline_new();
	builder->timeline->first_ns = INT64_MAX;
	gp_names_init(&builder->names);
	builder->buffers = g_array_new(FALSE, TRUE, sizeof(struct gp_buffer));
	builder->strays = g_array_new(FALSE, FALSE, sizeof(struct gp_stray));
	builder->missing = g_array_new(FALSE, FALSE, sizeof(struct gp_missing));
	builder->unfinished = g_array_new(FALSE, FALSE, sizeof(struct gp_unfinished));
	builder->strings = g_string_chunk_new(256);
	builder->job_pool = gp_job_pool_new(builder);
	return builder;
}

void gp_builder_free(struct gp_builder *builder)
{
	for (int i = 0; i < GP_WITNESSES; i++)
		g_clear_pointer(&builder->alignments[i].anchors, g_array_unref);
	g_clear_pointer(&builder->named_clocks, g_array_unref);
	g_clear_pointer(&builder->named_pmu, g_array_unref);
	gp_job_pool_free(builder->job_pool);
	g_string_chunk_free(builder->strings);
	g_array_unref(builder->unfinished);
	g_array_unref(builder->missing);
	g_array_unref(builder->strays);
	g_array_unref(builder->buffers);
	gp_names_clear(&builder->names);
	gp_timeline_free(builder->timeline);
	g_free(builder->error);
	g_free(builder);
}

/* Applies the rules of enum gp_witness. */
static void choose_engines(struct gp_builder *builder)
{
	const struct gp_engine *engines = (void *)builder->timeline->engines->data;
	uint32_t count = builder->timeline->engines->len;
	struct gp_engine_draft *drafts = builder->engines;
	uint64_t runs[GP_WITNESSES] = {}, scheduled_jobs = 0, twin_jobs = 0;
	bool twin[GP_MAX_ENGINES] = {};

	for (uint32_t i = 0; i < count; i++) {
		for (uint32_t j = 0; j < count && drafts[i].witness == GP_WITNESS_DRIVER; j++)
			twin[i] |= drafts[j].witness == GP_WITNESS_SCHEDULED &&
				   !strcmp(engines[i].name, engines[j].name);
		runs[drafts[i].witness] += drafts[i].runs;
		twin_jobs += twin[i] ? drafts[i].jobs : 0;
		scheduled_jobs += drafts[i].witness == GP_WITNESS_SCHEDULED ? drafts[i].jobs : 0;
	}
	for (uint32_t i = 0; i < count; i++) {
		struct gp_engine_draft *draft = &drafts[i];

		if (runs[GP_WITNESS_HARDWARE])
			draft->dropped = draft->witness != GP_WITNESS_HARDWARE;
		else if (runs[GP_WITNESS_MODULE])
			draft->dropped = draft->witness != GP_WITNESS_MODULE;
		else if (draft->witness == GP_WITNESS_STAGES)
			draft->dropped = runs[GP_WITNESS_DRIVER] || runs[GP_WITNESS_SCHEDULED];
		else if (draft->witness == GP_WITNESS_ACTIVITY)
			draft->dropped = runs[GP_WITNESS_DRIVER] || runs[GP_WITNESS_SCHEDULED] ||
					 runs[GP_WITNESS_STAGES];
		else if (twin_jobs && twin_jobs >= scheduled_jobs)
			draft->dropped = draft->witness == GP_WITNESS_SCHEDULED;
		else
			draft->dropped = twin[i];
		draft->dropped |= draft->doubtful && !draft->runs;
	}
	if (runs[GP_WITNESS_MODULE] || !(runs[GP_WITNESS_DRIVER] + runs[GP_WITNESS_SCHEDULED]))
		return;
	for (uint32_t i = 0; i < builder->timeline->devices->len; i++)
		if (builder->unseen_drivers >> i & 1)
			g_clear_pointer(&g_array_index(builder->timeline->devices, struct gp_device,
						       i)
						 .unseen,
					g_free);
}

static void finish_runs(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	const struct gp_thread *threads = (void *)timeline->threads->data;
	struct gp_process *processes = (void *)timeline->processes->data;
	struct gp_run *runs = (void *)timeline->runs->data;
	struct gp_job *jobs = (void *)timeline->jobs->data;
	uint32_t kept = 0;

	gp_array_for_each(struct gp_run, run, timeline->runs) {
		struct gp_job *job = &jobs[run->job];

		if (builder->engines[run->engine].dropped)
			continue;
		/* A run may have begun before the trace's clock did. */
		run->end_ns = CLAMP(run->end_ns, 0, GP_MAX_TIME_NS);
		run->start_ns = CLAMP(run->start_ns, 0, run->end_ns);
		run->thread = job->thread;
		job->queued_ns = CLAMP(job->queued_ns, 0, run->start_ns);
		job->flags |= run->flags & GPUPROF_RUN_PARTIAL ? 0 : GP_JOB_FINISHED;
		processes[threads[run->thread].process].uses_gpu = true;
		if (run != &runs[kept++])
			runs[kept - 1] = *run;
	}
	g_array_set_size(timeline->runs, kept);
	gp_array_for_each(const struct gp_mark, mark, timeline->marks)
		processes[threads[mark->thread].process].uses_gpu = true;
}

/* Of one source, the flips of all processes compete, and otherwise the streams of each. */
static char *contest_of(const struct gp_stream *stream)
{
	return g_strdup_printf("%u %s", stream->display ? GP_NO_ROW : stream->process,
			       stream->source);
}

static void drop_outranked(struct gp_builder *builder, bool *used)
{
	g_autoptr(GHashTable) best = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const struct gp_stream *streams = (void *)builder->timeline->streams->data;

	for (int pass = 0; pass < 2; pass++) {
		for (uint32_t i = 0; i < builder->timeline->streams->len; i++) {
			g_autofree char *contest = contest_of(&streams[i]);
			struct gp_stream_draft *draft = &builder->streams[i];
			const struct gp_stream_draft *rival = g_hash_table_lookup(best, contest);

			if (used[i] && (!rival || draft->rank < rival->rank))
				g_hash_table_insert(best, g_steal_pointer(&contest), draft);
			else if (rival && rival->rank < draft->rank)
				used[i] = false;
		}
	}
}

static void finish_streams(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	struct gp_stream *streams = (void *)timeline->streams->data;
	struct gp_mark *marks = (void *)timeline->marks->data;
	uint32_t count = timeline->streams->len, kept = 0;
	g_autofree uint32_t *map = g_new(uint32_t, count);
	g_autofree bool *used = g_new0(bool, count);
	int32_t only_device = gp_only_device(builder);

	for (uint32_t i = 0; i < count; i++)
		streams[i].process = gp_thread_at(timeline, builder->streams[i].thread)->process;
	for (uint32_t i = 0; i < timeline->marks->len; i++)
		used[marks[i].stream] = true;
	drop_outranked(builder, used);
	gp_drop_layered_presents(builder, used);
	for (uint32_t i = 0; i < count; i++)
		map[i] = used[i] ? i : DROPPED;

	for (uint32_t i = 0; i < count; i++) {
		struct gp_stream stream = streams[i];
		struct gp_name name = { GP_NAME_MERGED_STREAM,
					{ stream.device, stream.process, stream.stream },
					gp_text_of(stream.source) };

		if (map[i] != DROPPED && !gp_names_find(&builder->names, &name)) {
			if (stream.device < 0)
				stream.device = only_device;
			streams[kept] = stream;
			map[i] = gp_names_add(&builder->names, name, kept++);
			continue;
		}
		if (map[i] != DROPPED) {
			map[i] = name.index;
			if (!streams[name.index].label)
				streams[name.index].label = g_steal_pointer(&stream.label);
		}
		g_free(stream.source);
		g_free(stream.label);
		g_free(stream.surface);
	}
	g_array_set_size(timeline->streams, kept);

	kept = 0;
	for (uint32_t i = 0; i < timeline->marks->len; i++) {
		marks[i].stream = map[marks[i].stream];
		if (marks[i].stream != DROPPED)
			marks[kept++] = marks[i];
	}
	g_array_set_size(timeline->marks, kept);
}

static void drop_engines(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	struct gp_engine *engines = (void *)timeline->engines->data;
	uint16_t map[GP_MAX_ENGINES];
	uint32_t kept = 0;

	for (uint32_t i = 0; i < timeline->engines->len; i++) {
		map[i] = kept;
		if (builder->engines[i].dropped)
			g_free(engines[i].name);
		else
			engines[kept++] = engines[i];
	}
	if (kept == timeline->engines->len)
		return;
	g_array_set_size(timeline->engines, kept);
	for (uint32_t i = 0; i < timeline->runs->len; i++) {
		struct gp_run *run = &g_array_index(timeline->runs, struct gp_run, i);

		run->engine = map[run->engine];
	}
	kept = 0;
	gp_array_for_each(struct gp_stall, stall, timeline->stalls) {
		if (builder->engines[stall->engine].dropped)
			continue;
		stall->engine = map[stall->engine];
		if (stall->on_engine >= 0)
			stall->on_engine = builder->engines[stall->on_engine].dropped ?
						   -1 :
						   map[stall->on_engine];
		g_array_index(timeline->stalls, struct gp_stall, kept++) = *stall;
	}
	g_array_set_size(timeline->stalls, kept);
}

static void drop_unused(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	struct gp_device *devices = (void *)timeline->devices->data;
	struct gp_engine *engines = (void *)timeline->engines->data;
	struct gp_stream *streams = (void *)timeline->streams->data;
	struct gp_clock_sample *samples = (void *)timeline->clock_samples->data;
	bool used[GP_MAX_DEVICES] = {};
	uint16_t map[GP_MAX_DEVICES];
	uint32_t kept = 0;

	drop_engines(builder);
	for (uint32_t i = 0; i < timeline->engines->len; i++)
		used[engines[i].device] = true;
	for (uint32_t i = 0; i < timeline->streams->len; i++)
		if (streams[i].device >= 0)
			used[streams[i].device] = true;
	for (uint32_t i = 0; i < timeline->clock_samples->len; i++)
		used[samples[i].device] = true;
	gp_array_for_each(const struct gp_refresh, refresh, timeline->refreshes)
		if (refresh->device >= 0)
			used[refresh->device] = true;

	for (uint32_t i = 0; i < timeline->devices->len; i++) {
		map[i] = kept;
		if (used[i] || devices[i].unseen)
			devices[kept++] = devices[i];
		else
			g_free(devices[i].name);
	}
	g_array_set_size(timeline->devices, kept);

	for (uint32_t i = 0; i < timeline->engines->len; i++)
		engines[i].device = map[engines[i].device];
	for (uint32_t i = 0; i < timeline->streams->len; i++)
		if (streams[i].device >= 0)
			streams[i].device = map[streams[i].device];
	for (uint32_t i = 0; i < timeline->clock_samples->len; i++)
		samples[i].device = map[samples[i].device];
	gp_array_for_each(struct gp_refresh, refresh, timeline->refreshes)
		if (refresh->device >= 0)
			refresh->device = map[refresh->device];
}

static int by_job(const void *a, const void *b)
{
	return GP_COMPARE(((const struct gp_dependency *)a)->job,
			  ((const struct gp_dependency *)b)->job);
}

struct gp_timeline *gp_builder_finish(struct gp_builder *builder, gp_comm_fn *comm_of, void *source,
				      GError **error)
{
	struct gp_timeline *timeline = builder->timeline;

	if (!builder->error) {
		for (int witness = 0; witness < GP_WITNESSES; witness++)
			gp_finish_alignment(builder, witness);
		gp_job_pool_close(builder->job_pool);
		choose_engines(builder);
		finish_runs(builder);
		gp_finish_threads(builder, comm_of, source);
		gp_adopt_driver_threads(builder);
		finish_streams(builder);
		gp_finish_clocks(builder);
	}
	if (builder->error) {
		gp_fail(error, "%s", builder->error);
		return NULL;
	}
	for (const struct gp_table *table = gp_tables; table < gp_tables + GP_TABLES; table++)
		if (table->by_time)
			gp_sort_by_time(*gp_table_array(timeline, table));
	g_array_sort(timeline->dependencies, by_job);
	gp_finish_losses(builder);
	gp_finish_ends(builder);
	drop_unused(builder);
	gp_finish_pmu(builder);
	gp_sort_by_time(timeline->pmu_samples);
	return g_steal_pointer(&builder->timeline);
}
