// SPDX-License-Identifier: GPL-2.0
/* Streams, their frames, and the verdict. */

#include <string.h>

#include "tests/lib/scene.h"

#define VSYNC_MS (1000.0 / 60)

enum {
	GFX,
	COPY
};
enum {
	GAME,
	OTHER
};

static void start(struct scene *scene, const char *source)
{
	scene_engine(scene, "gfx", 1);
	scene_engine(scene, "copy", 1);
	scene_thread(scene, 10, 10, "game");
	scene_thread(scene, 20, 20, "other");
	if (source)
		scene_mark(scene, scene_stream(scene, source, 10, NULL), GAME, 0);
}

/* Adds frames of one job each after the last mark. */
static void render(struct scene *scene, int frames, double frame_ms, double gpu_ms)
{
	const GArray *marks = scene->timeline->marks;
	double ms = g_array_index(marks, struct gp_mark, marks->len - 1).time_ns / 1e6;

	for (int i = 0; i < frames; i++, ms += frame_ms) {
		scene_run(scene, GFX, GAME, ms + 0.1, ms + 0.1, ms + 0.1 + gpu_ms);
		scene_mark(scene, 0, GAME, ms + frame_ms);
	}
}

static const struct gp_stream_report *main_stream(struct scene *scene)
{
	scene_report(scene);
	return scene_stream_report(scene, 0);
}

static void fps_is_no_mean_of_rates(void **state)
{
	const struct gp_stream_report *stream;

	start(*state, "swap");
	render(*state, 985, 10, 1);
	render(*state, 13, 40, 1);
	render(*state, 2, 100, 1);
	stream = main_stream(*state);
	assert_int_equal(stream->marks, 1001);
	assert_near(stream->fps, 1000 / 10.57);
	assert_near(stream->low_1pct_fps, 25);
	assert_near(stream->low_01pct_fps, 10);
	assert_near(stream->frame.p50_ns, 10e6);
	assert_int_equal(stream->slowest->len, 5);
	assert_int_equal(g_array_index(stream->slowest, struct gp_slow_frame, 1).frame.index, 999);
	assert_int_equal(g_array_index(stream->slowest, struct gp_slow_frame, 2).frame.index, 985);
}

static void a_program_owns_what_it_queued_and_a_display_what_ran(void **state)
{
	const struct gp_stream_report *swap, *flip;

	start(*state, "flip");
	scene_stream(*state, "swap", 10, NULL);
	for (int ms = 10; ms <= 30; ms += 10)
		scene_mark(*state, 0, GAME, ms);
	for (int ms = 0; ms <= 20; ms += 10)
		scene_mark(*state, 1, GAME, ms);
	scene_run(*state, GFX, GAME, 2, 8, 14);
	scene_run(*state, COPY, GAME, 9, 12, 16);
	scene_run(*state, GFX, OTHER, 11, 17, 18);

	swap = main_stream(*state);
	flip = scene_stream_report(*state, 1);
	assert_string_equal(swap->source, "swap");
	assert_int_equal(swap->frames[0].gpu_busy_ns, MS(8));
	assert_int_equal(swap->frames[0].jobs, 2);
	assert_near(swap->frames[0].wait_ns, (6e6 + 3e6) / 2);
	assert_near(swap->frames[0].latency_ns, 14e6);
	assert_int_equal(gp_frame_engine_ns(swap, 0, COPY), MS(4));
	assert_int_equal(swap->frames[1].gpu_busy_ns, 0);
	assert_int_equal(flip->frames[0].gpu_busy_ns, MS(2));
	assert_int_equal(flip->frames[1].gpu_busy_ns, MS(7));
}

static void a_job_goes_to_its_threads_next_mark(void **state)
{
	unsigned int second, worker;

	start(*state, "swap");
	second = scene_thread(*state, 10, 11, "game");
	worker = scene_thread(*state, 10, 12, "game");
	scene_mark(*state, scene_stream(*state, "swap", 10, NULL), second, 0);
	scene_mark(*state, 1, second, 10);
	scene_mark(*state, 0, GAME, 20);
	scene_run(*state, GFX, GAME, 1, 1, 2);
	scene_run(*state, GFX, second, 2, 2, 4);
	scene_run(*state, GFX, worker, 4, 4, 8);
	assert_int_equal(main_stream(*state)->frames[0].gpu_busy_ns, MS(1));
	assert_int_equal(scene_stream_report(*state, 1)->frames[0].gpu_busy_ns, MS(6));
}

