/* SPDX-License-Identifier: GPL-2.0 */
/* Replays a driver's calls into the i915 backend, and keeps the runs that come out. */
#ifndef GPUPROF_KUNIT_I915_REPLAY_H
#define GPUPROF_KUNIT_I915_REPLAY_H

#include <kunit/test.h>

#include "backends/i915.h"
#include "backends/i915_layout.h"
#include "core/view.h"

/* The context that no process owns. */
#define REPLAY_KERNEL_CONTEXT 1

struct i915_request {
	struct gpuprof_i915_request head;
};

int replay_init(struct kunit *test);
/* Also checks that no job is left in flight, and that no engine ran more than it can. */
void replay_exit(struct kunit *test);

/* Later requests and figures are of this GPU, 0 or 1. */
void replay_use_gpu(unsigned int gpu);
/* The context's next request, which the backend has not heard of. */
struct i915_request *replay_create(struct kunit *test, const char *engine, u64 context);
struct i915_request *replay_add(struct kunit *test, const char *engine, u64 context);
void replay_move(struct kunit *test, struct i915_request *rq, const char *engine);
/* Lets enough time pass that two jobs do not end together. */
void replay_work(void);
void replay_signal(struct i915_request *rq);

const struct gpuprof_device_figures *replay_device(struct kunit *test);
const struct gpuprof_engine_view *replay_engine(struct kunit *test, const char *name);
unsigned int replay_engine_count(struct kunit *test);
/* The request's runs as one: their sum, all their flags, and the rest of the last. */
struct gpuprof_run replay_runs_of(const struct i915_request *rq);
/* Whether the backend's line in "backends" has these words. */
bool replay_says(struct kunit *test, const char *words);

#endif
