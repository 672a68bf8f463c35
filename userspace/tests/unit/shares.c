// SPDX-License-Identifier: GPL-2.0
/* The shares of contexts, against a simulated firmware that timeslices them unseen. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "common/shares.h"

#define US 1000ULL
#define STEP_NS (50 * US)
#define SLICE_NS (1000 * US)
#define CONTEXTS 5
#define JOBS 24
#define SEEDS 150

struct job {
	struct gpuprof_model_job model;
	struct context *context;
};

struct context {
	struct gpuprof_share share;
	/* The load. A job can be preempted only after each @part_ns of it. */
	uint64_t job_ns, part_ns, pause_ns;
	int depth, priority, jobs;
	/* The hardware. @stored_ns is the meter. */
	uint64_t ran_ns, stored_ns, read_ns, next_ns, turn;
	int submitted, completed;
	bool on, leaving;
	/* What the runs said. */
	uint64_t given_ns;
	int finished;
	struct job job[JOBS];
};

struct edge {
	uint64_t at_ns;
	int step;
};

/* With @stores_late, a completion is seen just before its context's meter is stored. */
static struct rig {
	struct gpuprof_model model;
	struct gpuprof_shares shares;
	struct context contexts[CONTEXTS], *on[2];
	uint64_t slice_end_ns[2], now_ns, turn, began_ns, recorded_ns;
	int count, width;
	bool stores_late;
	GArray *edges;
} rig;

static __u64 read_meter(struct gpuprof_share *share)
{
	struct context *context = (struct context *)share;
	uint64_t advance_ns = context->stored_ns - context->read_ns;

	context->read_ns = context->stored_ns;
	return advance_ns;
}

static void collect(struct gpuprof_model *model, struct gpuprof_model_job *part, __u64 start_ns,
		    __u64 end_ns, unsigned int flags)
{
	struct context *context = ((struct job *)part)->context;
	struct edge edges[] = { { start_ns, 1 }, { end_ns, -1 } };

	assert_true(start_ns <= end_ns && end_ns <= rig.now_ns);
	assert_true(flags & GPUPROF_RUN_PARTIAL || end_ns == rig.now_ns);
	assert_true(start_ns + 20000 * US >= rig.began_ns);
	g_array_append_vals(rig.edges, edges, 2);
	context->given_ns += end_ns - start_ns;
	context->finished += !(flags & GPUPROF_RUN_PARTIAL);
}

static __u64 recorded_from(void)
{
	return rig.recorded_ns;
}

static void begin(int width, bool stores_late)
{
	if (rig.edges)
		g_array_unref(rig.edges);
	rig = (struct rig){ .width = width, .stores_late = stores_late, .now_ns = 1000000 * US };
	rig.edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
	gpuprof_model_init(&rig.model, width, GPUPROF_ORDER_IMPLIED, collect);
	rig.shares = (struct gpuprof_shares){ &rig.model, read_meter, recorded_from };
}

static struct context *add(int jobs, uint64_t job_us, int depth, int instance)
{
	struct context *context = &rig.contexts[rig.count++];

	*context = (struct context){
		.share = { .instance = instance, .metered = true },
		.job_ns = job_us * US,
		.part_ns = STEP_NS,
		.depth = depth,
		.jobs = jobs,
	};
	return context;
}

static void submit(struct context *context)
{
	struct job *job = &context->job[context->submitted++];

	job->context = context;
	gpuprof_model_job_init(&job->model, context - rig.contexts, rig.now_ns, 0);
	gpuprof_shares_submit(&rig.shares, &context->share, &job->model, rig.now_ns);
}

static void complete(struct context *context)
{
	gpuprof_shares_complete(&rig.shares, &context->share,
				&context->job[context->completed++].model, rig.now_ns);
	context->next_ns = rig.now_ns + context->pause_ns;
}

static struct context *best_waiting(int engine)
{
	struct context *best = NULL;

	for (struct context *c = rig.contexts; c < rig.contexts + rig.count; c++) {
		if (c->on || c->ran_ns == c->submitted * c->job_ns ||
		    (c->share.instance != GPUPROF_ANY_INSTANCE && c->share.instance != engine))
			continue;
		if (!best || c->priority > best->priority ||
		    (c->priority == best->priority && c->turn < best->turn))
			best = c;
	}
	return best;
}

