// SPDX-License-Identifier: GPL-2.0
/*
 * Measures the frames of all streams in one pass over the runs. A frame is open from the first
 * run that it may own until no later run can be its own, so memory follows the depth of the
 * GPU's queue and not the length of the recording.
 */

#include "analysis/engines/lanes.h"
#include "analysis/frames/judge.h"
#include "analysis/frames/owners.h"
#include "analysis/frames/shown.h"
#include "analysis/stats.h"
#include "analysis/steps.h"

struct open_frame {
	uint32_t runs, jobs, waits;
	int64_t busy_ns, until_ns;
	int64_t first_queued_ns, last_end_ns;
	double wait_ns;
	struct gp_frame_column columns[];
};

struct meter {
	const struct gp_timeline *timeline;
	struct gp_stream_report *stream;
	size_t frames;
	size_t closed; /* frames */
	size_t passed; /* marks */
	int64_t max_delay_ns; /* from the queueing of a job that it may own to a run's start */
	int64_t closed_end_ns; /* of the last job of the closed frames */
	int64_t *engine_busy_ns; /* per column: by all processes, up to the last mark passed */
	char *ring; /* of the open frames, by index */
	size_t ring_frames;
	size_t frame_size;
	struct gp_durations busy, wait, latency, load;
	bool owns_runs;
	struct gp_judge *judge;
	struct gp_shown shown;
	/* Of a video stream: */
	int64_t finished_ns; /* when the last frame with jobs did, or 0 */
	size_t finished_index, finished_frames;
	double finishing_ns; /* how long those frames took */
};

struct pass {
	struct gp_report *report;
	struct gp_lanes *engines;
	struct meter *meters;
	struct meter **heap; /* of those with marks to come, by the time of the next */
	size_t heap_size;
	GPtrArray *displays; /* struct meter */
};

static struct open_frame *slot(const struct meter *meter, size_t index)
{
	return (void *)(meter->ring + (index & (meter->ring_frames - 1)) * meter->frame_size);
}

static void grow_ring(struct meter *meter)
{
	struct meter old = *meter;

	meter->ring_frames *= 2;
	meter->ring = g_malloc0_n(meter->ring_frames, meter->frame_size);
	for (size_t i = meter->closed; i < meter->closed + old.ring_frames; i++)
		memcpy(slot(meter, i), slot(&old, i), meter->frame_size);
	g_free(old.ring);
}

static struct open_frame *open_frame(struct meter *meter, size_t index)
{
	while (index - meter->closed >= meter->ring_frames)
		grow_ring(meter);
	return slot(meter, index);
}

static int64_t length_ns(const struct gp_frame *frame)
{
	return frame->end_ns - frame->start_ns;
}

static void keep_if_slow(GArray *slowest, const struct gp_frame *frame)
{
	struct gp_slow_frame slow = { .frame = *frame };
	unsigned int at = slowest->len;

	while (at && length_ns(&g_array_index(slowest, struct gp_slow_frame, at - 1).frame) <
			     length_ns(frame))
		at--;
	if (at == GP_SLOWEST_FRAMES)
		return;
	g_array_insert_val(slowest, at, slow);
	g_array_set_size(slowest, MIN(slowest->len, GP_SLOWEST_FRAMES));
}

static void count_engine(struct gp_stream_report *stream, const struct gp_frame *frame)
{
	if (frame->bound == GP_BOUND_GPU && frame->engine != GP_NONE)
		g_array_index(stream->engines, struct gp_engine_share,
			      gp_stream_column(stream, frame->engine))
			.bound_frames++;
}

