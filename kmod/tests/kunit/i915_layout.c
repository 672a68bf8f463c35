// SPDX-License-Identifier: GPL-2.0
/* The check of i915's layout, on requests that hold what they should not. */

#include <linux/poison.h>

#include "backends/table.h"
#include "i915_replay.h"

static void a_request_may_lack_its_device(struct kunit *test)
{
	struct i915_request *rq = replay_create(test, "vcs1", 2);

	rq->head.bare_engine = rq->head.engine;
	rq->head.engine = LIST_POISON1;
	gpuprof_i915_add(NULL, rq);
	gpuprof_i915_submit(rq, 0);
	replay_signal(rq);
	KUNIT_EXPECT_EQ(test, replay_engine(test, "vcs1")->sum.jobs, 1);
}

static void no_pointer_is_trusted(struct kunit *test)
{
	struct i915_request *rq = replay_create(test, "rcs0", 2);
	struct gpuprof_i915_engine *engine = (void *)rq->head.engine;
	const void **pointers[] = { &rq->head.i915, (const void **)&rq->head.engine, &engine->i915,
				    (const void **)&engine->gt };
	const void *junk[] = { NULL,
			       ZERO_SIZE_PTR,
			       LIST_POISON1,
			       ERR_PTR(-ENOEXEC),
			       (void *)0x400000,
			       (void *)engine + 1,
			       rq,
			       (void *)VMALLOC_END - 7 };
	unsigned int i, j;

	for (i = 0; i < ARRAY_SIZE(pointers); i++) {
		const void *right = *pointers[i];

		for (j = 0; j < ARRAY_SIZE(junk); j++) {
			*pointers[i] = junk[j];
			KUNIT_EXPECT_EQ_MSG(test, gpuprof_i915_layout_of(&rq->head),
					    GPUPROF_I915_LAYOUT_UNKNOWN, "pointer %u, junk %u", i,
					    j);
		}
		*pointers[i] = right;
	}
	KUNIT_EXPECT_EQ(test, gpuprof_i915_layout_of(&rq->head), GPUPROF_I915_LAYOUT_DEVICE_FIRST);
}

static void an_engine_must_have_a_name(struct kunit *test)
{
	static const char *const names[] = { "", "r", "0rcs", "rcs\n", "rc\xff" };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		KUNIT_EXPECT_EQ(test,
				gpuprof_i915_layout_of(&replay_create(test, names[i], 2)->head),
				GPUPROF_I915_LAYOUT_UNKNOWN);
}

static void every_hook_checks_first(struct kunit *test)
{
	struct i915_request *rq = replay_create(test, "rcs0", 2);

	rq->head.engine = LIST_POISON1;
	replay_signal(rq);
	gpuprof_i915_unsubmit(rq);
	KUNIT_EXPECT_NOT_NULL(test, gpuprof_i915_backend.refused);
	gpuprof_i915_submit(rq, 0);
	gpuprof_i915_queue(rq);
	gpuprof_i915_add(NULL, rq);
	replay_add(test, "rcs0", 2);
	KUNIT_EXPECT_NULL(test, gpuprof_device_next(NULL));
}

static struct kunit_case layout_cases[] = {
	KUNIT_CASE(a_request_may_lack_its_device),
	KUNIT_CASE(no_pointer_is_trusted),
	KUNIT_CASE(an_engine_must_have_a_name),
	KUNIT_CASE(every_hook_checks_first),
	{},
};

static struct kunit_suite layout_suite = {
	.name = "gpuprof_i915_layout",
	.init = replay_init,
	.exit = replay_exit,
	.test_cases = layout_cases,
};

kunit_test_suite(layout_suite);