static void a_video_function_owns_the_jobs_of_its_calls(void **state)
{
	start(*state, NULL);
	scene_stream(*state, "va", 10, "decode");
	scene_stream(*state, "va", 10, "encode");
	for (int ms = 0; ms < 100; ms += 20) {
		scene_run(*state, GFX, GAME, ms + 1, ms + 1, ms + 4);
		scene_mark(*state, 0, GAME, ms + 2)->begin_ns = MS(ms);
		scene_run(*state, COPY, GAME, ms + 3, ms + 3, ms + 4);
		scene_run(*state, GFX, GAME, ms + 6, ms + 6, ms + 13);
		scene_mark(*state, 1, GAME, ms + 7)->begin_ns = MS(ms + 5);
	}
	assert_near(main_stream(*state)->gpu_busy.mean_ns, 3e6);
	assert_near(scene_stream_report(*state, 1)->gpu_busy.mean_ns, 7e6);
	assert_int_equal(scene_stream_report(*state, 1)->engines->len, 1);
}

static void estimates_frames_from_a_video_engine(void **state)
{
	struct scene *scene = *state;
	unsigned int vcs;

	start(scene, NULL);
	vcs = scene_engine(scene, "vcs1", 1);
	for (int ms = 0; ms < 100; ms += 10) {
		scene_run(scene, GFX, GAME, ms, ms, ms + 4);
		scene_run(scene, GFX, GAME, ms, ms + 4, ms + 5);
		scene_run(scene, vcs, GAME, ms, ms + 5, ms + 6);
		if (ms % 20)
			scene_run(scene, vcs, OTHER, ms, ms + 7, ms + 8);
	}
	scene->options.frames = (char *[]){ "engine:gfx", "engine:gfx", NULL };
	assert_int_equal(main_stream(scene)->marks, 20);
	assert_int_equal(scene->report->streams->len, 1);
	assert_false(scene_warns(scene, "estimated-fps"));

	scene->options.frames = NULL;
	assert_string_equal(main_stream(scene)->source, "engine:vcs1");
	assert_true(main_stream(scene)->estimated);
	assert_near(main_stream(scene)->fps, 100);
	assert_near(main_stream(scene)->gpu_busy.mean_ns, 6e6);
	assert_near(scene_stream_report(scene, 1)->fps, 50);
	assert_true(scene_warns(scene, "estimated-fps"));

	scene->options.frames = (char *[]){ "swap", NULL };
	assert_null(scene_report(scene));
	assert_non_null(strstr(scene->error->message, "engine:gfx, engine:vcs1"));
}

static void counts_each_picture_of_a_transcoder_once(void **state)
{
	struct scene *scene = *state;
	unsigned int vcs;

	start(scene, NULL);
	vcs = scene_engine(scene, "vcs0", 1);
	/* Every 20 ms it decodes two pictures, and then encodes them. */
	for (int job = 0; job < 4 * 50; job++) {
		int ms = job / 4 * 20 + job % 4 * 2;
		struct gp_run *run = scene_run(scene, vcs, GAME, ms, ms, ms + 2);

		g_array_index(scene->timeline->jobs, struct gp_job, run->job).ctx = job % 4 / 2;
	}
	assert_int_equal(main_stream(scene)->marks, 100);
	assert_int_equal(main_stream(scene)->marks_ns[99], MS(988));
	assert_near(main_stream(scene)->fps, 99 / 0.982);
}

static void a_codec_gets_no_advice_on_shaders(void **state)
{
	struct scene *scene = *state;
	unsigned int vcs;

	start(scene, NULL);
	vcs = scene_engine(scene, "vcs0", 1);
	for (int ms = 0; ms < 200; ms += 5)
		scene_run(scene, vcs, GAME, MAX(ms - 5, 0), ms, ms + 5);
	assert_non_null(strstr(main_stream(scene)->verdict.advice, "a faster preset"));
}