/* A program can queue pictures faster than the GPU finishes them, and stop before it has. */
static void count_finished(const struct gp_report *report, struct meter *meter,
			   const struct gp_frame *frame)
{
	int64_t finished_ns = MAX(meter->closed_end_ns, frame->end_ns);

	if (frame->left_out)
		meter->finished_ns = 0;
	if (frame->left_out || !(frame->jobs || frame->open) || finished_ns > report->end_ns)
		return;
	if (meter->finished_ns) {
		meter->finished_frames += frame->index - meter->finished_index;
		meter->finishing_ns += finished_ns - meter->finished_ns;
	}
	meter->finished_ns = finished_ns;
	meter->finished_index = frame->index;
}

static void count_frame(struct meter *meter, const struct gp_frame *frame)
{
	count_engine(meter->stream, frame);
	keep_if_slow(meter->stream->slowest, frame);
	gp_durations_add(&meter->busy, frame->gpu_busy_ns);
	gp_durations_add(&meter->wait, frame->wait_ns);
	gp_durations_add(&meter->latency, frame->latency_ns);
	gp_durations_add(&meter->load, frame->load_pct);
}

static void close_frame(const struct gp_report *report, struct meter *meter)
{
	struct gp_stream_report *stream = meter->stream;
	size_t index = meter->closed++, columns = stream->columns->len;
	struct open_frame *open = slot(meter, index);
	const struct gp_mark *mark = gp_stream_mark(report, stream, index + 1);
	struct gp_frame frame = {
		.index = index,
		.jobs = open->jobs,
		.start_ns = stream->marks_ns[index],
		.end_ns = stream->marks_ns[index + 1],
		.gpu_busy_ns = open->busy_ns,
		.wait_ns = gp_ratio(open->wait_ns, open->waits),
		.latency_ns = open->jobs ? (double)(open->last_end_ns - open->first_queued_ns) :
					   NAN,
		.open = mark && mark->flags & GP_MARK_OPEN,
		.left_out = !gp_frame_counts(report, stream, index),
		.first_work_ns = open->jobs ? open->first_queued_ns :
				 mark	    ? mark->begin_ns :
					      stream->marks_ns[index + 1],
	};

	gp_find_shown(&meter->shown, &frame);
	gp_judge_frame(meter->judge, open->columns, meter->closed_end_ns, &frame);
	if (open->jobs)
		meter->closed_end_ns = MAX(meter->closed_end_ns, open->last_end_ns);
	count_finished(report, meter, &frame);
	if (!frame.left_out)
		count_frame(meter, &frame);

	if (stream->frames) {
		stream->frames[index] = frame;
		for (size_t i = 0; i < columns; i++)
			stream->frame_engine_ns[index * columns + i] = open->columns[i].own_ns;
	}
	memset(open, 0, meter->frame_size);
}

static int64_t next_mark_ns(const struct meter *meter)
{
	return meter->stream->marks_ns[meter->passed];
}

static void pass_mark(const struct pass *pass, struct meter *meter)
{
	const struct gp_stream_report *stream = meter->stream;
	struct open_frame *ended = meter->passed ? open_frame(meter, meter->passed - 1) : NULL;
	int64_t now_ns = next_mark_ns(meter);

	for (unsigned int i = 0; i < stream->columns->len; i++) {
		unsigned int engine = g_array_index(stream->columns, unsigned int, i);
		int64_t busy_ns = gp_lanes_busy_before(&pass->engines[engine], now_ns);

		if (ended)
			ended->columns[i].all_ns = busy_ns - meter->engine_busy_ns[i];
		meter->engine_busy_ns[i] = busy_ns;
	}
	while (meter->closed < meter->passed &&
	       now_ns - stream->marks_ns[meter->closed + 1] >= meter->max_delay_ns)
		close_frame(pass->report, meter);
	meter->passed++;
}

