// SPDX-License-Identifier: GPL-2.0
/* dma_fence_enable_sw_signaling() lost its "sw". */
#include <linux/dma-fence.h>

void (*gpuprof_test)(struct dma_fence *fence) = dma_fence_enable_signaling;
