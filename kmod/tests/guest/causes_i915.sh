# SPDX-License-Identifier: GPL-2.0
# A real OpenGL program on the stock i915, over the software GPU, is made late by its own jobs and
# by another process's, and the report names each. i915 waits for a job as if for I/O, so a real
# read is planted too.
kernels="6.12"
more_kernels="7.3"
vm="--gpu intel-skl --icount"
clients="stutter"
guest_tools=yes
guest_env=GPUPROF_SEED

. "$TOP/kmod/tests/guest/lib/causes.sh"

plant_ms=60

guest() {
	modprobe null_blk irqmode=2 completion_nsec=$((plant_ms * 1000000))
	# With time slices, a small job would not wait behind a rival's long one.
	echo 0 >/sys/class/drm/card0/engine/rcs0/timeslice_duration_ms
	load gpuprof
	record_both -n "$([ -n "$GPUPROF_SOAK" ] && echo 100 || echo 8)" -g 4 -m $plant_ms \
		-d /dev/nullb0 -j /sys/module/gpuprof_model/parameters/batch_us \
		draw earlier-draw rival read sleep
}

check() {
	score trace-cmd "marker:frame done" --frames "marker:frame done"
	score gpuprof-record swap
}
