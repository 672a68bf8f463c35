// SPDX-License-Identifier: GPL-2.0
/* The window, and the figures of engines, processes and clocks. */

#include <string.h>

#include "tests/lib/scene.h"
#include "util/error.h"

static const struct gp_process_report *process_at(const struct gp_report *report, unsigned int i)
{
	assert_true(i < report->processes->len);
	return &g_array_index(report->processes, struct gp_process_report, i);
}

static void two_processes(struct scene *scene)
{
	unsigned int gfx = scene_engine(scene, "gfx", 1), copy = scene_engine(scene, "copy", 1);
	unsigned int game = scene_thread(scene, 10, 10, "game");
	unsigned int other = scene_thread(scene, 20, 21, "a-very-long-nam");

	scene_run(scene, gfx, game, 100, 102, 110);
	scene_run(scene, gfx, other, 105, 110, 114);
	scene_run(scene, copy, other, 106, 106, 112)->failed = true;
	scene_run(scene, gfx, game, 118, 118, 120);
}

static void sums_engines_and_processes(void **state)
{
	const struct gp_report *report;

	two_processes(*state);
	scene_clock(*state, 500, 100, 0, 0);
	report = scene_report(*state);
	assert_int_equal(report->start_ns, MS(100));
	assert_int_equal(report->end_ns, MS(120));
	assert_int_equal(report->engines[0].jobs, 3);
	assert_near(report->engines[0].busy_pct, 70);
	assert_near(report->engines[0].mean_wait_ns, 7e6 / 3);
	assert_near(report->engines[0].max_wait_ns, 5e6);
	assert_near(report->engines[0].max_run_ns, 8e6);
	assert_int_equal(report->engines[1].errors, 1);
	assert_int_equal(report->devices[0].busy_ns, MS(14));
	assert_int_equal(report->devices[0].overlap_ns, MS(6));
	assert_int_equal(process_at(report, 1)->tgid, 20);
	assert_int_equal(process_at(report, 1)->busy_ns, MS(10));
}

static void clips_runs_and_counts_jobs_where_they_end(void **state)
{
	struct scene *scene = *state;
	const struct gp_report *report;

	two_processes(scene);
	scene->options.from = (struct gp_time_option){ .set = true, .relative = true, .ns = MS(8) };
	scene->options.to = (struct gp_time_option){ .set = true, .ns = MS(119) };
	report = scene_report(scene);
	assert_int_equal(report->engines[0].busy_ns, MS(2 + 4 + 1));
	assert_int_equal(report->engines[0].jobs, 2);

	scene->options.from.ns = 0;
	scene->timeline->whole_from_ns = MS(111);
	assert_int_equal(scene_report(scene)->engines[0].jobs, 1);

	scene->options.from.ns = MS(4);
	scene->options.to.ns = MS(117);
	assert_null(scene_report(scene));
	assert_int_equal(scene->error->code, GP_EXIT_FAILURE);
}

static void scopes_to_a_process(void **state)
{
	struct scene *scene = *state;
	int32_t tgid = 10;

	two_processes(scene);
	scene->options.comm = "a-very-long-name-indeed";
	assert_int_equal(scene_report(scene)->start_ns, MS(105));
	assert_int_equal(scene->report->end_ns, MS(114));
	assert_int_equal(scene->report->devices[0].overlap_ns, MS(2));
	scene->options.comm = "games";
	assert_null(scene_report(scene));
	assert_non_null(strstr(scene->error->message, "game (10)"));

	scene->options.comm = NULL;
	scene_program(scene, tgid);
	assert_int_equal(scene_report(scene)->processes->len, 2);
	scene->timeline->program_only = true;
	assert_int_equal(scene_report(scene)->processes->len, 1);
	assert_int_equal(process_at(scene->report, 0)->tgid, 10);
	scene->options.pid = 20;
	assert_int_equal(process_at(scene_report(scene), 0)->tgid, 20);
	scene->options.pid = 0;
	scene->options.all_processes = true;
	assert_int_equal(scene_report(scene)->processes->len, 2);
}

static void a_preempted_job_counts_once(void **state)
{
	unsigned int js0 = scene_engine(*state, "js0", 1), thread = scene_thread(*state, 1, 1, "a");
	const struct gp_engine_report *engine;
	struct gp_run *resumed;

	scene_run(*state, js0, thread, 0, 1, 3)->flags = GPUPROF_RUN_PARTIAL |
							 GPUPROF_RUN_PREEMPTED;
	resumed = scene_run(*state, js0, thread, 0, 7, 10);
	resumed->flags = GPUPROF_RUN_CONTINUED;
	resumed->job = 0;
	engine = &scene_report(*state)->engines[js0];
	assert_int_equal(engine->jobs, 1);
	assert_int_equal(engine->preemptions, 1);
	assert_int_equal(engine->busy_ns, MS(5));
	assert_near(engine->mean_wait_ns, 1e6);
	assert_near(engine->max_run_ns, 5e6);
	assert_near(engine->cycles, NAN);
	assert_string_equal(engine->role, "fragment");
}

