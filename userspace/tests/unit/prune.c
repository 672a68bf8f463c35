// SPDX-License-Identifier: GPL-2.0
/* Pruning the thread states of a random recording changes no frame's path. */

#include "import/events/prune.h"
#include "tests/lib/scene.h"
#include "util/array.h"

#define THREADS 12
#define FRAMES 60
#define FRAME_MS 400

/* Each thread sleeps, is woken by one that runs or by an interrupt, waits for a CPU, and runs. */
static void schedule(struct scene *scene, GRand *rand)
{
	uint8_t now[THREADS] = {};

	for (int64_t ns = 1; ns < MS(FRAMES * FRAME_MS); ns += g_rand_int_range(rand, 0, MS(3))) {
		uint32_t thread = g_rand_int_range(rand, 0, THREADS);
		uint32_t other = g_rand_int_range(rand, 0, THREADS);
		struct gp_thread_state row = { ns, thread, GP_NO_ROW, .state = GP_STATE_SLEEPING };

		if (now[thread] == GP_STATE_SLEEPING) {
			row.state = GP_STATE_RUNNABLE;
			row.by = now[other] == GP_STATE_RUNNING ? other : GP_NO_ROW;
			row.wakeup = row.by == GP_NO_ROW ? GP_WAKEUP_TIMER : GP_WAKEUP_THREAD;
		} else if (now[thread] == GP_STATE_RUNNABLE) {
			row.state = GP_STATE_RUNNING;
			row.by = other;
		}
		now[thread] = row.state;
		g_array_append_val(scene->timeline->thread_states, row);
	}
}

static char *describe_paths(struct scene *scene)
{
	g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct gp_segment));
	const struct gp_report *report = scene_report(scene);
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < FRAMES; i++) {
		gp_frame_path(report, scene_stream_report(scene, 0), i, path);
		gp_array_for_each(const struct gp_segment, segment, path)
			g_string_append_printf(text, "%lld %d %d %d\n",
					       (long long)segment->start_ns, segment->cause,
					       segment->thread, segment->culprit.pid);
	}
	return g_string_free(text, FALSE);
}

static void paths_stay_the_same(void **state)
{
	for (uint32_t seed = 0; seed < 20; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		g_autofree char *before = NULL, *after = NULL;
		struct scene *scene;
		uint32_t rows;

		scene_setup((void **)&scene);
		scene->options.keep_frames = true;
		for (int i = 0; i < THREADS; i++)
			scene_thread(scene, 100 + i, 100 + i, "task");
		scene_stream(scene, "swap", 100, NULL);
		for (int i = 0; i <= FRAMES; i++)
			scene_mark(scene, 0, 0, i * FRAME_MS);
		schedule(scene, rand);
		rows = scene->timeline->thread_states->len;
		before = describe_paths(scene);

		for (int round = 0; round < 2; round++)
			gp_prune_states(scene->timeline, MS(FRAMES * FRAME_MS));
		after = describe_paths(scene);
		assert_true(!strcmp(before, after));
		assert_true(scene->timeline->thread_states->len < rows * 2 / 3);
		scene_teardown((void **)&scene);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(paths_stay_the_same) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
