// SPDX-License-Identifier: GPL-2.0
/* The core's accounts, through the calls that backends and debugfs make. */

#include <kunit/test.h>
#include <linux/ktime.h>
#include <linux/module.h>

#include "core/control.h"
#include "core/state.h"
#include "core/view.h"

static struct gpuprof_device *dev;
static struct gpuprof_engine *gfx, *copy;
static struct gpuprof_device_view device_view;

/* By the clock: an emulator's mdelay() can be far too short. */
static void spin_ms(unsigned int ms)
{
	u64 end_ns = ktime_get_ns() + ms * NSEC_PER_MSEC;

	while (ktime_get_ns() < end_ns)
		cpu_relax();
}

static struct gpuprof_key key(u64 seqno)
{
	return (struct gpuprof_key){ 1, seqno };
}

static struct gpuprof_engine *add_engine(const char *name, const char *backend)
{
	struct gpuprof_engine_desc desc = { .width = 1, .backend = backend };

	strscpy(desc.name, name, sizeof(desc.name));
	return gpuprof_engine_get(dev, NULL, &desc);
}

static void start_as(struct gpuprof_engine *engine, u64 seqno, int tgid, u64 born_ns)
{
	struct gpuprof_owner owner = { .tgid = tgid, .pid = tgid, .start_ns = born_ns };
	struct gpuprof_job_desc desc = { .key = key(seqno), .seqno = seqno, .owner = &owner };

	gpuprof_job_start(engine, &desc);
}

static void start(struct gpuprof_engine *engine, u64 seqno)
{
	start_as(engine, seqno, 100, 1);
}

static void queue(u64 seqno)
{
	gpuprof_job_queue(dev, NULL, &(struct gpuprof_job_desc){ .key = key(seqno) });
}

static const struct gpuprof_engine_view *engine_view(unsigned int index)
{
	static struct gpuprof_engine_view views[GPUPROF_MAX_ENGINES];

	memset(&views[index], 0, sizeof(*views));
	gpuprof_view_engine(dev, index, &views[index]);
	return &views[index];
}

/* Each look at the device also checks that nothing has vanished. */
static const struct gpuprof_device_view *totals(struct kunit *test)
{
	struct gpuprof_device_view *view = &device_view;

	gpuprof_view_device(dev, view);
	KUNIT_EXPECT_EQ(test, view->sum.queued + view->sum.carried,
			view->sum.finished + view->dropped + view->in_flight);
	return view;
}

static void a_job_counts_once(struct kunit *test)
{
	queue(1);
	KUNIT_EXPECT_TRUE(test, gpuprof_job_submit(dev, gfx, key(1)));
	KUNIT_EXPECT_TRUE(test, gpuprof_job_submit(dev, gfx, key(1)));
	KUNIT_EXPECT_EQ(test, engine_view(0)->in_flight, 1);
	KUNIT_EXPECT_TRUE(test, gpuprof_job_complete(dev, key(1), -EIO));
	KUNIT_EXPECT_FALSE(test, gpuprof_job_complete(dev, key(1), 0));
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.jobs, 1);
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.errors, 1);
	KUNIT_EXPECT_EQ(test, totals(test)->in_flight, 0);
}

static void a_running_job_is_busy_time(struct kunit *test)
{
	u64 shown_ns;

	start(gfx, 1);
	spin_ms(2);
	shown_ns = engine_view(0)->sum.busy_ns;
	KUNIT_EXPECT_GE(test, shown_ns, NSEC_PER_MSEC);
	gpuprof_job_complete(dev, key(1), 0);
	KUNIT_EXPECT_GE(test, engine_view(0)->sum.busy_ns, shown_ns);
}

static void overlap_is_what_engines_count_twice(struct kunit *test)
{
	start(gfx, 1);
	spin_ms(1);
	start(copy, 2);
	spin_ms(1);
	gpuprof_job_complete(dev, key(1), 0);
	spin_ms(1);
	gpuprof_job_complete(dev, key(2), 0);
	KUNIT_EXPECT_GT(test, totals(test)->overlap_ns, 0);
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.busy_ns + engine_view(1)->sum.busy_ns,
			device_view.busy_ns + device_view.overlap_ns);
}