static void a_class_is_not_paired_with_its_instances(void **state)
{
	static const char *const names[] = { "v1x2", "vcs1", "vecs0", "video", "video2" };
	unsigned int thread = scene_thread(*state, 1, 1, "a");
	const struct gp_report *report;

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		scene_run(*state, scene_engine(*state, names[i], i ? 1 : 2), thread, 0, 0, 10);
	scene_run(*state, 0, thread, 0, 0, 5)->flags = GPUPROF_RUN_ESTIMATE;
	report = scene_report(*state);
	assert_near(report->engines[0].busy_pct, 75);
	assert_true(report->engines[0].estimated);
	assert_false(report->engines[1].estimated);
	assert_int_equal(report->devices[0].pairs->len, 5 * 4 / 2 - 1);
	assert_int_equal(g_array_index(report->devices[0].pairs, struct gp_pair, 0).b, 2);
}

static void an_unknown_width_is_what_was_seen(void **state)
{
	unsigned int vcs = scene_engine(*state, "vcs", 0), thread = scene_thread(*state, 1, 1, "a");

	scene_run(*state, vcs, thread, 0, 0, 10);
	scene_run(*state, vcs, thread, 0, 5, 10);
	assert_int_equal(scene_report(*state)->engines[vcs].width, 2);
	assert_near(scene_report(*state)->engines[vcs].busy_pct, 75);
}

static void activity_is_never_concurrency(void **state)
{
	unsigned int gpu = scene_engine(*state, "gpu", 0), js0 = scene_engine(*state, "js0", 1);
	unsigned int a = scene_thread(*state, 1, 1, "a"), b = scene_thread(*state, 2, 2, "b");
	const struct gp_report *report;

	scene_run(*state, gpu, a, 0, 0, 8)->flags = GPUPROF_RUN_ACTIVITY | GPUPROF_RUN_PARTIAL;
	scene_run(*state, gpu, b, 4, 4, 10)->flags = GPUPROF_RUN_ACTIVITY | GPUPROF_RUN_PARTIAL;
	report = scene_report(*state);
	assert_true(report->devices[0].activity_only);
	assert_int_equal(report->devices[0].busy_ns, MS(10));
	assert_near(report->engines[gpu].busy_pct, 100);
	assert_int_equal(process_at(report, 1)->busy_ns, MS(6));

	scene_run(*state, js0, a, 0, 0, 2);
	report = scene_report(*state);
	assert_int_equal(report->devices[0].overlap_ns, 0);
	assert_int_equal(report->devices[0].pairs->len, 0);
}

static void unmeasured_is_not_idle(void **state)
{
	unsigned int ccs = scene_engine(*state, "ccs", 0), thread = scene_thread(*state, 1, 1, "a");

	scene_run(*state, ccs, thread, 0, 5, 5)->flags = GPUPROF_RUN_UNMEASURED;
	scene_run(*state, ccs, thread, 6, 9, 9)->flags = GPUPROF_RUN_UNMEASURED;
	assert_near(scene_report(*state)->engines[ccs].busy_pct, NAN);
	assert_int_equal(scene_report(*state)->verdict.bound, GP_BOUND_UNKNOWN);
	assert_true(scene_warns(*state, "unmeasured"));
}

static bool says_shares_are_guessed(void **state, double rival_queued_ms, unsigned int flags)
{
	unsigned int rcs = scene_engine(*state, "rcs", 1);
	const struct gp_report *report;

	scene_run(*state, rcs, scene_thread(*state, 1, 1, "a"), 0, 0, 10)->flags = flags;
	scene_run(*state, rcs, scene_thread(*state, 2, 2, "b"), rival_queued_ms, 12, 13)->flags =
		flags;
	report = scene_report(*state);
	for (unsigned int i = 0; i < report->notes->len; i++)
		if (strstr(report->notes->pdata[i], "another's time"))
			return true;
	return false;
}

static void rivals_with_no_meter_have_guessed_shares(void **state)
{
	assert_true(says_shares_are_guessed(state, 1, GPUPROF_RUN_ESTIMATE | GPUPROF_RUN_GUESSED));
}

static void rivals_with_meters_do_not(void **state)
{
	assert_false(says_shares_are_guessed(state, 1, GPUPROF_RUN_ESTIMATE));
}

