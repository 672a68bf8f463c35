/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The devices that known GPU drivers are bound to. A hook sees only the jobs that pass
 * it; this list also has the GPUs that are idle, or whose work no hook sees.
 */
#ifndef GPUPROF_GPUS_H
#define GPUPROF_GPUS_H

#include <linux/device.h>
#include <linux/module.h>

#include "common/flags.h"

#define GPUPROF_MAX_GPUS 16

/**
 * enum gpuprof_gpu_path - which way a driver's jobs go
 * @GPUPROF_PATH_OWN: through code of its own, which no backend follows
 * @GPUPROF_PATH_DRM_SCHED: through the DRM scheduler
 * @GPUPROF_PATH_I915: through i915's requests
 * @GPUPROF_PATH_ARM: through Arm's kbase or its Utgard driver
 */
enum gpuprof_gpu_path {
	GPUPROF_PATH_OWN,
	GPUPROF_PATH_DRM_SCHED,
	GPUPROF_PATH_I915,
	GPUPROF_PATH_ARM,
};

/**
 * struct gpuprof_gpu - a copy of what is known of a GPU
 * @name: its device's name
 * @driver: its driver's name; a string constant
 * @path: which way its jobs go
 * @on_pci: it is a PCI device, not a platform device
 * @in_tree: its driver was built with the kernel
 * @data: its driver data, to be compared and never followed
 * @module: its driver's module, or "" if that is built in
 */
struct gpuprof_gpu {
	char name[GPUPROF_DEV_LEN];
	const char *driver;
	enum gpuprof_gpu_path path;
	bool on_pci;
	bool in_tree;
	const void *data;
	char module[MODULE_NAME_LEN];
};

/**
 * gpuprof_gpu_next() - iterate over the GPUs
 * @cursor: 0 at first; afterwards one more than the GPU's place, which it keeps while bound
 * @gpu: receives the next GPU
 *
 * Context: Any but NMI, so not in a kprobe's handler.
 * Return: false if there are no more.
 */
bool gpuprof_gpu_next(unsigned int *cursor, struct gpuprof_gpu *gpu);

/* Whether @dev is bound to a driver whose jobs go that way. */
bool gpuprof_gpu_has_path(const struct device *dev, enum gpuprof_gpu_path path);

/*
 * Returns the GPU's device with its lock held, so that its driver stays; or NULL if
 * it is gone or someone else holds the lock. Both calls may sleep.
 */
struct device *gpuprof_gpu_trylock(const struct gpuprof_gpu *gpu);
void gpuprof_gpu_unlock(struct device *dev);

/* For the hook layer: a driver is bound to @dev, or no longer is. */
void gpuprof_gpu_bound(struct device *dev);
void gpuprof_gpu_unbound(struct device *dev);

#endif