static void only_a_running_job_is_preempted(struct kunit *test)
{
	start(gfx, 1);
	start(gfx, 2);
	gpuprof_job_preempt(dev, key(2));
	gpuprof_job_preempt(dev, key(1));
	gpuprof_job_submit(dev, NULL, key(1));
	gpuprof_job_complete(dev, key(1), 0);
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.preemptions, 1);
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.jobs, 1);
	KUNIT_EXPECT_EQ(test, totals(test)->in_flight, 1);
}

static void a_job_never_handed_over_is_dropped(struct kunit *test)
{
	queue(1);
	queue(2);
	queue(2);
	gpuprof_job_complete(dev, key(1), -ESRCH);
	gpuprof_job_complete(dev, key(2), 0);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.dropped[GPUPROF_DROP_CANCELLED], 1);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.dropped[GPUPROF_DROP_LOST], 2);
}

static void an_overtaken_job_has_a_tick_to_turn_up(struct kunit *test)
{
	start(gfx, 1);
	start(gfx, 2);
	start(gfx, 3);
	gpuprof_job_complete(dev, key(3), 0);
	gpuprof_core_tick();
	KUNIT_EXPECT_TRUE(test, gpuprof_job_complete(dev, key(2), 0));
	gpuprof_core_tick();
	KUNIT_EXPECT_EQ(test, totals(test)->sum.finished, 2);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.dropped[GPUPROF_DROP_LOST], 1);
	KUNIT_EXPECT_TRUE(test, engine_view(0)->estimated);
}

static void a_reset_carries_jobs_and_not_their_time(struct kunit *test)
{
	struct gpuprof_engine_view view;

	start(gfx, 1);
	spin_ms(5);
	gpuprof_core_reset();
	gpuprof_job_complete(dev, key(1), 0);
	view = *engine_view(0);
	KUNIT_EXPECT_EQ(test, view.at.epoch, 1);
	KUNIT_EXPECT_LE(test, view.sum.busy_ns, view.at.now_ns - view.at.since_ns);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.carried, 1);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.queued, 0);
}

static void nothing_counts_while_stopped(struct kunit *test)
{
	u64 counted_ns;

	start(gfx, 1);
	gpuprof_core_enable(false);
	counted_ns = totals(test)->counted_ns;
	start(gfx, 2);
	gpuprof_flip(dev, 0);
	KUNIT_EXPECT_EQ(test, totals(test)->counted_ns, counted_ns);
	KUNIT_EXPECT_EQ(test, device_view.sum.dropped[GPUPROF_DROP_DISABLED], 1);
	KUNIT_EXPECT_EQ(test, device_view.sum.displays[0].flips, 0);
	gpuprof_core_enable(true);
	start(gfx, 3);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.queued, 2);
}

static void a_backend_takes_only_its_own_jobs_away(struct kunit *test)
{
	start(gfx, 1);
	start(add_engine("video", "other"), 2);
	gpuprof_backend_gone("other");
	KUNIT_EXPECT_EQ(test, totals(test)->sum.dropped[GPUPROF_DROP_DETACHED], 1);
	KUNIT_EXPECT_TRUE(test, gpuprof_job_complete(dev, key(1), 0));
}

static void a_reused_pid_is_another_process(struct kunit *test)
{
	struct gpuprof_client_view view;
	unsigned int i;

	for (i = 1; i <= 2; i++) {
		start_as(gfx, i, 100, i);
		gpuprof_job_complete(dev, key(i), 0);
		KUNIT_ASSERT_TRUE(test, gpuprof_view_client(dev, i, &view));
		KUNIT_EXPECT_EQ(test, view.owner.tgid, 100);
		KUNIT_EXPECT_EQ(test, view.sum.jobs, 1);
	}
}