static void nor_do_processes_that_take_turns(void **state)
{
	assert_false(
		says_shares_are_guessed(state, 11, GPUPROF_RUN_ESTIMATE | GPUPROF_RUN_GUESSED));
}

static void follows_the_clock_in_mid_job(void **state)
{
	unsigned int js0 = scene_engine(*state, "js0", 1), thread = scene_thread(*state, 1, 1, "a");
	const struct gp_device_report *device;
	const struct gp_clock_time *times;

	scene_clock(*state, 0, 600, 600, 600);
	scene_clock(*state, 14, 200, 300, 600);
	scene_clock(*state, 26, 600, 600, 600);
	scene_run(*state, js0, thread, 10, 10, 20);
	scene_run(*state, js0, thread, 25, 25, 30);
	assert_near(scene_report(*state)->engines[js0].cycles, (8 * 600 + 7 * 200) * 1e3);

	device = &scene_report(*state)->devices[0];
	times = (void *)device->clock_times->data;
	assert_int_equal(device->clock_times->len, 2);
	assert_int_equal(times[0].time_ns, MS(12));
	assert_int_equal(times[0].busy_ns, MS(7));
	assert_int_equal(times[1].busy_ns, MS(8));
	assert_near(device->mean_khz, 360e3);
	assert_int_equal(device->throttled_ns, MS(12));
	assert_int_equal(device->lowest_ceiling_khz, 300000);
	assert_true(scene_warns(*state, "throttled"));
	assert_false(scene_warns(*state, "clock-assumed"));
}

static void prefers_recorded_cycles_and_owns_up_to_a_guess(void **state)
{
	struct scene *scene = *state;
	unsigned int js0 = scene_engine(scene, "js0", 1), thread = scene_thread(scene, 1, 1, "a");

	scene_run(scene, js0, thread, 0, 0, 10)->cycles = 5000;
	scene->options.from = (struct gp_time_option){ .set = true, .ns = MS(6) };
	assert_near(scene_report(scene)->engines[js0].cycles, 2000);

	scene_clock(scene, 15, 100, 100, 100);
	scene_run(scene, js0, thread, 10, 10, 20);
	assert_near(scene_report(scene)->engines[js0].cycles, 2000 + 1e6);
	assert_int_equal(scene->report->devices[0].assumed_clock_ns, MS(5));
	assert_true(scene_warns(scene, "clock-assumed"));
	assert_false(scene_warns(scene, "throttled"));
}

static void reads_the_pmu_over_the_window(void **state)
{
	unsigned int rcs = scene_engine(*state, "rcs0", 1),
		     thread = scene_thread(*state, 1, 1, "a");
	const struct gp_report *report;

	scene_run(*state, rcs, thread, 50, 50, 150);
	scene_pmu(*state, 0, GP_PMU_TOTAL_BUSY_NS, 0);
	scene_pmu(*state, 0, GP_PMU_TOTAL_SEMA_NS, 0);
	scene_pmu(*state, 0, GP_PMU_TOTAL_MEGACYCLES, 10);
	scene_pmu(*state, 100, GP_PMU_TOTAL_BUSY_NS, 40000000);
	scene_pmu(*state, 100, GP_PMU_TOTAL_SEMA_NS, 10000000);
	scene_pmu(*state, 200, GP_PMU_TOTAL_BUSY_NS, 120000000);
	scene_pmu(*state, 200, GP_PMU_TOTAL_SEMA_NS, 20000000);
	scene_pmu(*state, 200, GP_PMU_TOTAL_MEGACYCLES, 210);
	report = scene_report(*state);
	assert_near(report->engines[rcs].pmu_busy_pct, 60);
	assert_near(report->engines[rcs].pmu_sema_pct, 10);
	assert_near(report->devices[0].pmu_mean_khz, 1e6);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		scene_test(sums_engines_and_processes),
		scene_test(clips_runs_and_counts_jobs_where_they_end),
		scene_test(scopes_to_a_process),
		scene_test(a_preempted_job_counts_once),
		scene_test(a_class_is_not_paired_with_its_instances),
		scene_test(an_unknown_width_is_what_was_seen),
		scene_test(activity_is_never_concurrency),
		scene_test(unmeasured_is_not_idle),
		scene_test(rivals_with_no_meter_have_guessed_shares),
		scene_test(rivals_with_meters_do_not),
		scene_test(nor_do_processes_that_take_turns),
		scene_test(follows_the_clock_in_mid_job),
		scene_test(prefers_recorded_cycles_and_owns_up_to_a_guess),
		scene_test(reads_the_pmu_over_the_window),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
