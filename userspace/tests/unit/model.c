// SPDX-License-Identifier: GPL-2.0
/* The engine model: worked examples, and its invariants over seeded random histories. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "common/model.h"

#define JOBS 60
#define SEEDS 400
#define US 1000ULL

struct job {
	struct gpuprof_model_job model;
	uint64_t busy_ns;
	unsigned int runs;
	unsigned int flags;
	bool queued;
	bool finished;
	bool dropped;
};

struct run {
	const struct job *job;
	uint64_t start_ns;
	uint64_t end_ns;
};

/* @worked_ns is the time for which the engine held any job; @open_ns counts the overtaken too. */
struct rig {
	struct gpuprof_model model;
	struct job jobs[JOBS];
	struct run runs[JOBS * 64];
	unsigned int run_count;
	uint64_t now_ns;
	uint64_t worked_ns;
	uint64_t open_ns;
};

static struct rig rig;

static void collect(struct gpuprof_model *model, struct gpuprof_model_job *part, __u64 start_ns,
		    __u64 end_ns, unsigned int flags)
{
	struct job *job = (struct job *)part;

	assert_true(start_ns <= end_ns);
	assert_true(end_ns <= rig.now_ns);
	assert_false(job->finished || job->dropped);
	assert_int_equal(!!(flags & GPUPROF_RUN_CONTINUED), job->runs > 0);
	assert_true(end_ns == start_ns || start_ns >= part->submit_ns);
	assert_true(rig.run_count < G_N_ELEMENTS(rig.runs));
	rig.runs[rig.run_count++] = (struct run){ job, start_ns, end_ns };
	job->runs++;
	job->flags |= flags;
	job->busy_ns += end_ns - start_ns;
	job->finished = !(flags & GPUPROF_RUN_PARTIAL);
}

static void begin(unsigned int width, enum gpuprof_order order)
{
	memset(&rig, 0, sizeof(rig));
	gpuprof_model_init(&rig.model, width, order, collect);
}

static void at(uint64_t now_us)
{
	bool held = false, open = false;

	for (int i = 0; i < JOBS; i++) {
		held |= gpuprof_model_holds(&rig.jobs[i].model);
		open |= rig.jobs[i].model.state != GPUPROF_JOB_OFF;
	}
	if (held)
		rig.worked_ns += now_us * US - rig.now_ns;
	if (open)
		rig.open_ns += now_us * US - rig.now_ns;
	rig.now_ns = now_us * US;
}

static void submit(uint64_t now_us, int index, uint64_t ctx)
{
	struct job *job = &rig.jobs[index];

	at(now_us);
	if (!job->queued)
		gpuprof_model_job_init(&job->model, ctx, rig.now_ns, 0);
	job->queued = true;
	gpuprof_model_submit(&rig.model, &job->model, rig.now_ns);
}

static void complete(uint64_t now_us, int index)
{
	at(now_us);
	gpuprof_model_complete(&rig.model, &rig.jobs[index].model, rig.now_ns);
	assert_true(rig.jobs[index].finished);
}

static void take_off(uint64_t now_us, int index, unsigned int flags)
{
	at(now_us);
	gpuprof_model_remove(&rig.model, &rig.jobs[index].model, rig.now_ns, flags);
}

static void test_queueing_is_not_busy_time(void **state)
{
	begin(1, GPUPROF_ORDER_ENGINE);
	submit(0, 0, 1);
	submit(10, 1, 2);
	complete(100, 0);
	complete(250, 1);
	assert_int_equal(rig.jobs[0].busy_ns, 100 * US);
	assert_int_equal(rig.jobs[1].busy_ns, 150 * US);
	assert_int_equal(rig.jobs[1].model.wait_ns, 90 * US);
	assert_int_equal(rig.jobs[0].flags | rig.jobs[1].flags, 0);
}

