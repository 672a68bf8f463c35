// SPDX-License-Identifier: GPL-2.0
/* drm_sched_start() takes only the scheduler. */
#include <drm/gpu_scheduler.h>

typeof(drm_sched_start(NULL)) *result;
