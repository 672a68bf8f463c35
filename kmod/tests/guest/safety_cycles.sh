# SPDX-License-Identifier: GPL-2.0
# Loading and unloading gpuprof and the driver, under load and with a file held open.
# All under KASAN, lockdep and kmemleak, on two CPUs.
kernels="test"
fixtures="sched"

. "$TOP/kmod/tests/guest/lib/sched.sh"
vm=$safety_vm

cycles=$(size 2 200)
# Under the sanitizers, short jobs would leave no time for the loading itself.
job_us=500
[ "$KERNEL" != test ] || job_us=20000

# A file that is held open may keep the module in, or turn dead; it must not crash.
cycle_gpuprof() {
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	exec 3<"$DEBUGFS/engines"
	read -r _ <&3 || true
	if unload gpuprof 2>/dev/null; then
		cat <&3 >/dev/null 2>&1 || true
		exec 3<&-
	else
		cat <&3 >/dev/null
		exec 3<&-
		unload gpuprof
	fi
	load gpuprof
	echo $(($1 % 2)) >"$TRACEFS/events/gpuprof/enable"
}

cycle_driver() {
	exec 3<"$DEBUGFS/summary"
	read -r _ <&3
	unload sched
	[ $(($1 % 2)) = 0 ] || rmmod gpu_sched
	cat <&3 >/dev/null
	exec 3<&-
	cat "$DEBUGFS/devices" >>cycling
	load sched load_us=$job_us
}

guest() {
	local cycle

	load gpuprof
	load sched load_us=$job_us
	echo 64 >"$TRACEFS/buffer_size_kb"
	for cycle in $(seq "$cycles"); do
		cycle_gpuprof "$cycle"
		wait_until has_finished_jobs
		cycle_driver "$cycle"
		[ $((cycle % 10)) != 0 ] || note "$cycle cycles"
	done
	fx rest
	wait_until nothing_in_flight
	counts_exactly "after $cycles cycles of each module, counts are exact"
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	unload sched
	unload gpuprof
	no_leaks
}

check() {
	at_least "samples" "$(wc -l <cycling)" $((2 * cycles))
	equal "queued + carried = finished + dropped + in flight in each" "$(unbalanced cycling | head)" ""
}
