// SPDX-License-Identifier: GPL-2.0
/* drm_sched_job_init() takes credits and a client's id. */
#include <drm/gpu_scheduler.h>

size_t size = sizeof(drm_sched_job_init(NULL, NULL, 1, NULL, 0));
