# SPDX-License-Identifier: GPL-2.0
# What the tests on Arm's own kbase share. The driver, built for the 6.1 kernel, is a file named
# by KBASE_KO (job manager) or KBASE_CSF_KO.

# needs_no_hardware FILE: it is built with CONFIG_MALI_NO_MALI, and brings a device of its own.
needs_no_hardware() {
	modinfo -F parm "$1" | grep -q '^no_mali_gpu:'
}

kbase_is_bound() {
	[ -e /dev/mali0 ] && [ -e /sys/bus/platform/devices/mali.0/gpuinfo ]
}

# load_kbase FILE: the driver probes its device, mali.0, after insmod has returned.
load_kbase() {
	load "$1"
	wait_until kbase_is_bound
}

# unload_kbase FILE
unload_kbase() {
	rmmod "$(modinfo -F name "$1")"
}
