# SPDX-License-Identifier: GPL-2.0
# A real OpenGL program on virtio-gpu is made late in every way, and the report names each.
kernels="6.12"
more_kernels="6.1 6.12-rt 7.3"
vm="--gpu gl --cpus 1"
clients="stutter"
guest_tools=yes
guest_env=GPUPROF_SEED
alone=yes

. "$TOP/kmod/tests/guest/lib/causes.sh"

# For the regions, which a buffer of its own does not get before Linux 6.17.
record_option=--markers

# Print a delay that will stand out from ordinary frames, however slow the host is.
long_ms() {
	stutter -n 0 sleep >/dev/null
	stutter -n 0 sleep | awk -F, 'NR > 1 { print $2 }' | sort -n |
		awk '{ ms[NR] = 6 * $1 } END { print int(ms[NR - 3] > 150 ? ms[NR - 3] : 150) }'
}

guest() {
	local plant_ms

	plant_ms=$(long_ms)
	note "each plant takes $plant_ms ms"
	modprobe null_blk irqmode=2 completion_nsec=$((plant_ms * 1000000))
	load gpuprof
	record_both -n "$([ -n "$GPUPROF_SOAK" ] && echo 50 || echo 4)" -g 4 -m "$plant_ms" \
		-d /dev/nullb0 spin region sleep timeout lock hog read fault draw rival
}

latency_ms() {
	report --json gpuprof-record.dat | jq ".streams[] | select(.source == \"$1\").display_latency_ms.p50"
}

check() {
	score trace-cmd flip
	score gpuprof-record swap
	within "a picture's display latency is the same by its flip as by its swap" \
		"$(latency_ms flip)" "$(latency_ms swap)" 5
}
