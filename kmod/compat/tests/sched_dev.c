// SPDX-License-Identifier: GPL-2.0
/* A scheduler knows its device. */
#include <drm/gpu_scheduler.h>

size_t offset = offsetof(struct drm_gpu_scheduler, dev);
