// SPDX-License-Identifier: GPL-2.0
/* A driver says how many run queues its scheduler has. */
#include <drm/gpu_scheduler.h>

struct drm_sched_init_args args = { .num_rqs = 1 };