static void test_a_lost_completion_spoils_one_job(void **state)
{
	begin(1, GPUPROF_ORDER_ENGINE);
	submit(0, 0, 1);
	submit(100, 1, 2);
	complete(150, 1);
	submit(300, 2, 1);
	complete(320, 2);
	assert_int_equal(rig.jobs[0].model.state, GPUPROF_JOB_OVERTAKEN);
	assert_false(rig.jobs[0].finished);
	assert_int_equal(rig.jobs[0].busy_ns, 100 * US);
	assert_true(rig.jobs[1].flags & GPUPROF_RUN_ESTIMATE);
	assert_int_equal(rig.jobs[2].busy_ns, 20 * US);
	assert_int_equal(rig.jobs[2].flags, 0);
}

/* Each frame, a job of 1 ms is handed over after one of 11 ms, and ends before it. */
static void test_an_overtaken_job_that_completes_keeps_its_time(void **state)
{
	static const enum gpuprof_order orders[] = { GPUPROF_ORDER_ENGINE, GPUPROF_ORDER_CONTEXT };

	for (unsigned int kind = 0; kind < 4; kind++) {
		begin(1, orders[kind % 2]);
		for (int i = 0; i < JOBS; i += 2) {
			submit(i * 10000, i, 1);
			submit(i * 10000 + 1000, i + 1, 1 + kind / 2);
			complete(i * 10000 + 2000, i + 1);
			complete(i * 10000 + 12000, i);
			assert_int_equal(rig.jobs[i].busy_ns, 11000 * US);
			assert_int_equal(rig.jobs[i + 1].busy_ns, 1000 * US);
			assert_true(rig.jobs[i].flags & rig.jobs[i + 1].flags &
				    GPUPROF_RUN_ESTIMATE);
		}
	}
}

static void test_an_overtaken_job_keeps_the_time_before_a_newcomer(void **state)
{
	begin(1, GPUPROF_ORDER_ENGINE);
	submit(0, 0, 1);
	submit(1000, 1, 2);
	complete(2000, 1);
	submit(5000, 2, 2);
	complete(6000, 0);
	complete(7000, 2);
	assert_int_equal(rig.jobs[0].busy_ns, 5000 * US);
	assert_int_equal(rig.jobs[2].busy_ns, 1000 * US);
	assert_true(rig.jobs[2].flags & GPUPROF_RUN_ESTIMATE);
	assert_int_equal(rig.model.order, GPUPROF_ORDER_CONTEXT);
}

static void test_completions_out_of_turn_leave_the_order_alone(void **state)
{
	begin(1, GPUPROF_ORDER_ENGINE);
	for (int i = 0; i < 3; i++)
		submit(0, i, i);
	complete(2000, 1);
	complete(2005, 0);
	complete(3000, 2);
	assert_int_equal(rig.jobs[2].busy_ns, 1000 * US);
	assert_int_equal(rig.jobs[2].flags, 0);
	assert_int_equal(rig.model.order, GPUPROF_ORDER_ENGINE);
}

static void test_a_completion_implies_its_contexts_earlier_ones(void **state)
{
	begin(1, GPUPROF_ORDER_IMPLIED);
	submit(0, 0, 1);
	submit(10, 1, 2);
	submit(20, 2, 1);
	complete(100, 2);
	assert_true(rig.jobs[0].finished);
	assert_true(rig.jobs[0].flags & GPUPROF_RUN_ESTIMATE);
	assert_false(rig.jobs[1].finished);
}

static void test_a_class_of_two_gives_each_its_whole_time(void **state)
{
	begin(2, GPUPROF_ORDER_CONTEXT);
	submit(0, 0, 1);
	submit(0, 1, 2);
	complete(100, 1);
	complete(100, 0);
	assert_int_equal(rig.jobs[0].busy_ns, 100 * US);
	assert_int_equal(rig.jobs[1].busy_ns, 100 * US);
	assert_true(rig.jobs[0].flags & GPUPROF_RUN_ESTIMATE);
}

