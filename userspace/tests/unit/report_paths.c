// SPDX-License-Identifier: GPL-2.0
/*
 * A frame's cause is right if less of it would have made the frame shorter. This simulates random
 * pipelines, analyses each, and then runs it again with the named cause sped up from the start of
 * one frame on. $GPUPROF_SEED chooses other pipelines.
 */

#include <stdlib.h>

#include "tests/lib/scene.h"
#include "util/array.h"

#define ROUNDS 300
#define FRAMES 60
#define SPEED_UP 20
#define WAKE_MS 0.02

enum {
	GAME,
	WORKER,
	HOG,
	RIVAL
};

enum pacing {
	FREE,
	VSYNC,
	LIMITER,
	PACINGS
};

/* What the recording shows of threads. */
enum evidence {
	MODULE,
	SCHEDULER,
	NOTHING,
	EVIDENCES
};

struct pipeline {
	enum pacing pacing;
	unsigned int depth; /* a frame waits for the job of this many frames before */
	double period_ms;
	double rival_ms, rival_every_ms;
	double ms[FRAMES][GP_CAUSES];
	enum gp_cause planted[FRAMES];
};

struct run {
	const struct pipeline *pipeline;
	struct scene *scene; /* NULL to record nothing */
	enum evidence evidence;
	enum gp_cause faster;
	double faster_from_ms;
	double now_ms, engine_free_ms, next_rival_ms, deadline_ms;
	double job_end_ms[FRAMES], mark_ms[FRAMES];
};

static GRand *generator;

static double between(double low, double high)
{
	return g_rand_double_range(generator, low, high);
}

static void make_pipeline(struct pipeline *pipeline)
{
	static const enum gp_cause plants[] = { GP_CAUSE_CPU,	   GP_CAUSE_CPU_OTHER,
						GP_CAUSE_THREAD,   GP_CAUSE_IO,
						GP_CAUSE_SLEEP,	   GP_CAUSE_GPU,
						GP_CAUSE_GPU_OTHER };
	double period_ms = between(6, 20), cpu_ms, gpu_ms;

	*pipeline = (struct pipeline){ g_rand_int_range(generator, 0, PACINGS),
				       g_rand_int_range(generator, 0, 3), period_ms };
	cpu_ms = period_ms * between(0.05, pipeline->pacing ? 0.35 : 1);
	gpu_ms = period_ms * between(0.05, pipeline->pacing ? 0.35 : 1);
	if (g_rand_boolean(generator)) {
		pipeline->rival_every_ms = between(3, 20);
		pipeline->rival_ms = pipeline->rival_every_ms *
				     between(0.02, pipeline->pacing ? 0.1 : 0.7);
	}
	for (int i = 0; i < FRAMES; i++) {
		pipeline->ms[i][GP_CAUSE_CPU] = cpu_ms * between(0.9, 1.1);
		pipeline->ms[i][GP_CAUSE_GPU] = gpu_ms * between(0.9, 1.1);
	}
	for (int i = 12; i < FRAMES - 5; i += g_rand_int_range(generator, 8, 16)) {
		pipeline->planted[i] = plants[g_rand_int_range(generator, 0, G_N_ELEMENTS(plants))];
		pipeline->ms[i][pipeline->planted[i]] += period_ms * between(15, 25);
	}
}

/* When @ms of @cause end, if they begin at @from_ms. */
static double end_of(const struct run *run, enum gp_cause cause, double from_ms, double ms)
{
	double slow_ms = cause == run->faster ? CLAMP(run->faster_from_ms - from_ms, 0, ms) : ms;

	return from_ms + slow_ms + (ms - slow_ms) / SPEED_UP;
}

static void set_state(struct run *run, uint32_t thread, double ms, enum gp_state state,
		      enum gp_wakeup wakeup, uint32_t by)
{
	struct gp_thread_state row = { MS(ms), thread, by, GP_NO_CPU, state, wakeup };

	if (!run->scene || run->evidence == NOTHING)
		return;
	/* The scheduler knows only that an interrupt woke a thread. */
	if (run->evidence == SCHEDULER) {
		row.cpu = 0;
		row.state = state == GP_STATE_IO ? GP_STATE_BLOCKED : state;
		row.wakeup = wakeup > GP_WAKEUP_THREAD ? GP_WAKEUP_INTERRUPT : wakeup;
	}
	g_array_append_val(run->scene->timeline->thread_states, row);
}

static void wait_until(struct run *run, double ms, enum gp_state state, enum gp_wakeup wakeup,
		       uint32_t by)
{
	if (ms <= run->now_ms)
		return;
	set_state(run, GAME, run->now_ms, state, GP_WAKEUP_UNKNOWN, GP_NO_ROW);
	set_state(run, GAME, ms, GP_STATE_RUNNING, wakeup, by);
	run->now_ms = ms + WAKE_MS;
}

