/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_VIRTIO_H
#define GPUPROF_VIRTIO_H

#include <linux/device.h>

/* A virtio GPU goes by its transport's name, as its DRM device does in newer kernels. */
static inline const char *gpuprof_gpu_name(const struct device *dev)
{
	return dev_name(dev->bus && !strcmp(dev->bus->name, "virtio") ? dev->parent : dev);
}

#endif