static void test_a_preempted_job_keeps_only_its_own_time(void **state)
{
	begin(1, GPUPROF_ORDER_ENGINE);
	submit(0, 0, 1);
	take_off(30, 0, GPUPROF_RUN_PREEMPTED);
	submit(30, 1, 2);
	submit(40, 0, 1);
	complete(80, 1);
	complete(100, 0);
	assert_int_equal(rig.jobs[0].busy_ns, 50 * US);
	assert_int_equal(rig.jobs[0].runs, 2);
	assert_int_equal(rig.jobs[0].model.wait_ns, 0);
	assert_int_equal(rig.jobs[1].busy_ns, 50 * US);
}

static void recall(uint64_t now_us, int index)
{
	at(now_us);
	gpuprof_model_recall(&rig.model, &rig.jobs[index].model);
}

static void switch_out(uint64_t now_us)
{
	at(now_us);
	gpuprof_model_switch(&rig.model, rig.model.lane, rig.now_ns);
}

static void test_a_recalled_job_runs_until_the_switch(void **state)
{
	begin(1, GPUPROF_ORDER_IMPLIED);
	submit(0, 0, 1);
	recall(10, 0);
	submit(10, 1, 2);
	submit(10, 0, 1);
	switch_out(660);
	complete(670, 1);
	complete(700, 0);
	assert_int_equal(rig.jobs[0].busy_ns, 690 * US);
	assert_true(rig.jobs[0].flags & GPUPROF_RUN_PREEMPTED);
	assert_int_equal(rig.jobs[1].busy_ns, 10 * US);
	assert_int_equal(rig.jobs[1].flags, 0);
}

static void test_a_job_that_is_handed_straight_back_was_not_preempted(void **state)
{
	begin(1, GPUPROF_ORDER_IMPLIED);
	submit(0, 0, 1);
	submit(0, 1, 1);
	recall(10, 1);
	recall(10, 0);
	submit(10, 0, 1);
	submit(10, 1, 1);
	switch_out(20);
	complete(100, 0);
	assert_int_equal(rig.jobs[0].runs, 1);
	assert_int_equal(rig.jobs[0].busy_ns, 100 * US);
	assert_int_equal(rig.jobs[0].flags, 0);
}

static void test_a_long_run_comes_in_parts(void **state)
{
	begin(1, GPUPROF_ORDER_ENGINE);
	submit(0, 0, 1);
	at(999999);
	gpuprof_model_flush(&rig.model, rig.now_ns, GPUPROF_LONG_RUN_NS);
	assert_int_equal(rig.run_count, 0);
	assert_int_equal(gpuprof_model_show(&rig.model.lane[0], rig.now_ns), 999999 * US);
	at(1500000);
	gpuprof_model_flush(&rig.model, rig.now_ns, GPUPROF_LONG_RUN_NS);
	assert_int_equal(rig.jobs[0].busy_ns, 1500000 * US);
	assert_false(rig.jobs[0].finished);
	complete(1600000, 0);
	assert_int_equal(rig.jobs[0].busy_ns, 1600000 * US);
}

/* On hardware that is first in, first out, every job gets exactly its true time. */
static void test_jobs_in_order_are_exact(void **state)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		uint64_t submit_us[JOBS], length_us[JOBS], end_us[JOBS];
		int handed = 0, done = 0;

		for (int i = 0; i < JOBS; i++) {
			submit_us[i] = (i ? submit_us[i - 1] : 0) + g_rand_int_range(rand, 0, 200);
			length_us[i] = g_rand_int_range(rand, 3, 200);
			end_us[i] = MAX(submit_us[i], i ? end_us[i - 1] : 0) + length_us[i];
		}
		begin(1, seed % (GPUPROF_ORDER_NONE + 1));
		while (done < JOBS) {
			if (handed < JOBS && submit_us[handed] < end_us[done]) {
				submit(submit_us[handed], handed, g_rand_int_range(rand, 0, 3));
				handed++;
			} else {
				complete(end_us[done], done);
				done++;
			}
		}
		for (int i = 0; i < JOBS; i++) {
			assert_int_equal(rig.jobs[i].busy_ns, length_us[i] * US);
			assert_int_equal(rig.jobs[i].model.wait_ns,
					 (end_us[i] - length_us[i] - submit_us[i]) * US);
			assert_int_equal(rig.jobs[i].flags, 0);
		}
	}
}

