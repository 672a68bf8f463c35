// SPDX-License-Identifier: GPL-2.0
/*
 * On random recordings, the report equals the definitions worked out the slow way: by looking at
 * every millisecond. GPUPROF_SEED picks other recordings.
 */

#include <stdlib.h>

#include "analysis/engines/jobs.h"
#include "analysis/stats.h"
#include "tests/lib/scene.h"
#include "util/array.h"

#define ROUNDS 200
#define LENGTH_MS 120
#define ENGINES 4
#define PROCESSES 3

static GRand *generator;

static int below(int limit)
{
	return g_rand_int_range(generator, 0, limit);
}

static void fill_lane(struct scene *scene, unsigned int engine)
{
	for (int ms = below(20); ms < LENGTH_MS - 15; ms += below(2) * below(12)) {
		int length = below(15), wait = below(3) ? below(3) : below(40);

		scene_run(scene, engine, below(PROCESSES), MAX(ms - wait, 0), ms, ms + length)
			->flags = below(8) ? 0 : GPUPROF_RUN_PARTIAL;
		ms += length;
	}
}

static void make_recording(struct scene *scene)
{
	static const char *const names[ENGINES] = { "a", "b", "c", "wide" };
	static const char *const sources[] = { "engine:wide", "swap", NULL };

	for (int i = 0; i < PROCESSES; i++) {
		scene_thread(scene, i + 1, i + 1, "process");
		scene_stream(scene, i ? "swap" : "flip", i + 1, NULL);
		for (int ms = below(30); ms < LENGTH_MS; ms += below(i == 1 ? 4 : 25))
			scene_mark(scene, i, i, ms);
	}
	for (int i = 0; i < ENGINES; i++)
		fill_lane(scene, scene_engine(scene, names[i], i == ENGINES - 1 ? 2 : 1));
	fill_lane(scene, ENGINES - 1);
	for (int ms = 0; ms < LENGTH_MS; ms += 1 + below(20))
		scene_clock(scene, ms, 100 * (1 + below(3)), 0, 0);

	scene->options.pid = below(3) ? 0 : 1 + below(PROCESSES);
	scene->options.from = (struct gp_time_option){ .set = below(2), .ns = MS(below(40)) };
	scene->options.to = (struct gp_time_option){ .set = below(2), .ns = MS(70 + below(50)) };
	scene->options.frames = below(3) ? NULL : sources;
}

static bool covers(const struct gp_run *run, int64_t ns)
{
	return run->start_ns <= ns && ns < run->end_ns;
}

static uint32_t khz_at(const struct gp_report *report, int64_t ns)
{
	uint32_t khz = 0;

	gp_array_for_each(const struct gp_clock_sample, sample, report->timeline->clock_samples) {
		if (sample->time_ns <= ns)
			khz = sample->khz;
	}
	return khz;
}

static void check_engines(const struct gp_report *report)
{
	int64_t busy_ns[ENGINES] = {}, level_ns[ENGINES + 1] = {}, both_ns[ENGINES][ENGINES] = {};
	const struct gp_device_report *device = &report->devices[0];
	double cycles[ENGINES] = {}, active_cycles = 0;
	int64_t clock_busy_ns = 0;

	for (int64_t ns = report->start_ns; ns < report->end_ns; ns += MS(1)) {
		unsigned int busy = 0, khz = khz_at(report, ns);

		gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
			if (!covers(run, ns) || !report->thread_in_scope[run->thread])
				continue;
			busy |= 1 << run->engine;
			busy_ns[run->engine] += MS(1);
			cycles[run->engine] += khz;
		}
		level_ns[__builtin_popcount(busy)] += MS(1);
		active_cycles += busy ? khz : 0;
		for (int i = 0; i < ENGINES * ENGINES; i++)
			both_ns[i / ENGINES][i % ENGINES] += MS(busy >> i / ENGINES &
								busy >> i % ENGINES & 1);
	}

	for (int i = 0; i < ENGINES; i++) {
		assert_int_equal(report->engines[i].busy_ns, busy_ns[i]);
		assert_near(report->engines[i].cycles, cycles[i] ?: NAN);
	}
	for (unsigned int i = 0; i < device->concurrency_ns->len; i++)
		assert_int_equal(g_array_index(device->concurrency_ns, int64_t, i), level_ns[i]);
	assert_int_equal(device->busy_ns, report->end_ns - report->start_ns - level_ns[0]);
	assert_int_equal(device->overlap_ns, device->busy_ns - level_ns[1]);
	assert_near(device->active_cycles, active_cycles);
	gp_array_for_each(const struct gp_pair, pair, device->pairs) {
		assert_int_equal(pair->overlap_ns, both_ns[pair->a][pair->b]);
		assert_int_equal(pair->union_ns, both_ns[pair->a][pair->a] +
							 both_ns[pair->b][pair->b] -
							 pair->overlap_ns);
	}
	gp_array_for_each(const struct gp_clock_time, time, device->clock_times)
		clock_busy_ns += time->busy_ns;
	assert_int_equal(clock_busy_ns, device->busy_ns);
}

static void count_job(const struct gp_job_report *job, void *jobs)
{
	++*(uint64_t *)jobs;
}

static void check_sums(const struct gp_report *report)
{
	uint64_t jobs = 0, visited = 0, process_jobs = 0;
	int64_t busy_ns = 0;

	gp_array_for_each(const struct gp_run, run, report->timeline->runs)
		jobs += report->thread_in_scope[run->thread] && !run->flags &&
			run->end_ns >= report->start_ns && run->end_ns <= report->end_ns;
	gp_array_for_each(const struct gp_process_report, process, report->processes) {
		process_jobs += process->jobs;
		busy_ns += process->busy_ns;
	}
	for (int i = 0; i < ENGINES; i++)
		busy_ns -= report->engines[i].busy_ns;
	gp_visit_jobs(report, count_job, &visited);
	assert_int_equal(report->devices[0].jobs, jobs);
	assert_int_equal(process_jobs, jobs);
	assert_int_equal(visited, jobs);
	assert_int_equal(busy_ns, 0);
}

