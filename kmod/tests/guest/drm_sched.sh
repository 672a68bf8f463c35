# SPDX-License-Identifier: GPL-2.0
# The drm_sched backend on the kernel's own gpu-sched.ko, against the times that
# the fixture's hardware measured; and debugfs against the report.
kernels="6.12"
more_kernels="6.1 6.12-rt 5.10 7.3 arm64 armhf"
vm="--icount"
fixtures="sched"

. "$TOP/kmod/tests/guest/lib/sched.sh"

# frames DEV COUNT GFX_US COMPUTE_US COPY_US: a chain across the engines, beside a
# job that depends on nothing. All are queued at once, so two are always handed over.
frames() {
	for _ in $(seq "$2"); do
		printf '%s\n' "job $1 0 $3" "after $1 1 $4" "after $1 2 $5" "job $1 2 $(($5 / 2))"
	done
	printf '%s\n' "error $1 1 $4" wait
}

measured_run() {
	frames 0 40 4000 2500 1000 >first.commands
	frames 1 25 1500 6000 2000 >second.commands
	trace-cmd start -B few -e gpuprof:gpuprof_job_complete -e gpuprof:gpuprof_frame
	trace-cmd record -e gpuprof -o all.dat sh -c '
		cat first.commands >/dev/gpuprof_fx &
		echo $! >first.pid
		cat second.commands >/dev/gpuprof_fx &
		echo $! >second.pid
		wait' >record.log 2>&1
	trace-cmd extract -B few -o few.dat >>record.log 2>&1
	snapshot run
	mkdir truth && cat "$TRUTH/engines" >truth/engines && cat "$TRUTH/devices" >truth/devices
}

# Guest time leaps while the guest waits for the host, so these jobs run until a reset.
long_job() {
	local before_ns

	echo 1 >"$DEBUGFS/reset"
	trace-cmd start -e gpuprof:gpuprof_job_complete
	before_ns=$(field "$TRUTH/engines" busy_ns)
	fx 'hang 0 0'
	sleep 3
	snapshot long
	cat "$TRACEFS/trace" >long/trace
	at_least "a running job is busy time after 3 s" "$(field long/engines busy_ns)" 3e9
	equal "and is in flight, not finished" \
		"$(field long/engines in_flight) $(field long/engines jobs)" "1 0"
	at_least "parts of it are traced by then" "$(grep -c gpuprof_job_complete long/trace)" 1
	fx 'reset 0'
	wait_until nothing_in_flight
	within "at its end it has all its time" "$(field "$DEBUGFS/engines" busy_ns)" \
		$(($(field "$TRUTH/engines" busy_ns) - before_ns)) 0.1
	equal "and counts once" "$(field "$DEBUGFS/engines" jobs)" 1
	trace-cmd reset
}

killed_process() {
	local ran

	echo 1 >"$DEBUGFS/reset"
	ran=$(field "$TRUTH/engines" jobs)
	sh -c 'exec 3>/dev/gpuprof_fx; echo hang 0 0 >&3; echo flood 0 0 1000 19 >&3; sleep 1; kill -9 $$' \
		2>/dev/null || true
	fx 'reset 0'
	wait_until nothing_in_flight
	ran=$(($(field "$TRUTH/engines" jobs) - ran))
	equal "a killed process ran only the jobs that were handed over" $ran 2
	equal "those finished" "$(total finished)" $ran
	equal "the rest are cancelled, and none stays in flight" "$(total dropped_cancelled)" $((20 - ran))
}

unloading() {
	fx 'load 2000'
	wait_until has_finished_jobs
	unload gpuprof
	load gpuprof
	wait_until has_finished_jobs
	pass "gpuprof unloads under load, and counts when loaded after the driver"

	unload sched
	rmmod gpu_sched
	wait_until nothing_in_flight
	contains "the driver and the scheduler unload under load" "$(cat "$DEBUGFS/backends")" \
		"drm_sched: not attached"
	equal "every job is accounted for" "$(unbalanced "$DEBUGFS/devices")" ""
	load sched
	counts_exactly "counting resumes when they return"
}

# The allocator gives each of these schedulers the address of the one before.
reused_addresses() {
	unload sched
	load sched queue_name=unit#
	echo 1 >"$DEBUGFS/reset"
	fx 'queues 0 0 0 3' 'queues 1 0 0 3'
	equal "a scheduler at a freed one's address has its own name" \
		"$(grep -c ' engine=unit[1-6] .*jobs=1 ' "$DEBUGFS/engines")" 6
	equal "and its own GPU" "$(grep -c ' finished=3 ' "$DEBUGFS/devices")" 2
}

