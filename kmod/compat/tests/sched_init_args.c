// SPDX-License-Identifier: GPL-2.0
/* drm_sched_init() takes its arguments in a struct. */
#include <drm/gpu_scheduler.h>

struct drm_sched_init_args args;