static bool owns(const struct gp_report *report, const struct gp_stream_report *stream,
		 const struct gp_frame *frame, const struct gp_run *run, int64_t ns)
{
	if (!report->thread_in_scope[run->thread] ||
	    (!stream->display && (int)run->thread + 1 != stream->tgid))
		return false;
	if (stream->display || stream->by_jobs)
		return ns >= frame->start_ns && ns < frame->end_ns;
	return gp_queued_ns(report->timeline, run) > frame->start_ns &&
	       gp_queued_ns(report->timeline, run) <= frame->end_ns;
}

/* How long into @frame the jobs of earlier frames went on. */
static int64_t backlog_ns(const struct gp_report *report, const struct gp_stream_report *stream,
			  const struct gp_frame *frame)
{
	struct gp_frame earlier = { .start_ns = stream->marks_ns[0], .end_ns = frame->start_ns };
	int64_t ns = 0;

	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		if (!(run->flags & GPUPROF_RUN_PARTIAL) &&
		    owns(report, stream, &earlier, run, run->end_ns))
			ns = MAX(ns, run->end_ns - frame->start_ns);
	}
	return ns;
}

static void check_frame(const struct gp_report *report, const struct gp_stream_report *stream,
			const struct gp_frame *frame)
{
	int64_t engine_ns[ENGINES] = {}, busy_ns = 0, all_ns = 0;
	bool busy[LENGTH_MS] = {};
	uint32_t jobs = 0;

	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		jobs += !(run->flags & GPUPROF_RUN_PARTIAL) &&
			gp_run_frame(report, stream, run) == frame->index;
		for (int64_t ns = run->start_ns; ns < run->end_ns; ns += 1000000) {
			if (run->engine == frame->engine && ns >= frame->start_ns &&
			    ns < frame->end_ns)
				all_ns += 1000000;
			if (!owns(report, stream, frame, run, ns))
				continue;
			engine_ns[run->engine] += 1000000;
			busy_ns += busy[ns / 1000000] ? 0 : 1000000;
			busy[ns / 1000000] = true;
		}
	}
	assert_int_equal(frame->jobs, jobs);
	assert_int_equal(frame->gpu_busy_ns, busy_ns);
	gp_array_for_each(const struct gp_engine_share, share, stream->engines)
		assert_int_equal(gp_frame_engine_ns(stream, frame->index, share->engine),
				 engine_ns[share->engine]);

	/* In a frame that the GPU bounds, the engine is the one that it waited for. */
	if (frame->engine != GP_NONE && frame->bound != GP_BOUND_GPU &&
	    frame->end_ns > frame->start_ns && isnan(stream->refresh_hz)) {
		double length_ns = frame->end_ns - frame->start_ns;
		double load_ns = MAX(busy_ns, engine_ns[frame->engine]);

		if (!(backlog_ns(report, stream, frame) + frame->latency_ns < length_ns / 2))
			load_ns = MAX(load_ns,
				      (double)all_ns / report->engines[frame->engine].width);
		assert_near(frame->load_pct, 100 * MIN(load_ns / length_ns, 1));
	}
}

static void equals_the_definitions(void **state)
{
	size_t frames = 0;

	for (int round = 0; round < ROUNDS; round++) {
		struct scene *scene;

		scene_setup((void **)&scene);
		make_recording(scene);
		if (scene_report(scene)) {
			check_engines(scene->report);
			check_sums(scene->report);
			gp_array_for_each(const struct gp_stream_report, stream,
					  scene->report->streams) {
				for (size_t i = 0; i + 1 < stream->marks; i++, frames++)
					check_frame(scene->report, stream, &stream->frames[i]);
			}
		}
		scene_teardown((void **)&scene);
	}
	assert_true(frames > 10 * ROUNDS);
}

static int compare_ints(const void *a, const void *b)
{
	return GP_COMPARE(*(const int *)a, *(const int *)b);
}

static void percentiles_equal_those_of_a_sort(void **state)
{
	for (int round = 0; round < ROUNDS; round++) {
		int count = 1 + below(round % 2 ? 5 : 3000),
		    range = 1 + below(round % 3 ? 1000000 : 3);
		struct gp_durations samples = { .values_ns = g_new(float, count) };
		g_autofree int *sorted = g_new(int, count);
		struct gp_stats stats;

		for (int i = 0; i < count; i++) {
			sorted[i] = below(range);
			gp_durations_add(&samples, sorted[i]);
		}
		stats = gp_durations_finish(&samples);
		qsort(sorted, count, sizeof(int), compare_ints);
		assert_int_equal(stats.p50_ns, sorted[count - 1 - count / 2]);
		assert_int_equal(stats.p90_ns, sorted[count - 1 - count / 10]);
		assert_int_equal(stats.p99_ns, sorted[count - 1 - count / 100]);
		assert_int_equal(stats.p999_ns, sorted[count - 1 - count / 1000]);
		assert_int_equal(stats.max_ns, sorted[count - 1]);
	}
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(equals_the_definitions),
		cmocka_unit_test(percentiles_equal_those_of_a_sort),
	};
	g_autoptr(GRand) seeded = g_rand_new_with_seed(atoi(getenv("GPUPROF_SEED") ?: "1"));

	generator = seeded;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
