# SPDX-License-Identifier: GPL-2.0
# The engines' names under panthor and under other releases of panfrost, on a fixture that names
# its schedulers as those drivers do. mali_times.sh runs the real panfrost and lima of Linux 6.12.
kernels="6.12"
more_kernels="5.10 7.3 arm64 armhf"
vm="--icount --cpus 1"
fixtures="sched"

. "$TOP/kmod/tests/guest/lib/sched.sh"

# Print NAME:WIDTH:JOBS for each engine that has run a job, and ~ after an estimate.
engines() {
	grep -v ' jobs=0 ' "$DEBUGFS/engines" |
		sed -E 's/.* engine=([^ ]*) .* width=([0-9]*) estimated=(.) .* jobs=([0-9]*) .*/\1:\2:\4:\3/
			s/:1$/~/; s/:0$//' | sort | xargs
}

# run_as 'PARAMETER...' COMMAND...: start afresh, on the sched fixture with those names.
run_as() {
	[ ! -e /dev/gpuprof_fx ] || unload sched
	echo 1 >"$DEBUGFS/reset"
	# shellcheck disable=SC2086 # one argument per parameter
	load sched $1
	shift
	fx "$@" wait
	wait_until nothing_in_flight
}

role() {
	grep "^  $1 " "$DEBUGFS/summary" | sed -n 's/.*[0-9]  \([a-z]\)/\1/p'
}

panfrost() {
	run_as 'driver=panfrost names=pan_js,pan_js,pan_js' 'job 0 0 3000' 'job 0 1 1000' 'job 0 2 2000'
	equal "pan_js in no array: one class of three, as an estimate" "$(engines)" "js:3:3~"
	within "whose busy time is all the slots'" "$(field "$DEBUGFS/engines" busy_ns)" \
		"$(field "$TRUTH/engines" busy_ns)" 3

	# Kernels with these names also tell a scheduler's driver.
	[ "$KERNEL" != 5.10 ] || return 0
	run_as 'driver=panfrost names=fragment,vertex-tiler,compute-only' \
		'flood 0 0 1000 3' 'flood 0 1 1000 2' 'job 0 2 1000'
	equal "panfrost's newer names are the same slots" "$(engines)" "js0:1:3 js1:1:2 js2:1:1"
	run_as 'driver=other names=fragment,gp,pp' 'job 0 0 1000' 'job 0 1 1000'
	equal "another driver keeps its names" "$(engines)" "fragment:1:1 gp:1:1"
	equal "and gets no role" "$(role gp)" ""
	lacks "its processes' times are not in doubt" "$(cat "$DEBUGFS/summary")" "each other's time"
}

panthor() {
	local busy_ns

	run_as 'driver=panthor names=panthor-queue,panthor-queue,panthor-vm-bind queue_name=panthor-queue-7-1-#' \
		'flood 0 0 2000 4' 'flood 0 1 1000 3' wait 'queues 0 0 500 100'
	busy_ns=$(field "$TRUTH/devices" busy_ns)
	fx 'flood 0 2 1000 5' wait
	equal "panthor's queues are one engine of unknown width, and vm-bind is none" "$(engines)" \
		"panthor:0:107~"
	within "it is busy while any queue is" "$(field "$DEBUGFS/engines" busy_ns)" "$busy_ns" 3
	equal "no job is lost" "$(total dropped) $(total unmatched) $(total engines_refused)" "0 0 0"
	contains "nothing meters its processes" "$(cat "$DEBUGFS/summary")" "may have each other's time"
}

guest() {
	load gpuprof
	panfrost
	panthor
}
