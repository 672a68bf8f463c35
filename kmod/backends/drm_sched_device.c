// SPDX-License-Identifier: GPL-2.0
/*
 * Which GPU a scheduler belongs to. Most name their device. Those of older kernels name
 * none, and msm's name the display controller, which has neither the GPU's name nor its clock.
 */

#include <linux/sizes.h>

#include "compat/drm.h"
#include "compat/modules.h"
#include "drm_sched_device.h"

/* No driver's data, with the schedulers in it, is larger. */
#define MOST_DRIVER_DATA SZ_1M

/* The ops of each GPU that has only a number. The places are claimed in order. */
static const void *nameless[16];

static bool is_msm_display(const char *driver)
{
	return strstarts(driver, "msm") || !strcmp(driver, "mdp4");
}

/* A SoC has one Adreno. */
static bool find_adreno(struct gpuprof_gpu *gpu)
{
	unsigned int cursor = 0;

	while (gpuprof_gpu_next(&cursor, gpu))
		if (!strcmp(gpu->driver, "adreno"))
			return true;
	return false;
}

/*
 * The scheduler's functions tell its driver's module. If that has several GPUs, the one
 * whose driver data holds the scheduler is it: amdgpu, etnaviv, lima and v3d embed theirs.
 */
static bool find_by_module(const struct drm_gpu_scheduler *sched, struct gpuprof_gpu *gpu)
{
	unsigned long offset, least = ULONG_MAX;
	unsigned int cursor = 0, count = 0;
	char module[MODULE_NAME_LEN];
	struct gpuprof_gpu other;

	gpuprof_module_of(sched->ops->run_job, module);
	while (gpuprof_gpu_next(&cursor, &other)) {
		if (other.path != GPUPROF_PATH_DRM_SCHED || strcmp(other.module, module))
			continue;
		offset = (unsigned long)sched - (unsigned long)other.data;
		if (!count++ || offset < least) {
			least = offset;
			*gpu = other;
		}
	}
	return count == 1 || least < MOST_DRIVER_DATA;
}

static void number_by_ops(const struct drm_gpu_scheduler *sched, struct gpuprof_gpu *gpu)
{
	const void *ops = sched->ops;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(nameless); i++)
		if ((cmpxchg(&nameless[i], NULL, ops) ?: ops) == ops)
			break;
	snprintf(gpu->name, sizeof(gpu->name), "drm_sched.%u", i);
	gpu->driver = "";
}

void gpuprof_sched_find_gpu(const struct drm_gpu_scheduler *sched, struct gpuprof_gpu *gpu)
{
	const struct device *dev = gpuprof_sched_device(sched);
	const struct device_driver *driver = dev ? READ_ONCE(dev->driver) : NULL;

	if (!dev) {
		if (!find_by_module(sched, gpu))
			number_by_ops(sched, gpu);
	} else if (!driver || !is_msm_display(driver->name) || !find_adreno(gpu)) {
		strscpy(gpu->name, dev_name(dev), sizeof(gpu->name));
		gpu->driver = driver ? driver->name : "";
	}
}

void gpuprof_sched_forget_gpus(void)
{
	memset(nameless, 0, sizeof(nameless));
}
