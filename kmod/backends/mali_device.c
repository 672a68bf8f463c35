// SPDX-License-Identifier: GPL-2.0
/*
 * Names the GPUs of Arm's drivers. Their hooks give only a private struct or a
 * number, so the platform bus is watched for what those stand for.
 */

#include <linux/platform_device.h>
#include <linux/spinlock.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "compat/sysfs.h"
#include "hook/gpus.h"
#include "mali.h"

/* A kbase context names its device within this many words of its start. */
#define CONTEXT_WORDS 4

/**
 * struct gpu - a device that one of Arm's drivers has taken
 * @name: as in sysfs; empty if the entry is free
 * @data: its driver data, compared and never followed; NULL while it is probed
 * @id: the N of its /dev/maliN
 */
struct gpu {
	char name[GPUPROF_DEV_LEN];
	const void *data;
	unsigned int id;
};

/* Guards the two tables. The core's register is locked inside it. */
static DEFINE_RAW_SPINLOCK(gpus_lock);
static struct gpu gpus[GPUPROF_MALI_GPUS];
/* The driver data of GPUs that were not found on the bus, in the order met. */
static const void *nameless[GPUPROF_MALI_GPUS];
/* Backends attach and detach one at a time. */
static unsigned int watchers;

unsigned int gpuprof_mali_generation;

#define for_each_gpu(gpu) for (gpu = gpus; gpu < gpus + ARRAY_SIZE(gpus); gpu++)

static bool is_gpu(const struct device *dev)
{
	return gpuprof_gpu_has_path(dev, GPUPROF_PATH_ARM);
}

static struct gpu *gpu_named(const char *name)
{
	struct gpu *gpu;

	for_each_gpu(gpu)
		if (!strncmp(gpu->name, name, sizeof(gpu->name) - 1))
			return gpu;
	return NULL;
}

static int read_id(struct device *child, void *id)
{
	return strstarts(dev_name(child), "mali") && !kstrtouint(dev_name(child) + 4, 10, id);
}

static int note_gpu(struct device *dev, void *unused)
{
	unsigned int id;
	struct gpu *gpu;
	bool numbered;

	if (!is_gpu(dev))
		return 0;
	numbered = device_for_each_child(dev, &id, read_id);

	raw_spin_lock_irq(&gpus_lock);
	gpu = gpu_named(dev_name(dev)) ?: gpu_named("");
	if (gpu) {
		strscpy(gpu->name, dev_name(dev), sizeof(gpu->name));
		gpu->data = dev_get_drvdata(dev);
		gpu->id = numbered ? id : gpu - gpus;
	}
	raw_spin_unlock_irq(&gpus_lock);
	return 0;
}

static void forget_gpu(struct device *dev)
{
	struct gpu *gpu;

	raw_spin_lock_irq(&gpus_lock);
	gpu = gpu_named(dev_name(dev));
	if (gpu) {
		memset(gpu, 0, sizeof(*gpu));
		WRITE_ONCE(gpuprof_mali_generation, gpuprof_mali_generation + 1);
	}
	raw_spin_unlock_irq(&gpus_lock);
}

/* A GPU can be opened before its probe has returned, so it is noted twice. */
static int on_device(struct notifier_block *block, unsigned long action, void *dev)
{
	if (action == BUS_NOTIFY_BIND_DRIVER || action == BUS_NOTIFY_BOUND_DRIVER)
		note_gpu(dev, NULL);
	else if (action == BUS_NOTIFY_UNBOUND_DRIVER || action == BUS_NOTIFY_DRIVER_NOT_BOUND)
		forget_gpu(dev);
	return NOTIFY_OK;
}

static struct notifier_block device_block = { .notifier_call = on_device };

void gpuprof_mali_watch(void)
{
	if (watchers++)
		return;
	bus_register_notifier(&platform_bus_type, &device_block);
	bus_for_each_dev(&platform_bus_type, NULL, NULL, note_gpu);
}

