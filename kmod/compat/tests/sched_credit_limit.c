// SPDX-License-Identifier: GPL-2.0
/* A scheduler counts what it has handed over in credits. */
#include <drm/gpu_scheduler.h>

size_t offset = offsetof(struct drm_gpu_scheduler, credit_limit);