static bool must_leave(int engine)
{
	const struct context *c = rig.on[engine], *rival = best_waiting(engine);

	if (c->ran_ns == c->submitted * c->job_ns)
		return true;
	return rival && c->ran_ns % c->job_ns % c->part_ns == 0 &&
	       (rival->priority > c->priority ||
		(rival->priority == c->priority && rig.now_ns >= rig.slice_end_ns[engine]));
}

static void switch_out(void)
{
	for (int engine = 0; engine < rig.width; engine++) {
		struct context *c = rig.on[engine];

		if (c && c->leaving) {
			c->stored_ns = c->ran_ns;
			c->on = c->leaving = false;
			c->turn = ++rig.turn;
			rig.on[engine] = NULL;
		}
	}
}

static void step(void)
{
	struct context *c;

	for (c = rig.contexts; c < rig.contexts + rig.count; c++)
		while (c->submitted < MIN(c->jobs, c->completed + c->depth) &&
		       rig.now_ns >= c->next_ns)
			submit(c);
	for (int engine = 0; engine < rig.width; engine++) {
		if (!rig.on[engine]) {
			rig.on[engine] = best_waiting(engine);
			rig.slice_end_ns[engine] = rig.now_ns + SLICE_NS;
		}
		if (rig.on[engine]) {
			rig.on[engine]->on = true;
			rig.on[engine]->ran_ns += STEP_NS;
		}
	}
	rig.now_ns += STEP_NS;
	for (int engine = 0; engine < rig.width; engine++)
		if (rig.on[engine])
			rig.on[engine]->leaving = must_leave(engine);
	if (!rig.stores_late)
		switch_out();
	for (c = rig.contexts; c < rig.contexts + rig.count; c++)
		if (c->ran_ns == (c->completed + 1) * c->job_ns)
			complete(c);
	switch_out();
}

static int compare_edges(const void *a, const void *b)
{
	const struct edge *x = a, *y = b;

	return x->at_ns != y->at_ns ? (x->at_ns > y->at_ns) - (x->at_ns < y->at_ns) :
				      x->step - y->step;
}

/* Runs the load to its end, with a flush every @flush_us if that is not 0. */
static void run(uint64_t flush_us)
{
	int level = 0;

	for (struct context *c = rig.contexts; c < rig.contexts + rig.count; c++) {
		while (c->completed < c->jobs) {
			step();
			if (flush_us && rig.now_ns % (flush_us * US) == 0)
				gpuprof_shares_flush(&rig.shares, rig.now_ns, 0);
		}
		assert_int_equal(c->finished, c->jobs);
	}
	assert_null(rig.shares.first);
	g_array_sort(rig.edges, compare_edges);
	for (guint i = 0; i < rig.edges->len; i++) {
		level += g_array_index(rig.edges, struct edge, i).step;
		assert_true(level <= rig.width);
	}
}

static void test_timesliced_contexts_get_their_own_time(void **state)
{
	begin(1, false);
	add(20, 10000, 2, 0);
	add(20, 20000, 2, 0);
	run(0);
	assert_int_equal(rig.contexts[0].given_ns, 200000 * US);
	assert_int_equal(rig.contexts[1].given_ns, 400000 * US);
}

static void test_contexts_pinned_to_one_engine_of_two_share_it(void **state)
{
	begin(2, false);
	add(20, 10000, 2, 1);
	add(20, 5000, 2, 1);
	run(0);
	assert_int_equal(rig.contexts[0].given_ns, 200000 * US);
	assert_int_equal(rig.contexts[1].given_ns, 100000 * US);
}

static void test_a_hang_is_not_the_time_of_the_job_behind_it(void **state)
{
	struct context *hung, *behind;

	begin(1, false);
	hung = add(1, 0, 1, 0);
	behind = add(1, 0, 1, 0);
	submit(hung);
	rig.now_ns += 20000 * US;
	submit(behind);
	rig.now_ns += 641000 * US;
	behind->stored_ns = 1000 * US;
	complete(behind);
	gpuprof_shares_remove(&rig.shares, &hung->share, &hung->job[0].model, rig.now_ns);
	assert_int_equal(behind->given_ns, 1000 * US);
	assert_int_equal(hung->given_ns, 660000 * US);
}

static void test_a_job_on_two_engines_counts_on_both(void **state)
{
	begin(2, false);
	add(10, 10000, 2, GPUPROF_ANY_INSTANCE)->share.further = 1;
	run(0);
	assert_int_equal(rig.contexts[0].given_ns, 200000 * US);
}

