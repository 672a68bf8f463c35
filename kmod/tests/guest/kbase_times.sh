# SPDX-License-Identifier: GPL-2.0
# Arm's own kbase on the software Mali: a table of what really ran against debugfs, and against
# the report on a recording of gpuprof's events alone. First by kprobes, then by the tracepoint.
kernels="6.1"
gpus="mali-kbase"
vm="--icount"

. "$TOP/kmod/tests/guest/lib/kbase.sh"
. "$TOP/kmod/tests/guest/lib/mali.sh"

prepare() {
	[ -n "$KBASE_KO" ] || skip_all "KBASE_KO is not given"
	! needs_no_hardware "$KBASE_KO" || skip_all "KBASE_KO is built for no hardware"
}

guest() {
	local name

	load gpuprof
	load_kbase "$KBASE_KO"
	run_scenes

	unload gpuprof
	load gpuprof kprobes=0
	for name in $plain; do
		scene "event-$name" "$name"
	done
	for name in $mixes; do
		scene "event-$name" mix "${name#mix}"
	done
	unload_kbase "$KBASE_KO"
	contains "kbase unloads under gpuprof" "$(grep ^kbase: "$DEBUGFS/backends")" "not attached"
}

check() {
	local name jobs

	check_scenes
	for name in $plain $mixes; do
		if is_wanted "$name"; then
			same "$name" engines engines preemptions
		fi
		if is_wanted "event-$name"; then
			# To the tracepoint, a job that faulted and the one that is then
			# cancelled in second place both look like jobs that finished.
			compare "event-$name"
			holds "event-$name" process engine job
			jobs=$(field "event-$name/model/engines" jobs)
			between "$GPU event-$name: jobs" "$(field "event-$name/engines" jobs)" "$jobs" \
				$((jobs + $(field "event-$name/model/engines" errors)))
		fi
	done
	if is_wanted preempted; then
		at_least "atoms were soft-stopped" "$(field preempted/model/engines preemptions)" 15
	fi
}