static void wait_for(struct run *run, const double *ms, enum gp_cause cause, enum gp_state state,
		     enum gp_wakeup wakeup, uint32_t by)
{
	wait_until(run, end_of(run, cause, run->now_ms, ms[cause]), state, wakeup, by);
}

static void queue_job(struct run *run, uint32_t thread, double queued_ms, double ms)
{
	double start_ms = MAX(queued_ms, run->engine_free_ms);

	run->engine_free_ms = end_of(run, thread == GAME ? GP_CAUSE_GPU : GP_CAUSE_GPU_OTHER,
				     start_ms, ms);
	if (run->scene)
		scene_run(run->scene, 0, thread, queued_ms, start_ms, run->engine_free_ms);
}

static void draw(struct run *run, int frame)
{
	const struct pipeline *pipeline = run->pipeline;
	const double *ms = pipeline->ms[frame];

	for (; pipeline->rival_ms && run->next_rival_ms < run->now_ms;
	     run->next_rival_ms += pipeline->rival_every_ms)
		queue_job(run, RIVAL, run->next_rival_ms, pipeline->rival_ms);
	if (ms[GP_CAUSE_GPU_OTHER])
		queue_job(run, RIVAL, run->now_ms, ms[GP_CAUSE_GPU_OTHER]);
	queue_job(run, GAME, run->now_ms, ms[GP_CAUSE_GPU]);
	run->job_end_ms[frame] = run->engine_free_ms;
	run->now_ms += WAKE_MS;
}

static void present(struct run *run, int frame)
{
	const struct pipeline *pipeline = run->pipeline;
	double period_ms = pipeline->period_ms, until_ms;
	double drawn_ms = frame < (int)pipeline->depth ? 0 :
							 run->job_end_ms[frame - pipeline->depth];

	if (pipeline->pacing == VSYNC) {
		drawn_ms = MAX(drawn_ms, run->now_ms);
		until_ms = (floor(drawn_ms / period_ms) + 1) * period_ms;
		wait_until(run, end_of(run, GP_CAUSE_DISPLAY, drawn_ms, until_ms - drawn_ms),
			   GP_STATE_SLEEPING, GP_WAKEUP_DISPLAY, GP_NO_ROW);
		return;
	}
	wait_until(run, drawn_ms, GP_STATE_SLEEPING, GP_WAKEUP_FENCE, GP_NO_ROW);
	if (pipeline->pacing == LIMITER) {
		run->deadline_ms = MAX(run->deadline_ms + period_ms, run->now_ms);
		wait_until(run,
			   end_of(run, GP_CAUSE_SLEEP, run->now_ms, run->deadline_ms - run->now_ms),
			   GP_STATE_SLEEPING, GP_WAKEUP_TIMER, GP_NO_ROW);
	}
}

static void simulate(struct run *run)
{
	run->now_ms = 1;
	set_state(run, WORKER, run->now_ms, GP_STATE_RUNNING, GP_WAKEUP_UNKNOWN, GP_NO_ROW);
	set_state(run, GAME, run->now_ms, GP_STATE_RUNNING, GP_WAKEUP_UNKNOWN, GP_NO_ROW);
	for (int i = 0; i < FRAMES; i++) {
		const double *ms = run->pipeline->ms[i];

		run->now_ms = end_of(run, GP_CAUSE_CPU, run->now_ms, ms[GP_CAUSE_CPU]);
		wait_for(run, ms, GP_CAUSE_CPU_OTHER, GP_STATE_RUNNABLE, GP_WAKEUP_UNKNOWN, HOG);
		wait_for(run, ms, GP_CAUSE_THREAD, GP_STATE_SLEEPING, GP_WAKEUP_THREAD, WORKER);
		wait_for(run, ms, GP_CAUSE_IO, GP_STATE_IO, GP_WAKEUP_IO, GP_NO_ROW);
		wait_for(run, ms, GP_CAUSE_SLEEP, GP_STATE_SLEEPING, GP_WAKEUP_TIMER, GP_NO_ROW);
		draw(run, i);
		present(run, i);
		run->mark_ms[i] = run->now_ms;
		if (run->scene)
			scene_mark(run->scene, 0, GAME, run->now_ms);
	}
}

static const struct gp_stream_report *record(struct run *run)
{
	struct scene *scene = run->scene;
	double period_ms = run->pipeline->period_ms;

	scene_engine(scene, "gfx", 1);
	scene_thread(scene, 10, 10, "game");
	scene_thread(scene, 10, 11, "game");
	scene_thread(scene, 20, 20, "hog");
	scene_thread(scene, 30, 30, "rival");
	scene_stream(scene, "swap", 10, NULL);
	simulate(run);
	for (uint32_t i = 1; run->pipeline->pacing == VSYNC && i * period_ms < run->now_ms; i++)
		g_array_append_vals(scene->timeline->refreshes,
				    &(struct gp_refresh){ MS(i * period_ms), 0, i, 0, -1 }, 1);
	scene_report(scene);
	return scene_stream_report(scene, 0);
}

