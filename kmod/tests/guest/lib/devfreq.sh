# SPDX-License-Identifier: GPL-2.0
# What the tests on the devfreq fixture share.

CLOCK=/sys/kernel/debug/gpuprof_fx_devfreq

# scale DEVICE [PARAMETER...]. In these guests the kernel cannot fetch the governor itself.
scale() {
	modprobe governor_simpleondemand
	load devfreq "device=$1" ${2:+"$2"}
}

# clock_of DEVICE: print its clock, ceiling and top step.
clock_of() {
	echo "$(total khz "dev=$1") $(total max_khz "dev=$1") $(total top_khz "dev=$1")"
}
