# SPDX-License-Identifier: GPL-2.0
# Debian's own i915 and xe on the software GPU, in each mode: a table of what really ran
# against debugfs, and against the report on a recording of gpuprof's events alone.
kernels="6.12"
more_kernels="7.3"
gpus="intel-skl-gt3 intel-adl intel-adl-guc intel-adl-xe"
vm="--icount"

. "$TOP/kmod/tests/guest/lib/intel.sh"

mixes=$(seq -f mix%g "$([ -z "$GPUPROF_SOAK" ] && echo 6 || echo 200)")
plain="shares recorded preempted held unwaited two_videos pinned"
model_parameters=/sys/module/gpuprof_model/parameters

shares() {
	intel_load -t 1 -n 20 -u 10000 -d 2 -f >fdinfo &
	intel_load -t 2 -n 20 -u 20000 -d 2
}

# As the README has it: the recording ends as the programs exit.
recorded() {
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	trace-cmd record -e gpuprof sh -c \
		'intel_load -t 1 -n 20 -u 10000 -d 2 & intel_load -t 2 -n 20 -u 20000 -d 2; wait' \
		>record.log 2>&1
}

preempted() {
	intel_load -t 1 -n 10 -u 20000 -d 2 "$@" &
	intel_load -t 2 -n 30 -u 1000 -s 7000 -p 1000
}

# The driver asks for the engine up to 5 ms before it gets it.
held() {
	preempted -k 4
}

# Each preemption is heard of a little late, and a long job has many.
late_switches() {
	echo 15 >$model_parameters/late_switch_us
	intel_load -t 1 -n 2 -u 20000 -d 2 &
	intel_load -t 2 -n 50 -u 1000 -s 1000 -p 1000
	wait
	echo 0 >$model_parameters/late_switch_us
}

# behind_gate OPTIONS1 OPTIONS2: i915 switches load1 out of vcs1 just as its first job ends, at
# 30 ms. The second gets vcs0 after load2. From 60 to 130 ms, i915 is waiting to take vcs1 from
# load3, which closes that engine's gate.
behind_gate() {
	together "-t 1 -e balanced -n 2 -s 10000 -u 20000 -k 1 $1" \
		"-t 2 -e vcs0 -n 1 -k 1 $2" \
		"-t 3 -e vcs1 -n 1 -s 15000 -u 100000 -k 1 -p 500" \
		"-t 4 -e vcs1 -n 1 -s 60000 -u 10000 -p 1000"
}

unwaited() {
	intel_load -n 3 -u 30000 -s 50000 -x 500000
}

two_videos() {
	intel_load -t 1 -e balanced -n 18 -u 10000 -d 2 &
	intel_load -t 2 -e balanced -n 12 -u 10000 -d 2
}

pinned() {
	intel_load -t 1 -e vcs0 -n 20 -u 10000 -d 2 &
	intel_load -t 2 -e balanced -n 20 -u 10000 -d 2 &
	intel_load -t 3 -e balanced -n 20 -u 5000 -d 2
}

parallel() {
	intel_load -e parallel -n 10 -u 10000 -d 2
}

# Execlists hands the second stage over early, to spin until the first ends.
semaphore() {
	intel_load -e vcs0 -u 5000 -c rcs0 -U 1000 -n 20
}

# Interrupts that hand jobs over keep coming while other jobs' semaphores are built.
many_semaphores() {
	intel_load -t 1 -e vecs0 -u 300 -c rcs0 -U 30 -n 1000 -s 130 &
	intel_load -t 2 -e balanced -u 137 -n 2000 -d 8 &
	intel_load -t 3 -e balanced -u 153 -n 2000 -d 8
}

# i915 timeslices a context against its own next job.
alone() {
	intel_load -n 4 -d 4 -u 500000
}

hang() {
	intel_load -t 1 -n 1 -H &
	intel_load -t 2 -n 3 -u 1000 -s 20000
}