static void processes_with_no_pid_keep_their_names_and_share_a_stream(void **state)
{
	struct scene *scene = *state;

	start(scene, NULL);
	for (int i = 0; i < 6; i++)
		scene_run(scene, GFX, scene_thread(scene, -1, -1, i % 3 ? "uid 1" : ""), i, i,
			  i + 1);
	assert_int_equal(main_stream(scene)->marks, 6);
	assert_int_equal(scene->report->streams->len, 1);
	assert_int_equal(scene->report->processes->len, 2);
	assert_string_equal(g_array_index(scene->report->processes, struct gp_process_report, 0)
				    .comm,
			    "uid 1");
}

static void the_recorded_program_comes_first(void **state)
{
	struct scene *scene = *state;
	int32_t tgid = 20;

	start(scene, "swap");
	render(scene, 10, 10, 1);
	scene_mark(scene, scene_stream(scene, "swap", 20, NULL), OTHER, 0);
	scene_mark(scene, 1, OTHER, 50);
	assert_int_equal(main_stream(scene)->tgid, 10);
	scene_program(scene, tgid);
	assert_int_equal(main_stream(scene)->tgid, 20);
	assert_near(main_stream(scene)->gpu_busy.mean_ns, NAN);
	assert_int_equal(scene->report->verdict.bound, GP_BOUND_UNKNOWN);
}

static void judges_steady_frames(void **state)
{
	static const struct {
		const char *source;
		double frame_ms, gpu_ms, refresh_hz;
		enum gp_bound bound;
	} cases[] = {
		{ "swap", 20, 18, 0, GP_BOUND_GPU },
		{ "swap", 20, 12, 0, GP_BOUND_LIMITER },
		{ "swap", VSYNC_MS, 2, 0, GP_BOUND_LIMITER },
		{ "swap", VSYNC_MS, 15, 60, GP_BOUND_DISPLAY },
		{ "swap", 1000 / 59.94, 2, 60, GP_BOUND_DISPLAY },
		{ "swap", 1000 / 48.0, 2, 48, GP_BOUND_DISPLAY },
		{ "swap", 5, 2, 60, GP_BOUND_LIMITER },
		{ "flip", 20, 2, 0, GP_BOUND_DISPLAY },
		{ "flip", 1000 / 175.0, 2, 0, GP_BOUND_DISPLAY },
		{ "flip", 2 * VSYNC_MS, 18, 60, GP_BOUND_GPU },
		{ "flip", 3 * VSYNC_MS, 35, 60, GP_BOUND_GPU },
		{ "flip", 2 * VSYNC_MS, 5, 60, GP_BOUND_LIMITER },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct scene *scene;
		int engine = GP_NONE;

		scene_setup((void **)&scene);
		start(scene, cases[i].source);
		render(scene, 30, cases[i].frame_ms, cases[i].gpu_ms);
		scene->options.refresh_hz = cases[i].refresh_hz;
		if (main_stream(scene)->verdict.frames[cases[i].bound] != 30)
			fail_msg("case %zu is %s", i, scene->report->verdict.summary);
		assert_int_equal(scene->report->verdict.bound, cases[i].bound);
		if (cases[i].bound == GP_BOUND_GPU)
			engine = GFX;
		assert_int_equal(scene->report->verdict.engine, engine);
		scene_teardown((void **)&scene);
	}
}

static void says_that_a_program_skips_refreshes(void **state)
{
	struct scene *scene = *state;

	start(scene, "swap");
	render(scene, 30, 3 * VSYNC_MS, 1);
	for (int i = 0; i < 30; i++) {
		const struct gp_thread_state rows[] = {
			{ MS(i * 3 * VSYNC_MS), GAME, GP_NO_ROW, 0, GP_STATE_RUNNING,
			  GP_WAKEUP_DISPLAY },
			{ MS(i * 3 * VSYNC_MS + 2), GAME, GP_NO_ROW, 0, GP_STATE_SLEEPING },
		};

		g_array_append_vals(scene->timeline->thread_states, rows, G_N_ELEMENTS(rows));
	}
	scene->options.refresh_hz = 60;
	assert_non_null(strstr(main_stream(scene)->verdict.evidence,
			       "It draws once in 3 refreshes of a 60 Hz display."));
}