static void check_sums(const struct gp_report *report, const struct gp_stream_report *stream,
		       const struct gp_frame *frame)
{
	g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct gp_segment));
	int64_t path_ns[GP_CAUSES] = {}, now_ns = frame->start_ns;

	gp_frame_path(report, stream, frame->index, path);
	gp_array_for_each(const struct gp_segment, segment, path) {
		assert_int_equal(segment->start_ns, now_ns);
		assert_true(segment->end_ns > now_ns);
		path_ns[segment->cause] += segment->end_ns - now_ns;
		now_ns = segment->end_ns;
	}
	assert_int_equal(now_ns, frame->end_ns);
	assert_memory_equal(path_ns, frame->path_ns, sizeof(path_ns));
}

/* A frame that keeps a pace is as long as that, whatever it spends most of its time on. */
static enum gp_cause named_cause(const struct gp_frame *frame)
{
	if (frame->bound == GP_BOUND_DISPLAY)
		return GP_CAUSE_DISPLAY;
	return frame->bound == GP_BOUND_LIMITER && frame->path_ns[GP_CAUSE_SLEEP] ? GP_CAUSE_SLEEP :
										    frame->cause;
}

static bool less_of_it_helps(const struct run *run, const struct gp_frame *frame)
{
	struct run again = { run->pipeline, .faster = named_cause(frame),
			     .faster_from_ms = run->mark_ms[frame->index] };

	simulate(&again);
	return again.mark_ms[frame->index + 1] < run->mark_ms[frame->index + 1] - WAKE_MS;
}

/* A plant on the GPU holds up the frame that waits for its job. */
static bool finds_plant(const struct run *run, const struct gp_stream_report *stream, int at)
{
	enum gp_cause cause = run->pipeline->planted[at];
	bool on_gpu = cause == GP_CAUSE_GPU || cause == GP_CAUSE_GPU_OTHER;
	const struct gp_frame *frame =
		&stream->frames[at - 1 + (on_gpu ? run->pipeline->depth : 0)];
	static const int32_t pids[GP_CAUSES] = {
		[GP_CAUSE_CPU_OTHER] = 20,
		[GP_CAUSE_THREAD] = 11,
		[GP_CAUSE_GPU_OTHER] = 30,
	};

	if (run->evidence == NOTHING && !on_gpu)
		cause = GP_CAUSE_UNKNOWN;
	return frame->late && frame->cause == cause && frame->culprit.pid == pids[cause];
}

struct score {
	unsigned int named, helped, plants, found;
};

static void try_pipeline(const struct pipeline *pipeline, enum evidence evidence,
			 struct score *score)
{
	struct run run = { pipeline, .evidence = evidence };
	const struct gp_stream_report *stream;

	scene_setup((void **)&run.scene);
	stream = record(&run);
	for (int i = 0; i + 1 < FRAMES; i++) {
		const struct gp_frame *frame = &stream->frames[i];

		check_sums(run.scene->report, stream, frame);
		if (named_cause(frame) != GP_CAUSE_UNKNOWN) {
			score->named++;
			score->helped += less_of_it_helps(&run, frame);
		}
		score->plants += !!pipeline->planted[i];
		score->found += pipeline->planted[i] && finds_plant(&run, stream, i);
	}
	scene_teardown((void **)&run.scene);
}

static void shortening_the_cause_shortens_the_frame(void **state)
{
	static const char *const names[] = { "the module's states", "the scheduler's",
					     "no states" };
	struct score scores[EVIDENCES] = {};

	for (int round = 0; round < ROUNDS; round++) {
		struct pipeline pipeline;

		make_pipeline(&pipeline);
		for (enum evidence evidence = 0; evidence < EVIDENCES; evidence++)
			try_pipeline(&pipeline, evidence, &scores[evidence]);
	}
	for (enum evidence i = 0; i < EVIDENCES; i++)
		print_message(
			"# %s: less of the cause shortened %u of %u frames; %u of %u plants found\n",
			names[i], scores[i].helped, scores[i].named, scores[i].found,
			scores[i].plants);
	for (enum evidence i = 0; i < EVIDENCES; i++) {
		assert_true(scores[i].named > ROUNDS * FRAMES / 4);
		assert_true(scores[i].helped >= (i == NOTHING ? 0.95 : 0.99) * scores[i].named);
		assert_true(scores[i].found >= (i == NOTHING ? 0.95 : 0.99) * scores[i].plants);
	}
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(shortening_the_cause_shortens_the_frame),
	};
	g_autoptr(GRand) seeded = g_rand_new_with_seed(atoi(getenv("GPUPROF_SEED") ?: "1"));

	generator = seeded;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