guest() {
	local run

	load gpuprof job_timeout_s=0
	load sched
	contains "it attaches to a driver loaded later" "$(cat "$DEBUGFS/backends")" "drm_sched: attached"
	[ -e "$TRACEFS/events/gpu_scheduler/drm_sched_job_run" ] && run=drm_sched_job_run || run=drm_run_job
	contains "through this kernel's events, such as $run" "$(cat "$DEBUGFS/backends")" "tracepoint $run,"
	measured_run
	long_job
	killed_process
	gpu_reset
	short_lived_queues 60
	unloading
	reused_addresses
	unload gpuprof
}

# from_report DEV FILTER
from_report() {
	jq --arg dev "$1" ".devices[] | select(.name == \$dev) | $2" all.json
}

# check_device NUMBER PROCESS. On 5.10 a scheduler does not know its device's name.
check_device() {
	local true_dev=dev=fxgpu.$1 pid dev engine key

	pid=$(cat "$2.pid")
	dev=$(field run/clients dev "tgid=$pid")
	[ "$KERNEL" = 5.10 ] || equal "the $2 process ran on its device" "dev=$dev" "$true_dev"

	for engine in gfx compute copy; do
		set -- "dev=$dev" "engine=$engine"
		for key in jobs errors; do
			equal "$dev $engine: $key" "$(field run/engines $key "$@")" \
				"$(field truth/engines $key "$true_dev" "$2")"
		done
		within "$dev $engine: busy" "$(field run/engines busy_ns "$@")" \
			"$(field truth/engines busy_ns "$true_dev" "$2")" 3
		equal "$dev $engine: the report's jobs" \
			"$(from_report "$dev" ".engines[] | select(.name == \"$engine\") | .jobs")" \
			"$(field run/engines jobs "$@")"
		within "$dev $engine: the report's busy" \
			"$(from_report "$dev" ".engines[] | select(.name == \"$engine\") | .busy_ns")" \
			"$(field run/engines busy_ns "$@")" 0.1
	done
	for key in busy_ns overlap_ns; do
		within "$dev: $key" "$(field run/devices $key "dev=$dev")" \
			"$(field truth/devices $key "$true_dev")" 3
		within "$dev: the report's $key" "$(from_report "$dev" ".$key")" \
			"$(field run/devices $key "dev=$dev")" 0.1
	done
	at_least "$dev: engines did overlap" "$(field truth/devices overlap_ns "$true_dev")" 1e7

	equal "$dev: the process's jobs" "$(field run/clients jobs "tgid=$pid")" \
		"$(field truth/engines jobs "$true_dev")"
	equal "$dev: and in the report" "$(jq ".processes[] | select(.tgid == $pid) | .jobs" all.json)" \
		"$(field run/clients jobs "tgid=$pid")"
	within "$dev: its busy time in the report" \
		"$(jq ".processes[] | select(.tgid == $pid) | .busy_ns" all.json)" \
		"$(field run/clients busy_ns "tgid=$pid")" 0.1
}

# Print the figures that differ. Each buffer stamps an event by itself, so times may
# differ by 0.1%; a count below 1,000 may not. A frame's path needs more than completions,
# but the engine that the verdict names does not.
differences() {
	jq -rn --slurpfile a "$1" --slurpfile b "$2" '
		[$a[0], $b[0] | {window, warnings, devices: (.devices | sort_by(.name)),
			streams: (.streams | map(del(.path_ms, .slowest) | .verdict |= .engine)),
			processes: (.processes | sort_by(.tgid))}] as [$a, $b]
		| [$a, $b | paths(type != "object" and type != "array")] | unique[]
		| . as $path | [$a, $b | getpath($path)] as [$x, $y]
		| select($x != $y and ([$x, $y | type] != ["number", "number"]
			or ($x - $y | fabs) > ($x | fabs) / 1000))
		| "\($path | map(tostring) | join(".")): \($x), \($y)"' || echo "jq failed"
}

check() {
	report --json all.dat >all.json 2>warnings
	report --json few.dat >few.json 2>warnings
	check_device 0 first
	check_device 1 second
	equal "nothing was dropped or unmatched" \
		"$(field run/devices dropped) $(field run/devices unmatched)" "0 0"
	equal "the second recording holds only completions" \
		"$(trace-cmd report few.dat | grep -o 'gpuprof_[a-z_]*:' | sort -u)" gpuprof_job_complete:
	equal "and gives the same report" "$(differences all.json few.json)" ""
}