static void judges_each_missed_refresh(void **state)
{
	const struct gp_stream_report *stream;

	start(*state, "swap");
	render(*state, 30, VSYNC_MS, 15);
	render(*state, 1, 2 * VSYNC_MS, 19);
	render(*state, 1, 10 * VSYNC_MS, 15);
	((struct scene *)*state)->options.refresh_hz = 60;
	stream = main_stream(*state);
	assert_int_equal(stream->verdict.bound, GP_BOUND_DISPLAY);
	assert_int_equal(stream->frames[30].bound, GP_BOUND_GPU);
	assert_int_equal(stream->frames[31].cause, GP_CAUSE_UNKNOWN);
	assert_int_equal(stream->late_frames, 2);
}

static void blames_another_process_only_if_it_held_the_frame_up(void **state)
{
	struct scene *scene = *state;
	const struct gp_frame_work *work;

	start(scene, "swap");
	scene_run(scene, GFX, OTHER, 0, 0, 38);
	scene_run(scene, GFX, GAME, 1, 38, 40);
	scene_mark(scene, 0, GAME, 40);
	scene_run(scene, GFX, GAME, 41, 41, 43);
	scene_run(scene, GFX, OTHER, 41, 43, 70);
	scene_mark(scene, 0, GAME, 70);
	scene->options.pid = 10;
	assert_int_equal(main_stream(scene)->frames[0].bound, GP_BOUND_GPU);
	assert_int_equal(main_stream(scene)->frames[1].bound, GP_BOUND_CPU);

	work = (void *)g_array_index(main_stream(scene)->slowest, struct gp_slow_frame, 0)
		       .work->data;
	assert_string_equal(work[0].comm, "other");
	assert_int_equal(work[0].busy_ns, MS(38));
	assert_string_equal(work[1].comm, "game");
}

static void a_frame_that_waits_for_the_last_ones_job_is_bound_by_the_gpu(void **state)
{
	struct scene *scene = *state;

	start(scene, "swap");
	scene_run(scene, GFX, OTHER, 0, 0, 28);
	scene_run(scene, GFX, GAME, 9, 28, 29);
	scene_mark(scene, 0, GAME, 10);
	scene_run(scene, GFX, GAME, 29, 29, 30);
	scene_mark(scene, 0, GAME, 30);
	assert_int_equal(main_stream(scene)->frames[1].bound, GP_BOUND_GPU);
}

static void the_evidence_says_what_the_verdict_leaves_out(void **state)
{
	const char *evidence;

	start(*state, "swap");
	render(*state, 6, 20, 19);
	render(*state, 4, 20, 2);
	scene_run(*state, COPY, OTHER, 999, 999, 1000);
	evidence = main_stream(*state)->verdict.evidence;
	assert_non_null(strstr(evidence, "But 4 of 10 frames were bound by a frame limiter."));
	assert_non_null(strstr(evidence, "cover only 20% of the window"));
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		scene_test(fps_is_no_mean_of_rates),
		scene_test(a_program_owns_what_it_queued_and_a_display_what_ran),
		scene_test(a_job_goes_to_its_threads_next_mark),
		scene_test(a_video_function_owns_the_jobs_of_its_calls),
		scene_test(estimates_frames_from_a_video_engine),
		scene_test(counts_each_picture_of_a_transcoder_once),
		scene_test(a_codec_gets_no_advice_on_shaders),
		scene_test(processes_with_no_pid_keep_their_names_and_share_a_stream),
		scene_test(the_recorded_program_comes_first),
		cmocka_unit_test(judges_steady_frames),
		scene_test(says_that_a_program_skips_refreshes),
		scene_test(judges_each_missed_refresh),
		scene_test(blames_another_process_only_if_it_held_the_frame_up),
		scene_test(a_frame_that_waits_for_the_last_ones_job_is_bound_by_the_gpu),
		scene_test(the_evidence_says_what_the_verdict_leaves_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
