# SPDX-License-Identifier: GPL-2.0
# With debugfs off, as on Android's user builds, the events still work.
kernels="6.12"
vm="--icount --append debugfs=off"
fixtures="sched"

. "$TOP/kmod/tests/guest/lib/sched.sh"

guest() {
	load gpuprof
	load sched
	contains "the log says what is missing" "$(dmesg)" "gpuprof: no debugfs files: debugfs is off"
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	fx 'flood 0 0 100 7' wait
	cat "$TRACEFS/trace" >trace.txt
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	unload gpuprof
}

check() {
	equal "the trace has every job" "$(jobs_in trace.txt)" 7
}