static void sift_down(struct pass *pass, size_t at)
{
	struct meter **heap = pass->heap, *meter = heap[at];

	for (size_t child; (child = 2 * at + 1) < pass->heap_size; at = child) {
		if (child + 1 < pass->heap_size &&
		    next_mark_ns(heap[child + 1]) < next_mark_ns(heap[child]))
			child++;
		if (next_mark_ns(meter) <= next_mark_ns(heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = meter;
}

static void pass_marks_until(struct pass *pass, int64_t time_ns)
{
	while (pass->heap_size && next_mark_ns(pass->heap[0]) <= time_ns) {
		struct meter *meter = pass->heap[0];

		pass_mark(pass, meter);
		if (meter->passed == meter->stream->marks)
			pass->heap[0] = pass->heap[--pass->heap_size];
		sift_down(pass, 0);
	}
}

/* Gives a frame the part of @run between two times. */
static void own(struct meter *meter, size_t index, int column, const struct gp_run *run,
		int64_t from_ns, int64_t to_ns)
{
	struct open_frame *frame = open_frame(meter, index);
	bool job = to_ns == run->end_ns && !(run->flags & GPUPROF_RUN_PARTIAL);

	meter->owns_runs = true;
	if (!frame->runs++)
		frame->until_ns = from_ns;
	frame->busy_ns += MAX(to_ns - MAX(from_ns, frame->until_ns), 0);
	frame->until_ns = MAX(frame->until_ns, to_ns);

	if (from_ns == run->start_ns && gp_run_has_wait(run)) {
		frame->wait_ns += run->start_ns - gp_queued_ns(meter->timeline, run);
		frame->waits++;
	}
	if (job) {
		frame->first_queued_ns = MIN(gp_queued_ns(meter->timeline, run),
					     frame->jobs ? frame->first_queued_ns : INT64_MAX);
		frame->last_end_ns = MAX(run->end_ns, frame->jobs ? frame->last_end_ns : INT64_MIN);
		frame->jobs++;
	}
	if (column != GP_NONE) {
		struct gp_engine_share *share = &g_array_index(meter->stream->engines,
							       struct gp_engine_share, column);

		frame->columns[column].used = true;
		frame->columns[column].own_ns += to_ns - from_ns;
		share->busy_ns += to_ns - from_ns;
		share->jobs += job;
	}
}

static void offer(struct meter *meter, const struct gp_run *run)
{
	const struct gp_stream_report *stream = meter->stream;
	const int64_t *marks_ns = stream->marks_ns;
	size_t hint = meter->passed > 2 ? meter->passed - 2 : 0;
	int column = gp_stream_column(stream, run->engine);
	ssize_t index = gp_frame_at(stream, gp_owning_time(meter->timeline, stream, run), hint);

	if (index == GP_NONE || (stream->display && column == GP_NONE))
		return;
	if (!gp_owns_by_time(stream)) {
		own(meter, index, column, run, run->start_ns, run->end_ns);
		return;
	}
	do {
		own(meter, index, column, run, MAX(run->start_ns, marks_ns[index]),
		    MIN(run->end_ns, marks_ns[index + 1]));
		index++;
	} while ((size_t)index < meter->frames && marks_ns[index] < run->end_ns);
}

static void add_run(struct pass *pass, const struct gp_run *run)
{
	const struct gp_report *report = pass->report;
	const struct gp_engine_report *engine = &report->engines[run->engine];
	const GPtrArray *groups = gp_thread_groups(report, run->thread);

	pass_marks_until(pass, run->start_ns - 1);
	gp_lanes_add(&pass->engines[run->engine], engine->width, run->start_ns, run->end_ns);
	if (!report->thread_in_scope[run->thread])
		return;

	for (unsigned int i = 0; i < pass->displays->len; i++)
		offer(pass->displays->pdata[i], run);
	for (unsigned int i = 0; groups && i < groups->len; i++) {
		int stream = gp_group_stream(report, groups->pdata[i], run);

		if (stream != GP_NONE)
			offer(&pass->meters[stream], run);
	}
}

static void start_meter(const struct gp_report *report, struct meter *meter,
			struct gp_stream_report *stream, bool keep_frames)
{
	size_t frames = stream->marks - 1, columns = stream->columns->len;

	*meter = (struct meter){
		.timeline = report->timeline,
		.stream = stream,
		.frames = frames,
		.closed_end_ns = INT64_MIN,
		.max_delay_ns = gp_owns_by_time(stream) ? 0 : report->max_delay_ns,
		.engine_busy_ns = g_new0(int64_t, columns),
		.ring_frames = 1,
		.judge = gp_judge_new(report, stream),
		.frame_size = sizeof(struct open_frame) + columns * sizeof(struct gp_frame_column),
		.busy.values_ns = g_new(float, frames),
		/* With a frame for each job, these would take too much memory. */
		.wait.values_ns = stream->by_jobs ? NULL : g_new(float, frames),
		.latency.values_ns = stream->by_jobs ? NULL : g_new(float, frames),
	};
	meter->ring = g_malloc0(meter->frame_size);
	gp_shown_start(&meter->shown, report, stream);

	gp_array_for_each(const unsigned int, engine, stream->columns) {
		struct gp_engine_share share = { .engine = *engine };

		g_array_append_val(stream->engines, share);
	}
	if (keep_frames) {
		stream->frames = g_new(struct gp_frame, frames);
		stream->frame_engine_ns = g_new(int64_t, frames * columns);
	}
}

static void finish_meter(const struct gp_report *report, struct meter *meter)
{
	struct gp_stream_report *stream = meter->stream;

	while (meter->closed < meter->frames)
		close_frame(report, meter);

	gp_judge_finish(meter->judge);
	gp_shown_finish(&meter->shown);
	if (!strcmp(stream->source, "va") && !stream->spans_jobs && meter->finishing_ns)
		stream->fps = 1e9 * meter->finished_frames / meter->finishing_ns;

	/* With no job to be seen, the frames' GPU time is unknown and not 0. */
	if (!meter->owns_runs)
		meter->busy.count = 0;
	stream->gpu_busy = gp_durations_finish(&meter->busy);
	stream->wait = gp_durations_finish(&meter->wait);
	stream->latency = gp_durations_finish(&meter->latency);
	stream->verdict.load_pct = gp_durations_finish(&meter->load).mean_ns;

	for (unsigned int i = stream->engines->len; i--;) {
		const struct gp_engine_share *share = &g_array_index(stream->engines,
								     struct gp_engine_share, i);

		if (!share->jobs && !share->busy_ns)
			g_array_remove_index_fast(stream->engines, i);
	}
	g_array_sort(stream->engines, gp_compare_shares);
	g_free(meter->engine_busy_ns);
	g_free(meter->ring);
}

void gp_measure_frames(struct gp_report *report, const struct gp_report_options *options)
{
	size_t count = report->streams->len;
	g_autofree struct gp_lanes *engines = g_new0(struct gp_lanes, report->n_engines);
	g_autofree struct meter *meters = g_new(struct meter, count);
	g_autofree struct meter **heap = g_new(struct meter *, count);
	g_autoptr(GPtrArray) displays = g_ptr_array_new();
	struct pass pass = { report, engines, meters, heap, count, displays };

	for (size_t i = 0; i < count; i++) {
		start_meter(report, &meters[i],
			    &g_array_index(report->streams, struct gp_stream_report, i),
			    options->keep_frames);
		heap[i] = &meters[i];
		if (meters[i].stream->owns_all)
			g_ptr_array_add(displays, &meters[i]);
	}
	for (size_t i = count; i--;)
		sift_down(&pass, i);

	gp_array_for_each(const struct gp_run, run, report->timeline->runs)
		add_run(&pass, run);
	pass_marks_until(&pass, INT64_MAX);

	for (size_t i = 0; i < count; i++)
		finish_meter(report, &meters[i]);
}

int64_t gp_frame_engine_ns(const struct gp_stream_report *stream, size_t frame, unsigned int engine)
{
	int column = gp_stream_column(stream, engine);

	return column == GP_NONE ? 0 :
				   stream->frame_engine_ns[frame * stream->columns->len + column];
}
