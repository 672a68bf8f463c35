// SPDX-License-Identifier: GPL-2.0

#include <linux/delay.h>
#include <linux/seq_file.h>

#include "backends/table.h"
#include "core/control.h"
#include "gpuprof_events.h"
#include "i915_replay.h"

#define MAX_RUNS 256
#define MAX_CONTEXTS 16

static const char gpu_names[2][16] __aligned(8) = { "0000:00:02.0", "0000:03:00.0" };
static const struct gpuprof_i915_gt gts[2] = { { gpu_names[0] }, { gpu_names[1] } };

static struct {
	unsigned int gpu;
	u32 seqnos[MAX_CONTEXTS];
	unsigned int run_count;
	struct replay_run {
		/* The core's own copy, whose address tells engines apart. */
		const char *engine;
		struct gpuprof_run run;
	} runs[MAX_RUNS];
	struct gpuprof_device_view device;
	struct gpuprof_engine_view engine;
} replay;

static const char *get_driver_name(struct dma_fence *fence)
{
	return gpu_names[replay.gpu];
}

static const char *get_timeline_name(struct dma_fence *fence)
{
	return fence->context == REPLAY_KERNEL_CONTEXT ? "[i915]" : "ffmpeg[42]";
}

static const struct dma_fence_ops request_ops = {
	.get_driver_name = get_driver_name,
	.get_timeline_name = get_timeline_name,
};

static void on_run(void *unused, const char *dev, const char *engine,
		   const struct gpuprof_owner *owner, const struct gpuprof_run *run)
{
	if (replay.run_count < MAX_RUNS)
		replay.runs[replay.run_count++] = (struct replay_run){ engine, *run };
}

int replay_init(struct kunit *test)
{
	memset(&replay, 0, sizeof(replay));
	return gpuprof_core_init() ?: register_trace_gpuprof_job_complete(on_run, NULL);
}

/* How many runs of its engine, itself included, are under way as this one ends. */
static unsigned int abreast(const struct replay_run *one)
{
	const struct replay_run *other;
	unsigned int count = 0;

	for (other = replay.runs; other < replay.runs + replay.run_count; other++)
		count += other->engine == one->engine && other->run.end_ns >= one->run.end_ns &&
			 other->run.end_ns - other->run.run_ns < one->run.end_ns;
	return count;
}

void replay_exit(struct kunit *test)
{
	struct gpuprof_device *dev = NULL;
	const struct replay_run *one;

	for (one = replay.runs; one < replay.runs + replay.run_count; one++) {
		KUNIT_EXPECT_GE(test, (s64)one->run.run_ns, 0);
		KUNIT_EXPECT_LE(test, abreast(one), one->run.width);
	}
	while ((dev = gpuprof_device_next(dev))) {
		gpuprof_view_device(dev, &replay.device);
		KUNIT_EXPECT_EQ(test, replay.device.sum.queued,
				replay.device.sum.finished + replay.device.dropped);
	}
	unregister_trace_gpuprof_job_complete(on_run, NULL);
	gpuprof_i915_backend.detach();
	gpuprof_i915_backend.refused = NULL;
	gpuprof_core_exit();
}

void replay_use_gpu(unsigned int gpu)
{
	replay.gpu = gpu;
}

/* A new struct each time, as a virtual engine has for each context. */
void replay_move(struct kunit *test, struct i915_request *rq, const char *name)
{
	struct gpuprof_i915_engine *engine = kunit_kzalloc(test, sizeof(*engine), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, engine);
	engine->i915 = gpu_names[replay.gpu];
	engine->gt = &gts[replay.gpu];
	strscpy(engine->name, name, sizeof(engine->name));
	rq->head.engine = engine;
}

struct i915_request *replay_create(struct kunit *test, const char *engine, u64 context)
{
	struct i915_request *rq = kunit_kzalloc(test, sizeof(*rq), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, rq);
	spin_lock_init(&rq->head.lock);
	dma_fence_init(&rq->head.fence, &request_ops, &rq->head.lock, context,
		       ++replay.seqnos[context % MAX_CONTEXTS]);
	rq->head.i915 = gpu_names[replay.gpu];
	replay_move(test, rq, engine);
	return rq;
}

struct i915_request *replay_add(struct kunit *test, const char *engine, u64 context)
{
	struct i915_request *rq = replay_create(test, engine, context);

	gpuprof_i915_add(NULL, rq);
	return rq;
}

void replay_work(void)
{
	udelay(200);
}

void replay_signal(struct i915_request *rq)
{
	gpuprof_i915_signaled(NULL, &rq->head.fence);
}

static struct gpuprof_device *view_device(struct kunit *test)
{
	struct gpuprof_device *dev = gpuprof_device_named(gpu_names[replay.gpu]);

	KUNIT_ASSERT_NOT_NULL(test, dev);
	gpuprof_view_device(dev, &replay.device);
	return dev;
}

const struct gpuprof_device_figures *replay_device(struct kunit *test)
{
	view_device(test);
	return &replay.device.sum;
}

unsigned int replay_engine_count(struct kunit *test)
{
	view_device(test);
	return replay.device.engine_count;
}

const struct gpuprof_engine_view *replay_engine(struct kunit *test, const char *name)
{
	struct gpuprof_device *dev = view_device(test);
	unsigned int i = 0;

	do {
		KUNIT_ASSERT_TRUE_MSG(test, gpuprof_view_engine(dev, i++, &replay.engine),
				      "there is no engine %s", name);
	} while (strcmp(replay.engine.desc.name, name));
	return &replay.engine;
}

struct gpuprof_run replay_runs_of(const struct i915_request *rq)
{
	const struct replay_run *one;
	struct gpuprof_run sum = {};

	for (one = replay.runs; one < replay.runs + replay.run_count; one++) {
		struct gpuprof_run run = one->run;

		if (run.ctx != rq->head.fence.context || run.seqno != rq->head.fence.seqno)
			continue;
		run.run_ns += sum.run_ns;
		run.flags |= sum.flags;
		sum = run;
	}
	return sum;
}

bool replay_says(struct kunit *test, const char *words)
{
	struct seq_file m = { .buf = kunit_kzalloc(test, PAGE_SIZE, GFP_KERNEL),
			      .size = PAGE_SIZE - 1 };

	KUNIT_ASSERT_NOT_NULL(test, m.buf);
	gpuprof_i915_backend.describe(&m);
	return strstr(m.buf, words);
}
