// SPDX-License-Identifier: GPL-2.0
/* A class interface's callbacks take only the device. */
#include <linux/device.h>

struct class_interface interface = { .add_dev = device_add };
