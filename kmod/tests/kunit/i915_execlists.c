// SPDX-License-Identifier: GPL-2.0
/* Orders of calls that i915's intel_execlists_submission.c makes, as read in Linux 6.12. */

#include "i915_replay.h"

static void execlists_dequeue(struct i915_request *rq)
{
	gpuprof_i915_submit(rq, (unsigned long)execlists_dequeue);
}

static void virtual_submit_request(struct i915_request *rq)
{
	gpuprof_i915_submit(rq, (unsigned long)virtual_submit_request);
}

static struct i915_request *start(struct kunit *test, const char *engine, u64 context)
{
	struct i915_request *rq = replay_add(test, engine, context);

	execlists_dequeue(rq);
	return rq;
}

static void finish(struct i915_request *rq)
{
	replay_work();
	replay_signal(rq);
}

static void the_second_port_waits_for_the_first(struct kunit *test)
{
	struct i915_request *first = start(test, "rcs0", 2), *second = start(test, "rcs0", 3);
	struct gpuprof_run run;

	finish(first);
	finish(second);
	run = replay_runs_of(second);
	KUNIT_EXPECT_EQ(test, run.end_ns - run.run_ns, replay_runs_of(first).end_ns);
	KUNIT_EXPECT_GT(test, run.wait_ns, 0);
	KUNIT_EXPECT_FALSE(test, replay_engine(test, "rcs0")->estimated);
	KUNIT_EXPECT_TRUE(test, replay_says(test, "0000:00:02.0 uses execlists"));
}

/* More of them than the model visits in one call. */
static void merged_requests_signal_newest_first(struct kunit *test)
{
	struct i915_request *batch[100];
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(batch); i++)
		batch[i] = start(test, "rcs0", 2);
	replay_work();
	while (i--)
		replay_signal(batch[i]);
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, ARRAY_SIZE(batch));
	KUNIT_EXPECT_EQ(test, replay_device(test)->unmatched, 0);
	KUNIT_EXPECT_TRUE(test, replay_engine(test, "rcs0")->estimated);
}

static void preemption_unwinds_newest_first(struct kunit *test)
{
	struct i915_request *running = start(test, "rcs0", 2), *behind = start(test, "rcs0", 2);
	struct i915_request *urgent = replay_add(test, "rcs0", 3);

	replay_work();
	gpuprof_i915_unsubmit(behind);
	gpuprof_i915_unsubmit(running);
	execlists_dequeue(urgent);
	execlists_dequeue(running);
	execlists_dequeue(behind);
	finish(urgent);
	finish(running);
	finish(behind);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.jobs, 3);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.preemptions, 1);
	KUNIT_EXPECT_TRUE(test, replay_runs_of(running).flags & GPUPROF_RUN_PREEMPTED);
	KUNIT_EXPECT_EQ(test, replay_runs_of(behind).flags, 0);
}

/* The hardware runs on until it sees the preemption, and may get through several requests. */
static void unwound_requests_may_finish_all_the_same(struct kunit *test)
{
	struct i915_request *running = start(test, "rcs0", 2), *behind = start(test, "rcs0", 2);

	replay_work();
	gpuprof_i915_unsubmit(behind);
	gpuprof_i915_unsubmit(running);
	replay_signal(behind);
	replay_signal(running);
	execlists_dequeue(running);
	execlists_dequeue(behind);
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, 2);
	KUNIT_EXPECT_EQ(test, replay_device(test)->unmatched, 0);
	KUNIT_EXPECT_TRUE(test, replay_runs_of(behind).flags & GPUPROF_RUN_ESTIMATE);
}

static void a_virtual_request_runs_on_the_siblings_chosen(struct kunit *test)
{
	struct i915_request *rq = replay_add(test, "v1x2", 2);

	replay_move(test, rq, "vcs1");
	execlists_dequeue(rq);
	replay_work();
	gpuprof_i915_unsubmit(rq);
	replay_move(test, rq, "vcs0");
	execlists_dequeue(rq);
	finish(rq);
	KUNIT_EXPECT_GT(test, replay_engine(test, "vcs1")->sum.busy_ns, 0);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "vcs1")->sum.jobs, 0);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "vcs0")->sum.jobs, 1);
	KUNIT_EXPECT_EQ(test, replay_engine_count(test), 2);
}

static void a_finished_virtual_request_makes_no_class(struct kunit *test)
{
	struct i915_request *rq = replay_add(test, "v1x2", 2);

	replay_move(test, rq, "vcs1");
	execlists_dequeue(rq);
	replay_work();
	gpuprof_i915_unsubmit(rq);
	replay_move(test, rq, "v1x2");
	virtual_submit_request(rq);
	replay_signal(rq);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "vcs1")->sum.jobs, 1);
	KUNIT_EXPECT_EQ(test, replay_engine_count(test), 1);
}

