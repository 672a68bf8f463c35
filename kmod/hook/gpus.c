// SPDX-License-Identifier: GPL-2.0
/* The list of GPUs, by the names of their drivers. */

#include <linux/spinlock.h>

#include "compat/modules.h"
#include "compat/pci.h"
#include "gpus.h"

/* virtio-gpu is missing here: it is on a bus of its own, where its backend finds it. */
static const struct known_driver {
	const char *name;
	enum gpuprof_gpu_path path;
} drivers[] = {
	{ "i915", GPUPROF_PATH_I915 },

	{ "adreno", GPUPROF_PATH_DRM_SCHED },
	{ "amdgpu", GPUPROF_PATH_DRM_SCHED },
	{ "etnaviv-gpu", GPUPROF_PATH_DRM_SCHED },
	{ "lima", GPUPROF_PATH_DRM_SCHED },
	{ "nouveau", GPUPROF_PATH_DRM_SCHED },
	{ "panfrost", GPUPROF_PATH_DRM_SCHED },
	{ "panthor", GPUPROF_PATH_DRM_SCHED },
	{ "powervr", GPUPROF_PATH_DRM_SCHED },
	{ "v3d", GPUPROF_PATH_DRM_SCHED },
	{ "xe", GPUPROF_PATH_DRM_SCHED },

	{ "bifrost", GPUPROF_PATH_ARM },
	{ "mali", GPUPROF_PATH_ARM },
	{ "mali-utgard", GPUPROF_PATH_ARM },
	{ "mali_kbase", GPUPROF_PATH_ARM },
	{ "midgard", GPUPROF_PATH_ARM },
	{ "valhall", GPUPROF_PATH_ARM },

	{ "galcore", GPUPROF_PATH_OWN },
	{ "gk20a", GPUPROF_PATH_OWN },
	{ "kgsl-3d", GPUPROF_PATH_OWN },
	{ "nvidia", GPUPROF_PATH_OWN },
	{ "pvrsrvkm", GPUPROF_PATH_OWN },
	{ "radeon", GPUPROF_PATH_OWN },
	{ "tegra-gr3d", GPUPROF_PATH_OWN },
	{ "vc4_v3d", GPUPROF_PATH_OWN },
	{ "vmwgfx", GPUPROF_PATH_OWN },
};

/* Guards gpus, in which a free place has no driver. No other lock is taken under it. */
static DEFINE_RAW_SPINLOCK(gpus_lock);
static struct gpuprof_gpu gpus[GPUPROF_MAX_GPUS];

static const struct known_driver *known(const struct device_driver *driver)
{
	unsigned int i;

	for (i = 0; driver && i < ARRAY_SIZE(drivers); i++)
		if (!strcmp(driver->name, drivers[i].name))
			return &drivers[i];
	return NULL;
}

bool gpuprof_gpu_has_path(const struct device *dev, enum gpuprof_gpu_path path)
{
	const struct known_driver *kind = known(READ_ONCE(dev->driver));

	return kind && kind->path == path;
}

static void remove_named(const char *name)
{
	struct gpuprof_gpu *gpu;

	for (gpu = gpus; gpu < gpus + GPUPROF_MAX_GPUS; gpu++)
		if (!strncmp(gpu->name, name, GPUPROF_DEV_LEN - 1))
			gpu->driver = NULL;
}

void gpuprof_gpu_bound(struct device *dev)
{
	const struct device_driver *driver = READ_ONCE(dev->driver);
	const struct known_driver *kind = known(driver);
	struct gpuprof_gpu *gpu = gpus;

	if (!kind)
		return;
	raw_spin_lock_irq(&gpus_lock);
	remove_named(dev_name(dev));
	while (gpu < gpus + GPUPROF_MAX_GPUS && gpu->driver)
		gpu++;
	if (gpu < gpus + GPUPROF_MAX_GPUS) {
		*gpu = (struct gpuprof_gpu){
			.driver = kind->name,
			.path = kind->path,
			.on_pci = dev->bus != &platform_bus_type,
			.in_tree = gpuprof_module_in_tree(driver->owner),
			.data = dev_get_drvdata(dev),
		};
		strscpy(gpu->name, dev_name(dev), sizeof(gpu->name));
		if (driver->owner)
			strscpy(gpu->module, driver->owner->name, sizeof(gpu->module));
	}
	raw_spin_unlock_irq(&gpus_lock);
}

void gpuprof_gpu_unbound(struct device *dev)
{
	raw_spin_lock_irq(&gpus_lock);
	remove_named(dev_name(dev));
	raw_spin_unlock_irq(&gpus_lock);
}

bool gpuprof_gpu_next(unsigned int *cursor, struct gpuprof_gpu *gpu)
{
	unsigned long flags;
	bool found = false;

	raw_spin_lock_irqsave(&gpus_lock, flags);
	for (; *cursor < GPUPROF_MAX_GPUS && !found; ++*cursor) {
		found = gpus[*cursor].driver;
		if (found)
			*gpu = gpus[*cursor];
	}
	raw_spin_unlock_irqrestore(&gpus_lock, flags);
	return found;
}

struct device *gpuprof_gpu_trylock(const struct gpuprof_gpu *gpu)
{
	struct device *dev = bus_find_device_by_name(gpu->on_pci ? &pci_bus_type :
								   &platform_bus_type,
						     NULL, gpu->name);

	if (dev && device_trylock(dev)) {
		if (dev->driver && !strcmp(dev->driver->name, gpu->driver))
			return dev;
		device_unlock(dev);
	}
	put_device(dev);
	return NULL;
}

void gpuprof_gpu_unlock(struct device *dev)
{
	device_unlock(dev);
	put_device(dev);
}
