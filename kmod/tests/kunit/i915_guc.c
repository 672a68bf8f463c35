// SPDX-License-Identifier: GPL-2.0
/* Orders of calls that i915's intel_guc_submission.c makes, as read in Linux 6.12. */

#include "backends/table.h"
#include "i915_replay.h"

static void guc_submit_request(struct i915_request *rq)
{
	gpuprof_i915_submit(rq, (unsigned long)guc_submit_request);
}

static void ring_i915_request_submit(struct i915_request *rq)
{
	gpuprof_i915_submit(rq, (unsigned long)ring_i915_request_submit);
}

static struct i915_request *start(struct kunit *test, const char *engine, u64 context)
{
	struct i915_request *rq = replay_add(test, engine, context);

	guc_submit_request(rq);
	return rq;
}

/* The request must have run from before @from_ns until after @to_ns, on a class of two. */
static void expect_whole_time(struct kunit *test, struct i915_request *rq, u64 from_ns, u64 to_ns)
{
	struct gpuprof_run run = replay_runs_of(rq);

	KUNIT_EXPECT_GE(test, run.run_ns, to_ns - from_ns);
	KUNIT_EXPECT_EQ(test, run.width, 2);
	KUNIT_EXPECT_EQ(test, run.flags, GPUPROF_RUN_ESTIMATE);
}

static void even_a_lone_job_is_an_estimate(struct kunit *test)
{
	struct i915_request *rq = start(test, "rcs0", 2);

	replay_work();
	replay_signal(rq);
	KUNIT_EXPECT_EQ(test, replay_runs_of(rq).flags, GPUPROF_RUN_ESTIMATE);
	KUNIT_EXPECT_TRUE(test, replay_engine(test, "rcs0")->estimated);
	KUNIT_EXPECT_TRUE(test, replay_says(test, "0000:00:02.0 uses GuC"));
}

static void timesliced_contexts_share_the_engines_time(struct kunit *test)
{
	struct i915_request *slow = start(test, "rcs0", 2), *quick = start(test, "rcs0", 3);

	replay_work();
	replay_signal(quick);
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, 1);
	replay_work();
	replay_signal(slow);
	KUNIT_EXPECT_GT(test, replay_runs_of(quick).run_ns, 0);
	KUNIT_EXPECT_EQ(test, replay_runs_of(slow).run_ns + replay_runs_of(quick).run_ns,
			replay_device(test)->level_ns[1]);
}

static void side_by_side(struct kunit *test, const char *engine)
{
	struct i915_request *first = start(test, engine, 2), *second = start(test, engine, 3);
	u64 from_ns = ktime_get_ns(), to_ns;

	replay_work();
	to_ns = ktime_get_ns();
	replay_signal(second);
	replay_signal(first);
	expect_whole_time(test, first, from_ns, to_ns);
	expect_whole_time(test, second, from_ns, to_ns);
	KUNIT_EXPECT_STREQ(test, replay_engine(test, "v1x2")->desc.role, "video");
	KUNIT_EXPECT_EQ(test, replay_engine_count(test), 1);
}

static void two_transcodes_on_a_class_of_two(struct kunit *test)
{
	side_by_side(test, "v1x2");
}

/* Each batch has a virtual engine of one sibling. */
static void a_parallel_submission_runs_abreast(struct kunit *test)
{
	side_by_side(test, "v1x1");
}

static void a_context_uses_one_engine_of_its_class(struct kunit *test)
{
	struct i915_request *first = start(test, "v1x2", 2), *second = start(test, "v1x2", 2);

	KUNIT_EXPECT_EQ(test, replay_engine(test, "v1x2")->running, 1);
	replay_work();
	replay_signal(second);
	replay_signal(first);
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, 2);
	KUNIT_EXPECT_EQ(test, replay_device(test)->unmatched, 0);
}

static void a_third_transcode_waits(struct kunit *test)
{
	struct i915_request *rq[] = { start(test, "v1x2", 2), start(test, "v1x2", 3),
				      start(test, "v1x2", 4) };
	unsigned int i = ARRAY_SIZE(rq);

	KUNIT_EXPECT_EQ(test, replay_engine(test, "v1x2")->running, 2);
	while (i--) {
		replay_work();
		replay_signal(rq[i]);
	}
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, 3);
}