static void a_parallel_submission_is_a_job_on_each_engine(struct kunit *test)
{
	struct i915_request *child = replay_add(test, "vcs1", 3);
	struct i915_request *parent = start(test, "vcs0", 2);

	execlists_dequeue(child);
	finish(parent);
	replay_signal(child);
	KUNIT_EXPECT_EQ(test, replay_device(test)->finished, 2);
	KUNIT_EXPECT_GT(test, replay_device(test)->level_ns[2], 0);
}

static void a_reset_fails_the_guilty_request_alone(struct kunit *test)
{
	struct i915_request *guilty = start(test, "rcs0", 2), *next = start(test, "rcs0", 2);

	replay_work();
	guilty->head.fence.error = -EIO;
	gpuprof_i915_unsubmit(next);
	gpuprof_i915_unsubmit(guilty);
	execlists_dequeue(guilty);
	execlists_dequeue(next);
	finish(next);
	replay_signal(guilty);
	KUNIT_EXPECT_EQ(test, replay_runs_of(guilty).error, -EIO);
	KUNIT_EXPECT_GT(test, replay_runs_of(guilty).run_ns, 0);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.jobs, 2);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.errors, 1);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.preemptions, 0);
}

static void a_wedged_gpu_cancels_what_has_not_run(struct kunit *test)
{
	struct i915_request *running = start(test, "rcs0", 2), *behind = start(test, "rcs0", 2);
	struct i915_request *queued = replay_add(test, "rcs0", 3);

	replay_work();
	running->head.fence.error = -EIO;
	behind->head.fence.error = -EIO;
	queued->head.fence.error = -EIO;
	replay_signal(behind);
	replay_signal(running);
	execlists_dequeue(queued);
	replay_signal(queued);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.errors, 1);
	KUNIT_EXPECT_EQ(test, replay_device(test)->dropped[GPUPROF_DROP_CANCELLED], 2);
}

static void a_heartbeat_is_no_job_and_no_loss(struct kunit *test)
{
	struct i915_request *heartbeat = replay_create(test, "rcs0", REPLAY_KERNEL_CONTEXT);

	gpuprof_i915_queue(heartbeat);
	execlists_dequeue(heartbeat);
	finish(heartbeat);
	KUNIT_EXPECT_EQ(test, replay_device(test)->queued, 0);
	KUNIT_EXPECT_EQ(test, replay_device(test)->unmatched, 0);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "rcs0")->sum.busy_ns, 0);
}

static void a_job_from_before_loading_is_unmatched(struct kunit *test)
{
	struct i915_request *rq = replay_create(test, "rcs0", 2);

	execlists_dequeue(rq);
	finish(rq);
	KUNIT_EXPECT_EQ(test, replay_device(test)->unmatched, 1);
}

static void work_at_probe_makes_no_engine(struct kunit *test)
{
	finish(start(test, "vcs'2", REPLAY_KERNEL_CONTEXT));
	KUNIT_EXPECT_EQ(test, replay_engine_count(test), 0);
	KUNIT_EXPECT_EQ(test, replay_device(test)->unmatched, 0);
}

static void each_class_has_its_role(struct kunit *test)
{
	static const char *const roles[][2] = {
		{ "rcs0", "render" },	      { "bcs0", "copy" },    { "vcs1", "video" },
		{ "vecs0", "video enhance" }, { "ccs3", "compute" }, { "other0", "security" },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(roles); i++) {
		finish(start(test, roles[i][0], 2 + i));
		KUNIT_EXPECT_STREQ(test, replay_engine(test, roles[i][0])->desc.role, roles[i][1]);
	}
}

static struct kunit_case execlists_cases[] = {
	KUNIT_CASE(the_second_port_waits_for_the_first),
	KUNIT_CASE(merged_requests_signal_newest_first),
	KUNIT_CASE(preemption_unwinds_newest_first),
	KUNIT_CASE(unwound_requests_may_finish_all_the_same),
	KUNIT_CASE(a_virtual_request_runs_on_the_siblings_chosen),
	KUNIT_CASE(a_finished_virtual_request_makes_no_class),
	KUNIT_CASE(a_parallel_submission_is_a_job_on_each_engine),
	KUNIT_CASE(a_reset_fails_the_guilty_request_alone),
	KUNIT_CASE(a_wedged_gpu_cancels_what_has_not_run),
	KUNIT_CASE(a_heartbeat_is_no_job_and_no_loss),
	KUNIT_CASE(a_job_from_before_loading_is_unmatched),
	KUNIT_CASE(work_at_probe_makes_no_engine),
	KUNIT_CASE(each_class_has_its_role),
	{},
};

static struct kunit_suite execlists_suite = {
	.name = "gpuprof_i915_execlists",
	.init = replay_init,
	.exit = replay_exit,
	.test_cases = execlists_cases,
};

kunit_test_suite(execlists_suite);
