/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of an i915 request: what the hooks call, and tests in their place. */
#ifndef GPUPROF_I915_H
#define GPUPROF_I915_H

#include <linux/dma-fence.h>

struct i915_request;

/* The driver accepted the request. */
void gpuprof_i915_add(void *unused, struct i915_request *request);
/* The same for a driver with no tracepoints; heartbeats pass here too. */
void gpuprof_i915_queue(struct i915_request *request);
/* The code at @caller hands it over. */
void gpuprof_i915_submit(struct i915_request *request, unsigned long caller);
void gpuprof_i915_unsubmit(struct i915_request *request);
/* Any driver's fence has signalled. */
void gpuprof_i915_signaled(void *unused, struct dma_fence *fence);

#endif