static void evicted_processes_stay_in_the_total(struct kunit *test)
{
	const unsigned int count = GPUPROF_MAX_CLIENTS + 100;
	struct gpuprof_client_view view;
	u64 jobs = 0, busy_ns = 0;
	unsigned int i;

	for (i = 1; i <= count; i++) {
		start_as(gfx, i, i, 1);
		gpuprof_job_complete(dev, key(i), 0);
	}
	for (i = 0; gpuprof_view_client(dev, i, &view); i++) {
		jobs += view.sum.jobs;
		busy_ns += view.sum.busy_ns;
	}
	KUNIT_EXPECT_EQ(test, jobs, count);
	KUNIT_EXPECT_EQ(test, busy_ns, engine_view(0)->sum.busy_ns);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.clients_evicted, 100);
}

static void engines_and_displays_past_the_limit_are_counted(struct kunit *test)
{
	char name[8];
	unsigned int i;

	for (i = 2; i < GPUPROF_MAX_ENGINES; i++) {
		snprintf(name, sizeof(name), "e%u", i);
		KUNIT_EXPECT_NOT_NULL(test, add_engine(name, "kunit"));
	}
	KUNIT_EXPECT_NULL(test, add_engine("more", "kunit"));
	KUNIT_EXPECT_PTR_EQ(test, add_engine("gfx", "kunit"), gfx);
	gpuprof_flip(dev, GPUPROF_MAX_DISPLAYS);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.engines_refused, 2);
}

/* At 1 and 2 GHz, a nanosecond is a whole number of cycles. */
static void cycles_follow_the_clock_in_mid_job(struct kunit *test)
{
	const struct gpuprof_clock_figures *clocks = device_view.sum.clocks;

	gpuprof_clock(dev, 1000000, 0, 0);
	start(gfx, 1);
	spin_ms(1);
	gpuprof_clock(dev, 2000000, 0, 0);
	spin_ms(1);
	gpuprof_job_complete(dev, key(1), 0);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.finished, 1);
	KUNIT_EXPECT_GT(test, clocks[1].busy_ns, 0);
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.cycles,
			clocks[0].busy_ns + 2 * clocks[1].busy_ns);
}

static void a_job_is_not_given_the_time_of_one_never_seen(struct kunit *test)
{
	struct gpuprof_client_view unknown;

	start(gfx, 2);
	spin_ms(2);
	gpuprof_fence_done(gfx, key(1), 0);
	gpuprof_fence_done(gfx, key(2), 0);
	gpuprof_view_client(dev, 0, &unknown);
	KUNIT_EXPECT_GE(test, unknown.sum.busy_ns, 2 * NSEC_PER_MSEC);
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.max_run_ns,
			engine_view(0)->sum.busy_ns - unknown.sum.busy_ns);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.unmatched, 1);
}

static void a_job_whose_hand_over_was_missed_counts(struct kunit *test)
{
	queue(1);
	queue(3);
	start(gfx, 2);
	spin_ms(2);
	gpuprof_job_has_run(gfx, key(1));
	gpuprof_job_complete(dev, key(1), 0);
	KUNIT_EXPECT_GE(test, engine_view(0)->sum.max_run_ns, 2 * NSEC_PER_MSEC);
	KUNIT_EXPECT_TRUE(test, engine_view(0)->estimated);
	gpuprof_job_has_run(gfx, key(2));
	gpuprof_job_complete(dev, key(2), 0);
	gpuprof_job_has_run(copy, key(3));
	gpuprof_job_complete(dev, key(3), 0);
	KUNIT_EXPECT_EQ(test, engine_view(0)->sum.jobs, 2);
	KUNIT_EXPECT_EQ(test, engine_view(1)->sum.jobs, 1);
	KUNIT_EXPECT_TRUE(test, engine_view(1)->estimated);
	KUNIT_EXPECT_EQ(test, totals(test)->sum.finished, 3);
}

