// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the jobs and frames that were still open when the recording ended. They have no closing
 * event, so a hung GPU or a frozen program would otherwise leave only its good part behind.
 */

#include "timeline/sort.h"
#include "timeline/state.h"

/* Any recording ends in the middle of a job and of a frame. Only a longer one says anything. */
#define ORDINARY_NS 100000000
#define HUNG_NS 1000000000
/* A program may take this long to go from its last frame to its exit. */
#define TEARDOWN_NS 3000000000

struct engine_end {
	int64_t end_ns, longest_ns, queued_ns; /* the greatest among its runs */
	const struct gp_unfinished *oldest;
	int64_t oldest_ran_ns;
};

struct stream_end {
	int64_t first_ns;
	uint64_t marks;
	struct gp_mark last;
};

/* The time from which the recording has no gap, so that a closing event would be in it. */
static int64_t sound_since(const struct gp_timeline *timeline)
{
	int64_t since_ns = INT64_MIN;

	gp_array_for_each(const struct gp_gap, gap, timeline->gaps)
		if (gap->start_ns < timeline->last_ns)
			since_ns = MAX(since_ns, gap->end_ns);
	return since_ns;
}

static void survey_engines(struct gp_builder *builder, struct engine_end *ends)
{
	const struct gp_timeline *timeline = builder->timeline;

	gp_array_for_each(const struct gp_unfinished, job, builder->unfinished)
		if (!ends[job->engine].oldest ||
		    job->submit_ns < ends[job->engine].oldest->submit_ns)
			ends[job->engine].oldest = job;
	gp_array_for_each(const struct gp_run, run, timeline->runs) {
		struct engine_end *end = &ends[run->engine];

		end->end_ns = MAX(end->end_ns, run->end_ns);
		if (end->oldest && run->job == end->oldest->job) {
			end->oldest_ran_ns += run->end_ns - run->start_ns;
			continue;
		}
		end->longest_ns = MAX(end->longest_ns, run->end_ns - run->start_ns);
		end->queued_ns = MAX(end->queued_ns, gp_queued_ns(timeline, run));
	}
}

static void extend_job(struct gp_builder *builder, uint32_t engine, const struct engine_end *end)
{
	struct gp_timeline *timeline = builder->timeline;
	struct gp_job *job = gp_build_job_row(builder, end->oldest->job);
	const struct gp_engine *row = &g_array_index(timeline->engines, struct gp_engine, engine);
	struct gp_process *process = gp_build_process(builder, job->thread);
	struct gp_run run = {
		.start_ns = MIN(MAX(end->oldest->submit_ns, end->end_ns), timeline->last_ns),
		.end_ns = timeline->last_ns,
		.job = end->oldest->job,
		.thread = job->thread,
		.engine = engine,
		.flags = GPUPROF_RUN_PARTIAL | (end->oldest_ran_ns ? GPUPROF_RUN_CONTINUED : 0),
	};
	int64_t length_ns = run.end_ns - run.start_ns + end->oldest_ran_ns;

	if (length_ns <= MIN(MAX(2 * end->longest_ns, ORDINARY_NS), HUNG_NS))
		return;
	job->queued_ns = MIN(job->queued_ns, run.start_ns);
	gp_build_run(builder, &run);
	process->uses_gpu = true;
	if (length_ns < HUNG_NS)
		return;
	process->watched = true;
	gp_build_warn(
		builder, "hung-job",
		"a job of %s (%d) had been on %s of %s for %.1f s when the recording ended; it may have hung",
		*process->comm ? process->comm : "an unknown process", process->tgid, row->name,
		g_array_index(timeline->devices, struct gp_device, row->device).name,
		length_ns / 1e9);
}

static void extend_jobs(struct gp_builder *builder, int64_t since_ns)
{
	g_autofree struct engine_end *ends = g_new0(struct engine_end, GP_MAX_ENGINES);
	uint32_t runs = builder->timeline->runs->len;

	survey_engines(builder, ends);
	for (uint32_t i = 0; i < builder->timeline->engines->len; i++) {
		const struct gp_engine_draft *draft = &builder->engines[i];
		const struct engine_end *end = &ends[i];

		if (!end->oldest || draft->dropped || end->oldest->submit_ns < since_ns)
			continue;
		/* Its end may simply be unrecorded if no job's is, or if later jobs have passed it. */
		if ((draft->jobs || draft->witness == GP_WITNESS_MODULE) &&
		    (end->oldest_ran_ns || end->queued_ns <= end->oldest->submit_ns))
			extend_job(builder, i, end);
	}
	if (builder->timeline->runs->len > runs)
		gp_sort_by_time(builder->timeline->runs);
}

static void extend_frame(struct gp_builder *builder, const struct gp_process *process,
			 const struct stream_end *end)
{
	bool exited = process->end_ns != GP_NO_TIME;
	struct gp_mark mark = { exited ? process->end_ns : builder->timeline->last_ns,
				.stream = end->last.stream, .thread = end->last.thread,
				.flags = GP_MARK_OPEN };
	int64_t mean_ns = (end->last.time_ns - end->first_ns) / (int64_t)(end->marks - 1);

	mark.begin_ns = mark.time_ns;
	if ((mark.time_ns - end->last.time_ns) / 3 > mean_ns &&
	    mark.time_ns - end->last.time_ns > (exited ? TEARDOWN_NS : ORDINARY_NS))
		gp_build_mark(builder, &mark);
}

static void extend_frames(struct gp_builder *builder, int64_t since_ns)
{
	struct gp_timeline *timeline = builder->timeline;
	g_autofree struct stream_end *ends = g_new0(struct stream_end, timeline->streams->len);
	g_autofree int64_t *latest_ns = g_new0(int64_t, timeline->processes->len);
	const struct gp_stream *streams = (void *)timeline->streams->data;
	uint32_t marks = timeline->marks->len;

	gp_array_for_each(const struct gp_mark, mark, timeline->marks) {
		struct stream_end *end = &ends[mark->stream];

		if (!end->marks++)
			end->first_ns = mark->time_ns;
		end->last = *mark;
		latest_ns[streams[mark->stream].process] = mark->time_ns;
	}
	for (uint32_t i = 0; i < timeline->streams->len; i++) {
		const struct gp_process *process = gp_process_at(timeline, streams[i].process);

		/* A process that went on with another stream only closed a window or a video. */
		if (ends[i].marks > 1 && ends[i].last.time_ns >= since_ns && process->tgid > 0 &&
		    !process->replaced && (process->watched || builder->exits_recorded) &&
		    latest_ns[streams[i].process] - ends[i].last.time_ns < ORDINARY_NS)
			extend_frame(builder, process, &ends[i]);
	}
	if (timeline->marks->len > marks)
		gp_sort_by_time(timeline->marks);
}

void gp_build_exits_recorded(struct gp_builder *builder)
{
	builder->exits_recorded = true;
}

void gp_finish_ends(struct gp_builder *builder)
{
	int64_t since_ns = sound_since(builder->timeline);

	if (builder->unfinished->len)
		extend_jobs(builder, since_ns);
	extend_frames(builder, since_ns);
}
