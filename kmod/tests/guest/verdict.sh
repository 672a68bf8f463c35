# SPDX-License-Identifier: GPL-2.0
# Workloads built to be bound by the GPU, the CPU, a limiter and the display get that verdict.
# The test kernel has vkms, whose flips wait for a 60 Hz vertical blank.
kernels="test"
more_kernels="6.12"
vm="--icount --cpus 1"
fixtures="sched"
clients="render_loop"

# record NAME COMMAND...
record() {
	local name="$1"

	shift
	echo >"$TRACEFS/trace"
	"$@"
	cat "$TRACEFS/trace" >"$name.txt"
}

# Two, so that one always has a job ready.
beside_hogs() {
	render_loop free 15 0 1 30000 &
	render_loop free 15 0 1 30000 &
	"$@" &
	echo $! >victim.pid
	wait
}

guest() {
	local card

	load gpuprof
	load sched
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	record gpu render_loop free 40 200 1 25000
	record cpu render_loop free 40 22000 1 2000
	record timer render_loop timer 40 2000 1 4000
	record hog beside_hogs render_loop free 12 200 1 1000

	modprobe vkms 2>/dev/null || return 0
	card=/dev/dri/$(basename /sys/devices/platform/vkms/drm/card*)
	record vsync-display render_loop "$card" 40 2000 1 4000
	record vsync-gpu render_loop "$card" 40 200 2 22000
	record vsync-cpu render_loop "$card" 40 22000 1 2000
}

# verdict NAME SOURCE BOUND ENGINE [OPTION]
verdict() {
	report --json --frames "$2" ${5:+"$5"} "$1.txt" >"$1.json"
	equal "$1: the verdict" "$(jq -r '.verdict | "\(.bound) \(.engine)"' "$1.json")" "$3 $4"
	at_least "$1: the share of frames that agree" \
		"$(jq ".streams[0] | .verdict.frames.$3 / (.marks - 1)" "$1.json")" 0.9
}

check() {
	verdict gpu "marker:frame done" gpu compute
	within "gpu: GPU time per frame" "$(jq '.streams[0].gpu_busy_ms.p50' gpu.json)" 25.5 3
	verdict cpu "marker:frame done" cpu null
	verdict timer "marker:frame done" limiter null
	verdict hog "marker:frame done" gpu compute "--pid=$(cat victim.pid)"
	equal "hog: another process is blamed" \
		"$(jq -c "[.verdict | .cause, .culprit, .culprit_pid != $(cat victim.pid)]" hog.json)" \
		'["gpu_other","render_loop",true]'
	ok "hog: the slowest frame shows the other process first" \
		jq -e '.streams[0] | .slowest[0].work[0].tgid != .tgid' hog.json

	if [ "$KERNEL" != test ]; then
		skip "flips that wait for the display" "this kernel has no vkms"
		return
	fi
	verdict vsync-display flip display null
	within "vsync-display: the refresh rate" "$(jq '.streams[0].refresh_hz' vsync-display.json)" 60 0.001
	verdict vsync-gpu flip gpu copy
	verdict vsync-cpu flip cpu null
}