void gpuprof_mali_unwatch(void)
{
	if (--watchers)
		return;
	bus_unregister_notifier(&platform_bus_type, &device_block);
	memset(gpus, 0, sizeof(gpus));
	memset(nameless, 0, sizeof(nameless));
}

unsigned int gpuprof_mali_device_count(void)
{
	unsigned int count = 0;
	struct gpu *gpu;

	for_each_gpu(gpu)
		count += !!READ_ONCE(gpu->name[0]);
	return count;
}

static struct gpuprof_device *numbered_device(const void *handle, unsigned int id)
{
	char name[GPUPROF_DEV_LEN];

	snprintf(name, sizeof(name), "mali%u", id);
	return gpuprof_device_get(handle, name);
}

static struct gpu *gpu_with_data(const void *data)
{
	struct gpu *gpu;

	for_each_gpu(gpu)
		if (gpu->name[0] && gpu->data == data)
			return gpu;
	return NULL;
}

static unsigned int number_nameless(const void *data)
{
	unsigned int i = 0;

	while (i < ARRAY_SIZE(nameless) - 1 && nameless[i] && nameless[i] != data)
		i++;
	nameless[i] = data;
	return i;
}

struct gpuprof_device *gpuprof_mali_device(const void *kbdev)
{
	struct gpuprof_device *dev = gpuprof_device_find(kbdev);
	unsigned long flags;
	struct gpu *gpu;

	if (dev)
		return dev;
	flags = gpuprof_spin_lock(&gpus_lock);
	gpu = gpu_with_data(kbdev) ?: gpu_with_data(NULL);
	if (gpu)
		dev = gpuprof_device_get(kbdev, gpu->name);
	else
		dev = numbered_device(kbdev, number_nameless(kbdev));
	raw_spin_unlock_irqrestore(&gpus_lock, flags);
	return dev;
}

struct gpuprof_device *gpuprof_mali_device_by_id(unsigned int id)
{
	struct gpu *gpu, *found = NULL;
	struct gpuprof_device *dev;
	unsigned long flags;
	bool alone;

	flags = gpuprof_spin_lock(&gpus_lock);
	alone = gpuprof_mali_device_count() == 1;
	for_each_gpu(gpu)
		if (gpu->name[0] && (alone || gpu->id == id))
			found = gpu;
	dev = found ? gpuprof_device_get(NULL, found->name) : numbered_device(NULL, id);
	raw_spin_unlock_irqrestore(&gpus_lock, flags);
	return dev;
}

struct gpuprof_device *gpuprof_mali_device_of(const void *kctx)
{
	const void *words[CONTEXT_WORDS];
	struct gpu *gpu;
	unsigned int i;

	if (gpuprof_mali_device_count() > 1 &&
	    !copy_from_kernel_nofault(words, kctx, sizeof(words)))
		for (i = 0; i < ARRAY_SIZE(words); i++)
			for_each_gpu(gpu)
				if (words[i] && words[i] == READ_ONCE(gpu->data))
					return gpuprof_mali_device(words[i]);
	return gpuprof_mali_device_by_id(0);
}

struct tally {
	const char *driver;
	unsigned int count;
};

static int count_gpu(struct device *dev, void *data)
{
	struct tally *tally = data;

	if (is_gpu(dev) && (!tally->driver || !strcmp(dev_driver_string(dev), tally->driver)))
		tally->count++;
	return 0;
}

unsigned int gpuprof_mali_count_bound(const char *driver)
{
	struct tally tally = { .driver = driver };

	bus_for_each_dev(&platform_bus_type, NULL, &tally, count_gpu);
	return tally.count;
}

static int has_attribute(struct device *dev, void *name)
{
	return is_gpu(dev) && gpuprof_device_has_file(dev, name);
}

bool gpuprof_mali_has_attribute(const char *name)
{
	return bus_for_each_dev(&platform_bus_type, NULL, (void *)name, has_attribute) > 0;
}