static void a_job_that_meets_a_full_table_counts_once(struct kunit *test)
{
	u64 count = 0, seqno;

	while (!totals(test)->sum.dropped[GPUPROF_DROP_TABLE_FULL])
		for (seqno = 0; seqno < 1000; seqno++)
			gpuprof_fence_queue(gfx, key(++count));
	for (seqno = 1; seqno <= count; seqno++) {
		gpuprof_fence_run(gfx, key(seqno), NULL);
		gpuprof_fence_done(gfx, key(seqno), 0);
	}
	KUNIT_EXPECT_EQ(test, totals(test)->sum.queued, count);
	KUNIT_EXPECT_EQ(test, device_view.sum.finished + device_view.dropped, count);
	KUNIT_EXPECT_EQ(test, device_view.sum.unmatched, 0);
}

static void a_stall_is_neither_busy_time_nor_overlap(struct kunit *test)
{
	struct gpuprof_job_desc waiter = { .key = key(2), .seqno = 2 };

	start(gfx, 1);
	gpuprof_job_await(dev, copy, &waiter, key(1));
	gpuprof_job_queue(dev, copy, &waiter);
	gpuprof_job_submit(dev, NULL, key(2));
	spin_ms(2);
	KUNIT_EXPECT_EQ(test, engine_view(1)->sum.busy_ns, 0);
	gpuprof_job_complete(dev, key(1), 0);
	spin_ms(1);
	gpuprof_job_complete(dev, key(2), 0);
	KUNIT_EXPECT_GE(test, engine_view(1)->sum.stalled_ns, 2 * NSEC_PER_MSEC);
	KUNIT_EXPECT_GE(test, engine_view(1)->sum.wait_ns, engine_view(1)->sum.stalled_ns);
	KUNIT_EXPECT_GE(test, engine_view(1)->sum.busy_ns, NSEC_PER_MSEC);
	KUNIT_EXPECT_EQ(test, totals(test)->overlap_ns, 0);
	KUNIT_EXPECT_EQ(test, device_view.sum.queued, 2);
}

/* Job 2 is recalled for job 3 as job 1 ends, and it is job 1's context that leaves the engine. */
static void recall_as_a_job_ends(const char *contexts)
{
	start_as(gfx, 1, 101, 1);
	start_as(gfx, 2, 102, 1);
	gpuprof_job_complete(dev, key(1), 0);
	gpuprof_job_recall(dev, key(2), (struct gpuprof_switch){ &contexts[2], gfx });
	start_as(gfx, 3, 103, 1);
	gpuprof_context_switch(dev, (struct gpuprof_switch){ &contexts[1], gfx });
}

static u64 run_ns_of(u64 seqno)
{
	return gpuprof_job_find(dev, key(seqno))->run_ns;
}

static bool is_flagged(u64 seqno)
{
	return gpuprof_job_find(dev, key(seqno))->model.flags & GPUPROF_RUN_ESTIMATE;
}

static void the_next_switch_tells_whether_a_job_was_passed_over(struct kunit *test)
{
	const char contexts[4] = {};
	unsigned int leaves;

	for (leaves = 2; leaves <= 3; leaves++) {
		u64 before_ns;

		recall_as_a_job_ends(contexts);
		before_ns = run_ns_of(2);
		spin_ms(2);
		gpuprof_context_switch(dev, (struct gpuprof_switch){ &contexts[leaves], gfx });
		KUNIT_EXPECT_EQ(test, run_ns_of(2) - before_ns > NSEC_PER_MSEC, leaves == 2);
		gpuprof_job_complete(dev, key(3), 0);
		gpuprof_job_complete(dev, key(2), 0);
	}
	KUNIT_EXPECT_EQ(test, totals(test)->sum.finished, 6);
}

static void a_job_that_ends_first_was_not_passed_over(struct kunit *test)
{
	const char contexts[4] = {};
	u64 before_ns;

	recall_as_a_job_ends(contexts);
	before_ns = gfx->sum.busy_ns;
	spin_ms(2);
	gpuprof_job_complete(dev, key(2), 0);
	KUNIT_EXPECT_GT(test, gfx->sum.busy_ns - before_ns, NSEC_PER_MSEC);
	KUNIT_EXPECT_EQ(test, run_ns_of(3), 0);
	KUNIT_EXPECT_EQ(test, totals(test)->in_flight, 1);
}

