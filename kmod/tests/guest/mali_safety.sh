# SPDX-License-Identifier: GPL-2.0
# The test kernel's own panfrost and lima on the software Mali, under KASAN and lockdep: faults,
# a reset, a killed process, and unbinding. The sanitizers slow the drivers, so times are not held.
kernels="test"
gpus="mali-panfrost mali-lima"
vm="--icount --busybox --memory 512"

. "$TOP/kmod/tests/guest/lib/mali.sh"

# panfrost's governor starts at 200 MHz; a floor holds it at the top step.
clock() {
	echo 800000000 >/sys/class/devfreq/mali.0/min_freq
	scene clock mali_load -n 10 -u 10000 -d 2
}

guest() {
	local driver="/sys/bus/platform/drivers/${GPU#mali-}"

	load gpuprof
	scene faults
	scene killed
	scene hang
	[ "$GPU" != mali-panfrost ] || clock
	echo mali.0 >"$driver/unbind"
	echo mali.0 >"$driver/bind"
	scene rebound stages
	unload gpuprof
}

check() {
	local name

	for name in faults killed hang rebound; do
		compare $name >/dev/null
		counted $name
	done
	[ "$GPU" = mali-panfrost ] || return 0
	equal "the clock is the one that devfreq chose" "$(field clock/devices khz)" 800000
	within "and it gives the cycles" "$(field clock/engines cycles)" \
		$(($(field clock/engines busy_ns) * 8 / 10)) 0.1
}