/* Each context's oldest request is marked, then its requests are unwound. */
static void a_reset_replays_the_innocent(struct kunit *test)
{
	struct i915_request *guilty = start(test, "v1x2", 2), *innocent = start(test, "v1x2", 3);

	replay_work();
	guilty->head.fence.error = -EIO;
	gpuprof_i915_unsubmit(guilty);
	innocent->head.fence.error = -EAGAIN;
	gpuprof_i915_unsubmit(innocent);
	guc_submit_request(guilty);
	guc_submit_request(innocent);
	replay_signal(guilty);
	replay_work();
	replay_signal(innocent);
	KUNIT_EXPECT_EQ(test, replay_runs_of(guilty).error, -EIO);
	KUNIT_EXPECT_EQ(test, replay_runs_of(innocent).error, 0);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "v1x2")->sum.jobs, 2);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "v1x2")->sum.preemptions, 0);
}

/* Here, unlike execlists, a queued request is handed over first and marked afterwards. */
static void a_wedged_gpu_cancels_its_queue(struct kunit *test)
{
	struct i915_request *running = start(test, "rcs0", 2);
	struct i915_request *queued = replay_add(test, "rcs0", 3);

	replay_work();
	running->head.fence.error = -EIO;
	guc_submit_request(queued);
	queued->head.fence.error = -EIO;
	replay_signal(queued);
	replay_signal(running);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.errors, 1);
	KUNIT_EXPECT_EQ(test, replay_device(test)->dropped[GPUPROF_DROP_CANCELLED], 1);
}

static void each_gpu_has_its_own_mode(struct kunit *test)
{
	struct i915_request *discrete = start(test, "rcs0", 2), *integrated;

	replay_use_gpu(1);
	integrated = replay_add(test, "rcs0", 3);
	ring_i915_request_submit(integrated);
	replay_work();
	replay_signal(discrete);
	replay_signal(integrated);
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, 1);
	KUNIT_EXPECT_EQ(test, replay_runs_of(integrated).flags, 0);
	KUNIT_EXPECT_EQ(test, replay_runs_of(discrete).flags, GPUPROF_RUN_ESTIMATE);
	KUNIT_EXPECT_TRUE(test, replay_says(test, "0000:03:00.0 uses ring submission"));
}

static void another_gpu_may_take_the_address_of_one_that_left(struct kunit *test)
{
	struct i915_request *rq = replay_create(test, "rcs0", 3);

	replay_signal(start(test, "rcs0", 2));
	gpuprof_i915_backend.device_gone("0000:00:02.0");
	replay_use_gpu(1);
	gpuprof_i915_add(NULL, rq);
	guc_submit_request(rq);
	replay_signal(rq);
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, 1);
}

static void an_unknown_caller_may_be_guc(struct kunit *test)
{
	struct i915_request *rq = replay_add(test, "rcs0", 2);

	gpuprof_i915_submit(rq, 0);
	replay_work();
	replay_signal(rq);
	KUNIT_EXPECT_EQ(test, replay_runs_of(rq).flags, GPUPROF_RUN_ESTIMATE);
	KUNIT_EXPECT_TRUE(test, replay_says(test, "unrecognised submission"));
}

static struct kunit_case guc_cases[] = {
	KUNIT_CASE(even_a_lone_job_is_an_estimate),
	KUNIT_CASE(timesliced_contexts_share_the_engines_time),
	KUNIT_CASE(two_transcodes_on_a_class_of_two),
	KUNIT_CASE(a_parallel_submission_runs_abreast),
	KUNIT_CASE(a_context_uses_one_engine_of_its_class),
	KUNIT_CASE(a_third_transcode_waits),
	KUNIT_CASE(a_reset_replays_the_innocent),
	KUNIT_CASE(a_wedged_gpu_cancels_its_queue),
	KUNIT_CASE(each_gpu_has_its_own_mode),
	KUNIT_CASE(another_gpu_may_take_the_address_of_one_that_left),
	KUNIT_CASE(an_unknown_caller_may_be_guc),
	{},
};

static struct kunit_suite guc_suite = {
	.name = "gpuprof_i915_guc",
	.init = replay_init,
	.exit = replay_exit,
	.test_cases = guc_cases,
};

kunit_test_suite(guc_suite);