static void a_switch_that_was_not_reported_is_in_doubt(struct kunit *test)
{
	struct gpuprof_switch leave = { test, gfx };

	start(gfx, 1);
	gpuprof_job_recall(dev, key(1), leave);
	start(gfx, 2);
	gpuprof_job_complete(dev, key(2), 0);
	KUNIT_EXPECT_TRUE(test, is_flagged(1));

	start(gfx, 3);
	gpuprof_job_recall(dev, key(3), leave);
	start(gfx, 4);
	KUNIT_EXPECT_FALSE(test, is_flagged(3));
	gpuprof_job_recall(dev, key(4), leave);
	KUNIT_EXPECT_TRUE(test, is_flagged(3) && is_flagged(4));
}

static void only_a_job_whose_end_may_be_missed_times_out(struct kunit *test)
{
	struct gpuprof_engine_desc desc = { .name = "sure",
					    .width = 1,
					    .reports_ends = true,
					    .backend = "kunit" };
	unsigned long flags;

	start(gfx, 1);
	start(gpuprof_engine_get(dev, NULL, &desc), 2);
	flags = gpuprof_lock(dev);
	dev->now_ns += 61 * NSEC_PER_SEC;
	gpuprof_unlock(dev, flags);
	gpuprof_core_tick();
	KUNIT_EXPECT_EQ(test, totals(test)->sum.dropped[GPUPROF_DROP_TIMEOUT], 1);
	KUNIT_EXPECT_TRUE(test, engine_view(0)->estimated);
	KUNIT_EXPECT_FALSE(test, gpuprof_job_complete(dev, key(1), 0));
	KUNIT_EXPECT_TRUE(test, gpuprof_job_complete(dev, key(2), 0));
}

static int core_init(struct kunit *test)
{
	KUNIT_ASSERT_EQ(test, gpuprof_core_init(), 0);
	dev = gpuprof_device_get(NULL, "gpu");
	gfx = add_engine("gfx", "kunit");
	copy = add_engine("copy", "kunit");
	return 0;
}

static void core_exit(struct kunit *test)
{
	gpuprof_core_exit();
}

static struct kunit_case core_cases[] = {
	KUNIT_CASE(a_job_counts_once),
	KUNIT_CASE(a_running_job_is_busy_time),
	KUNIT_CASE(overlap_is_what_engines_count_twice),
	KUNIT_CASE(only_a_running_job_is_preempted),
	KUNIT_CASE(a_job_never_handed_over_is_dropped),
	KUNIT_CASE(an_overtaken_job_has_a_tick_to_turn_up),
	KUNIT_CASE(a_reset_carries_jobs_and_not_their_time),
	KUNIT_CASE(nothing_counts_while_stopped),
	KUNIT_CASE(a_backend_takes_only_its_own_jobs_away),
	KUNIT_CASE(a_reused_pid_is_another_process),
	KUNIT_CASE(evicted_processes_stay_in_the_total),
	KUNIT_CASE(engines_and_displays_past_the_limit_are_counted),
	KUNIT_CASE(cycles_follow_the_clock_in_mid_job),
	KUNIT_CASE(a_job_is_not_given_the_time_of_one_never_seen),
	KUNIT_CASE(a_job_whose_hand_over_was_missed_counts),
	KUNIT_CASE(a_job_that_meets_a_full_table_counts_once),
	KUNIT_CASE(a_stall_is_neither_busy_time_nor_overlap),
	KUNIT_CASE(the_next_switch_tells_whether_a_job_was_passed_over),
	KUNIT_CASE(a_job_that_ends_first_was_not_passed_over),
	KUNIT_CASE(a_switch_that_was_not_reported_is_in_doubt),
	KUNIT_CASE(only_a_job_whose_end_may_be_missed_times_out),
	{},
};

static struct kunit_suite core_suite = {
	.name = "gpuprof_core",
	.init = core_init,
	.exit = core_exit,
	.test_cases = core_cases,
};

kunit_test_suite(core_suite);

MODULE_DESCRIPTION("gpuprof's KUnit suites");
MODULE_LICENSE("GPL");
