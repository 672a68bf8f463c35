/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_POWER_H
#define GPUPROF_COMPAT_POWER_H

#include <linux/device.h>

/* Whether runtime PM is powering the device up. */
static inline bool gpuprof_device_resuming(const struct device *dev)
{
#ifdef CONFIG_PM
	return dev->power.runtime_status == RPM_RESUMING;
#else
	return false;
#endif
}

#endif
