/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_FENCE_SIGNALING_H
#define GPUPROF_COMPAT_FENCE_SIGNALING_H

#include <linux/dma-fence.h>

#ifndef GPUPROF_HAVE_FENCE_ENABLE_SIGNALING
#define dma_fence_enable_signaling dma_fence_enable_sw_signaling
#endif

/* The member is __rcu only in newer kernels, which may clear it on signalling. */
static __always_inline const struct dma_fence_ops *gpuprof_fence_ops(const struct dma_fence *fence)
{
	return (__force const struct dma_fence_ops *)READ_ONCE(fence->ops);
}

#endif