/* Any job may be handed over, finish, be recalled, be preempted or be lost at any time. */
static void random_step(GRand *rand, int *queued)
{
	uint64_t now_us = rig.now_ns / US + g_rand_boolean(rand) * g_rand_int_range(rand, 1, 100);
	int index = g_rand_int_range(rand, MAX(*queued - 8, 0), *queued + 1);
	struct job *job = &rig.jobs[index];
	int action = g_rand_int_range(rand, 0, 13);

	if (index == *queued || job->finished || job->dropped) {
		submit(now_us, (*queued)++, g_rand_int_range(rand, 0, 3));
	} else if (action < 5) {
		complete(now_us, index);
	} else if (action < 7) {
		submit(now_us, index, 0);
	} else if (action < 8) {
		take_off(now_us, index, GPUPROF_RUN_PREEMPTED);
	} else if (action < 9) {
		take_off(now_us, index, GPUPROF_RUN_ESTIMATE);
		job->dropped = true;
	} else if (action < 11) {
		recall(now_us, index);
	} else if (action < 12) {
		switch_out(now_us);
	} else {
		at(now_us);
		gpuprof_model_show(&rig.model.lane[0], rig.now_ns);
		gpuprof_model_flush(&rig.model, rig.now_ns, 50 * US);
	}
}

static void check_runs(unsigned int width)
{
	uint64_t busy_ns = 0;

	for (const struct run *run = rig.runs; run < rig.runs + rig.run_count; run++) {
		unsigned int together = 0, of_this_job = 0;

		for (const struct run *other = rig.runs; other < rig.runs + rig.run_count;
		     other++) {
			if (other->start_ns <= run->start_ns && run->start_ns < other->end_ns) {
				together++;
				of_this_job += other->job == run->job;
			}
		}
		assert_true(together <= width);
		assert_true(of_this_job <= 1);
		assert_true(width == 1 || run->job->flags & GPUPROF_RUN_ESTIMATE);
		busy_ns += run->end_ns - run->start_ns;
	}
	/* The runs cover the time that the engine had work, and no more than it may have had. */
	assert_in_range(busy_ns, rig.worked_ns, rig.open_ns * width);
}

static void check_invariants(unsigned int width)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		int queued = 0;

		begin(width, seed % (GPUPROF_ORDER_NONE + 1));
		while (queued < JOBS)
			random_step(rand, &queued);
		for (int i = 0; i < JOBS; i++)
			if (!rig.jobs[i].finished && !rig.jobs[i].dropped)
				complete(rig.now_ns / US + 5, i);
		for (int i = 0; i < JOBS; i++)
			assert_int_equal(rig.jobs[i].finished + rig.jobs[i].dropped, 1);
		assert_int_equal(rig.model.running, 0);
		assert_null(rig.model.first);
		check_runs(width);
	}
}

static void test_invariants_at_width_1(void **state)
{
	check_invariants(1);
}

static void test_invariants_at_width_2(void **state)
{
	check_invariants(2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_queueing_is_not_busy_time),
		cmocka_unit_test(test_a_lost_completion_spoils_one_job),
		cmocka_unit_test(test_an_overtaken_job_that_completes_keeps_its_time),
		cmocka_unit_test(test_an_overtaken_job_keeps_the_time_before_a_newcomer),
		cmocka_unit_test(test_completions_out_of_turn_leave_the_order_alone),
		cmocka_unit_test(test_a_completion_implies_its_contexts_earlier_ones),
		cmocka_unit_test(test_a_class_of_two_gives_each_its_whole_time),
		cmocka_unit_test(test_a_preempted_job_keeps_only_its_own_time),
		cmocka_unit_test(test_a_recalled_job_runs_until_the_switch),
		cmocka_unit_test(test_a_job_that_is_handed_straight_back_was_not_preempted),
		cmocka_unit_test(test_a_long_run_comes_in_parts),
		cmocka_unit_test(test_jobs_in_order_are_exact),
		cmocka_unit_test(test_invariants_at_width_1),
		cmocka_unit_test(test_invariants_at_width_2),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