# At a reset, execlists signals a balanced job that it has handed over, and only then runs it.
hang_before_balanced() {
	intel_load -t 1 -n 1 -e vcs0 -H &
	intel_load -t 2 -n 1 -e vcs1 -H &
	intel_load -t 3 -n 1 -e balanced -p 1000 -s 100000 -x 2000000
}

# i915 runs the jobs of a process that has gone, and xe cancels them.
exited() {
	intel_load -n 8 -d 8 -u 20000 -x 30000
	sleep 0.3
}

loaded_late() {
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	unload gpuprof
	intel_load -n 150 -d 8 -u 20000 &
	sleep 0.05
	insmod /run/gpuprof.ko
	echo 1 >"$MODEL/reset"
	echo 1 >"$TRACEFS/events/gpuprof/enable"
}

guest() {
	local name

	# Time leaps while the guest waits for a file from the host.
	cp "$MODULES/gpuprof.ko" /run/
	load gpuprof
	# Hardware goes on as soon as the driver ends a pause. The model would wait for its next poll,
	# which by default takes all of a job's tolerance.
	echo 20 >$model_parameters/poll_us
	for name in $plain parallel semaphore alone exited; do
		scene "$name"
	done
	under_guc || scene gate_closed behind_gate '-d 2' '-u 80000 -p 1000'
	under_guc || scene gate_closes behind_gate '-d 2' '-u 80000'
	under_guc || scene gate_passed behind_gate '-d 2' '-u 50000 -p 1000'
	under_guc || scene gate_skipped behind_gate '-d 1' '-u 80000 -p 1000'
	for name in $mixes; do
		scene "$name" mix "${name#mix}"
	done
	echo 100 >$model_parameters/poll_us
	[ "$GPU" != intel-adl ] || scene many_semaphores
	cp /sys/kernel/debug/kprobes/list kprobes
	scene hang
	under_guc || scene hang_before_balanced
	under_guc || scene late_switches
	scene loaded_late
	unload gpuprof
}

# The model feeds fdinfo as hardware does, so it must agree with the model's log.
check_fdinfo() {
	within "$GPU: the driver's own figure for load1" \
		"$(awk '/^drm-engine-render:/ { print $2 } /^drm-cycles-rcs:/ { print $2 / 0.0192 }' fdinfo)" \
		"$(field shares/model/clients busy_ns tag=1)" 0.5
}

# The two batches are two jobs to i915, and one to xe.
check_parallel() {
	compare parallel
	holds parallel process engine
	[ "$(driver)" = xe ] || holds parallel job count
}

check_semaphore() {
	local stalled

	at_most "$GPU semaphore: stages that wait for each other do not overlap, in debugfs" \
		"$(field semaphore/devices overlap_ns)" 2e6
	at_most "$GPU semaphore: nor in the report" "$(reported semaphore '.devices[0].overlap_ns')" 2e6
	equal "$GPU semaphore: the verdict names the engine that was waited for" \
		"$(report --json --frames "engine:$(reported semaphore \
			'.devices[0].engines[] | select(.role == "render") | .name')" semaphore/trace 2>/dev/null |
			jq -r .verdict.engine)" \
		"$(reported semaphore '.devices[0].engines[] | select(.role == "video" and .jobs > 0) | .name')"
	under_guc && return
	stalled=$(field semaphore/model/engines stalled_ns engine=rcs0)
	within "$GPU semaphore: rcs0 stalled, in debugfs" \
		"$(field semaphore/engines stalled_ns engine=rcs0)" "$stalled" 2
	within "$GPU semaphore: and in the report" \
		"$(reported semaphore '.devices[0].engines[] | select(.name == "rcs0") | .stalled_ns')" "$stalled" 2
}

check_many_semaphores() {
	[ "$GPU" = intel-adl ] || return 0
	at_least "$GPU many_semaphores: rcs0 waits at semaphores" \
		"$(field many_semaphores/model/engines stalled_ns engine=rcs0)" 1e7
	equal "$GPU many_semaphores: no hand-over is missed" \
		"$(field many_semaphores/engines jobs) $(field many_semaphores/engines waits)" "6000 6000"
	contains "$GPU many_semaphores: nor any other kprobe" "$(grep ^i915: many_semaphores/backends)" nmissed=0
}

