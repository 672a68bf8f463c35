// SPDX-License-Identifier: GPL-2.0
/* The check of i915's layout, on requests that hold what they should not. */

#include <kunit/test.h>
#include <linux/poison.h>

#include "backends/i915.h"
#include "backends/i915_layout.h"
#include "backends/table.h"
#include "core/control.h"
#include "core/view.h"

struct i915_request {
	struct gpuprof_i915_request head;
};

/* Its name stands for the GPU's own struct too. */
static const char gpu[16] __aligned(8) = "0000:00:02.0";
static const struct gpuprof_i915_gt gt = { gpu };

static const char *get_name(struct dma_fence *fence)
{
	return gpu;
}

static const struct dma_fence_ops request_ops = {
	.get_driver_name = get_name,
	.get_timeline_name = get_name,
};

static struct i915_request *make_request(struct kunit *test, const char *engine_name)
{
	struct gpuprof_i915_engine *engine = kunit_kzalloc(test, sizeof(*engine), GFP_KERNEL);
	struct i915_request *rq = kunit_kzalloc(test, sizeof(*rq), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, engine);
	KUNIT_ASSERT_NOT_NULL(test, rq);
	engine->i915 = gpu;
	engine->gt = &gt;
	strscpy(engine->name, engine_name, sizeof(engine->name));
	spin_lock_init(&rq->head.lock);
	dma_fence_init(&rq->head.fence, &request_ops, &rq->head.lock, 2, 1);
	rq->head.i915 = gpu;
	rq->head.engine = engine;
	return rq;
}

static void a_request_may_lack_its_device(struct kunit *test)
{
	struct i915_request *rq = make_request(test, "vcs1");
	struct gpuprof_engine_view view;

	rq->head.bare_engine = rq->head.engine;
	rq->head.engine = LIST_POISON1;
	gpuprof_i915_add(NULL, rq);
	gpuprof_i915_submit(rq, 0);
	gpuprof_i915_signaled(NULL, &rq->head.fence);
	KUNIT_ASSERT_NOT_NULL(test, gpuprof_device_named(gpu));
	KUNIT_ASSERT_TRUE(test, gpuprof_view_engine(gpuprof_device_named(gpu), 0, &view));
	KUNIT_EXPECT_STREQ(test, view.desc.name, "vcs1");
	KUNIT_EXPECT_EQ(test, view.sum.jobs, 1);
}

static void no_pointer_is_trusted(struct kunit *test)
{
	struct i915_request *rq = make_request(test, "rcs0");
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
		KUNIT_EXPECT_EQ(test, gpuprof_i915_layout_of(&make_request(test, names[i])->head),
				GPUPROF_I915_LAYOUT_UNKNOWN);
}

static void every_hook_checks_first(struct kunit *test)
{
	struct i915_request *rq = make_request(test, "rcs0");

	rq->head.engine = LIST_POISON1;
	gpuprof_i915_signaled(NULL, &rq->head.fence);
	gpuprof_i915_unsubmit(rq);
	KUNIT_EXPECT_NOT_NULL(test, gpuprof_i915_backend.refused);
	gpuprof_i915_submit(rq, 0);
	gpuprof_i915_queue(rq);
	gpuprof_i915_add(NULL, rq);
	gpuprof_i915_add(NULL, make_request(test, "rcs0"));
	KUNIT_EXPECT_NULL(test, gpuprof_device_next(NULL));
}

static int layout_init(struct kunit *test)
{
	return gpuprof_core_init();
}

static void layout_exit(struct kunit *test)
{
	gpuprof_i915_backend.detach();
	gpuprof_i915_backend.refused = NULL;
	gpuprof_core_exit();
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
	.init = layout_init,
	.exit = layout_exit,
	.test_cases = layout_cases,
};

kunit_test_suite(layout_suite);
