/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_PCI_H
#define GPUPROF_COMPAT_PCI_H

#include <linux/pci.h>
#include <linux/platform_device.h>

#ifndef CONFIG_PCI
/* Lets code under IS_ENABLED(CONFIG_PCI) compile. */
#define pci_bus_type platform_bus_type
#endif

#endif