# A jump or a call from ftrace would leave interrupts on, and the list would tag it so.
check_breakpoints() {
	local name names="i915_request_await_execution intel_timeline_read_hwsp"

	[ "$(driver)" != xe ] || names="drm_sched_stop drm_sched_fini"
	for name in $names drm_atomic_commit drm_atomic_nonblocking_commit; do
		equal "$GPU: the kprobe on $name is a breakpoint" \
			"$(grep " $name+" kprobes | grep -cv 'OPTIMIZED\|FTRACE\|DISABLED')" 1
	done
}

check_late_switches() {
	! under_guc || return 0
	at_least "$GPU late_switches: preemptions" "$(field late_switches/engines preemptions)" 20
	compare late_switches
	holds late_switches engine job count
	is_wanted shares || return 0
	at_most "$GPU shares: jobs that are flagged, though their switches came on time" \
		"$(grep -c '^from=report kind=jobs .* estimated=1' shares/records)" 10
}

# check_gate SCENE LEAST MOST: how long the model's vcs0 is to stall, in ns.
check_gate() {
	local stalled

	! under_guc && is_wanted "$1" || return 0
	as_true "$1"
	stalled=$(field "$1/model/engines" stalled_ns engine=vcs0)
	between "$GPU $1: the model stalls as planned" "$stalled" "$2" "$3"
	between "$GPU $1: and debugfs has that time as a stall" \
		"$(field "$1/engines" stalled_ns engine=vcs0)" $((stalled - 100000)) $((stalled + 100000))
}

check_alone() {
	equal "$GPU alone: a job with no rival is not preempted" \
		"$(field alone/engines preemptions) $(reported alone '[.devices[].engines[].preemptions] | add')" "0 0"
}

check_exited() {
	[ "$(driver)" = xe ] || return 0
	equal "$GPU exited: the jobs that never ran are cancelled, not errors" \
		"$(field exited/devices dropped_cancelled) $(field exited/engines errors)" "6 1"
}

check_hang() {
	equal "$GPU hang: it is the one error" \
		"$(field hang/engines errors) $(reported hang '[.devices[].engines[].errors] | add')" "1 1"
}

check_hang_before_balanced() {
	local scene=hang_before_balanced

	under_guc || equal "$GPU $scene: the job behind the hang is counted, and flagged" \
		"$(field $scene/clients jobs comm=load3) $(field $scene/devices dropped) $(
			grep -c ' gpuprof_job_complete: .* flags=2 .* comm=load3' $scene/trace)" "1 0 1"
}

# The jobs in flight at the start cannot be known, but must not be billed to another.
check_loaded_late() {
	local true_ns

	true_ns=$(field loaded_late/model/engines busy_ns)
	compare loaded_late
	holds loaded_late job
	between "$GPU loaded_late: the process has its later jobs, and no more than it ran" \
		"$(field loaded_late/clients busy_ns comm=load1)" $((true_ns - 9 * 20000000)) $((true_ns * 102 / 100))
	at_most "$GPU loaded_late: no job has the queue's time" \
		"$(reported loaded_late '[.devices[].engines[].run_ms.max] | max')" 20.1
}

check() {
	local name

	name_engines
	# shellcheck disable=SC2086 # one argument per scene
	as_true $plain semaphore alone exited hang $mixes
	check_breakpoints
	check_gate gate_closed 1e7 1e8
	check_gate gate_closes 1e7 1e8
	check_gate gate_passed 0 1e5
	check_gate gate_skipped 0 1e5
	! is_wanted shares || check_fdinfo
	! is_wanted shares || lacks "$GPU: the report does not doubt those shares" "$(report shares/trace)" "Firmware shared"
	for name in parallel semaphore many_semaphores alone exited hang hang_before_balanced \
		late_switches loaded_late; do
		! is_wanted "$name" || "check_$name"
	done
}