static void add_random(GRand *rand)
{
	static const int parts[] = { 1, 4, 0, 0 };
	int instance = rig.width == 1 ? 0 : g_rand_int_range(rand, -2, 2);
	struct context *c = add(JOBS, 200 * g_rand_int_range(rand, 10, 50),
				g_rand_int_range(rand, 1, 4), MAX(instance, GPUPROF_ANY_INSTANCE));
	int part_count = parts[g_rand_int_range(rand, 0, 4)];

	if (part_count)
		c->part_ns = c->job_ns / part_count;
	c->priority = !g_rand_int_range(rand, 0, 4);
	c->pause_ns = g_rand_boolean(rand) * g_rand_int_range(rand, 0, 100) * STEP_NS;
}

/* A light load leaves holes. Then the engine is idle for a while, or a recording begins. */
static void leave_holes(bool idle)
{
	add(8, 1000, 1, GPUPROF_ANY_INSTANCE)->pause_ns = 9000 * US;
	run(0);
	rig.count = 0;
	if (idle)
		rig.now_ns += 150000 * US;
	else
		rig.recorded_ns = rig.now_ns;
	rig.began_ns = rig.now_ns;
}

/* Runs one job for @job_us, whose meter then shows far more. Returns the time that it is given. */
static uint64_t owe_more_than_fits(uint64_t job_us)
{
	struct context *context = add(1, 0, 1, GPUPROF_ANY_INSTANCE);

	submit(context);
	rig.now_ns += job_us * US;
	context->stored_ns = 10 * job_us * US;
	complete(context);
	return context->given_ns;
}

static void test_old_holes_stay_empty(void **state)
{
	begin(2, false);
	leave_holes(true);
	assert_int_equal(owe_more_than_fits(10000), 2 * 10000 * US);

	/* Only the two pauses of the last 20 ms before the recording have room. */
	begin(2, false);
	leave_holes(false);
	assert_int_equal(owe_more_than_fits(10000), 2 * (10000 + 9000) * US);

	begin(2, false);
	leave_holes(false);
	assert_int_equal(owe_more_than_fits(400000), 2 * 400000 * US);
}

/* Every context is within @context_pct of the truth, and the engine within @engine_pct. */
static void check_mixes(int width, bool stores_late, double context_pct, double engine_pct)
{
	for (int seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		double ran_ns = 0, given_ns = 0;

		begin(width, stores_late);
		leave_holes(seed % 4 < 2);
		for (int count = g_rand_int_range(rand, 2, CONTEXTS + 1); count; count--)
			add_random(rand);
		run(seed % 2 ? 0 : 50000);
		for (struct context *c = rig.contexts; c < rig.contexts + rig.count; c++) {
			assert_float_equal(100.0 * c->given_ns / c->ran_ns, 100, context_pct);
			ran_ns += c->ran_ns;
			given_ns += c->given_ns;
		}
		assert_float_equal(100 * given_ns / ran_ns, 100, engine_pct);
	}
}

static void test_mixes_on_one_engine(void **state)
{
	check_mixes(1, false, 2, 1);
}

static void test_mixes_on_one_engine_that_stores_late(void **state)
{
	check_mixes(1, true, 2, 1);
}

static void test_mixes_on_a_class_of_two(void **state)
{
	check_mixes(2, false, 2, 1);
}

/* Here no meter is read after a context's last job, so up to two of its 24 jobs are guessed. */
static void test_mixes_on_a_class_of_two_that_stores_late(void **state)
{
	check_mixes(2, true, 200.0 / JOBS, 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_timesliced_contexts_get_their_own_time),
		cmocka_unit_test(test_contexts_pinned_to_one_engine_of_two_share_it),
		cmocka_unit_test(test_a_hang_is_not_the_time_of_the_job_behind_it),
		cmocka_unit_test(test_a_job_on_two_engines_counts_on_both),
		cmocka_unit_test(test_old_holes_stay_empty),
		cmocka_unit_test(test_mixes_on_one_engine),
		cmocka_unit_test(test_mixes_on_one_engine_that_stores_late),
		cmocka_unit_test(test_mixes_on_a_class_of_two),
		cmocka_unit_test(test_mixes_on_a_class_of_two_that_stores_late),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
