/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_SYSFS_H
#define GPUPROF_COMPAT_SYSFS_H

#include <linux/device.h>
#include <linux/sysfs.h>

/* Whether the device has that file in sysfs. Android's GKI need not export the look-up. */
static inline bool gpuprof_device_has_file(struct device *dev, const char *name)
{
#ifdef GPUPROF_GKI
	return false;
#else
	struct kernfs_node *file;

	file = device_is_registered(dev) ? sysfs_get_dirent(dev->kobj.sd, name) : NULL;
	sysfs_put(file);
	return file;
#endif
}

#endif
