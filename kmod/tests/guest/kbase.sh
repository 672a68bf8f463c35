# SPDX-License-Identifier: GPL-2.0
# The kbase backend on a fixture job manager, against the times that the fixture's
# hardware measured: by kprobes, and by each form of the tracepoint alone.
kernels="6.12 test"
more_kernels="5.10 6.1 7.3 arm64 armhf"
vm="--icount --cpus 1"
fixtures="kbase kbase_old kbase_csf"

. "$TOP/kmod/tests/guest/lib/kbase_fixture.sh"

# Print each run in the trace as SEQNO:LENGTH:FLAGS:ERROR, in units of 10 ms, and each drop.
runs() {
	awk '/gpuprof_job_(complete|drop):/ {
		for (i = 1; i <= NF; i++) {
			split($i, pair, "=")
			v[pair[1]] = pair[2]
		}
		if (/job_drop/)
			printf "%s%s:%s", gap, v["seqno"], v["reason"]
		else
			printf "%s%s:%.0f:%s:%s", gap, v["seqno"], v["run_ns"] / 1e7, v["flags"], v["error"]
		gap = " "
	}' "$TRACEFS/trace"
}

# sequence WHAT FATE FATE RUNS: two atoms on one slot, of 80 and 20 ms, give those runs.
sequence() {
	: >"$TRACEFS/trace"
	mali "atom 1 80000 $2" "atom 1 20000 $3" "wait 0"
	equal "$1" "$(runs)" "$4"
}

sequences() {
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	sequence "the second atom runs only once the first has ended" plain plain "1:8:0:0 2:2:0:0"
	sequence "a soft-stop ends only the head" stop plain "1:4:5:0 2:2:0:0 1:4:8:0"
	sequence "an atom evicted at a soft-stop has not run" stop-both plain "1:4:5:0 2:2:0:0 1:4:8:0"
	sequence "nor has one evicted behind a head that ends" evict plain "1:8:0:0 2:2:0:0"
	sequence "a failed submit behind a head is no run" plain refused "1:8:0:0 2:2:0:0"
	sequence "after a fault the second atom runs once" fault plain "1:4:0:-5 2:2:0:0"
	sequence "a hard-stop is an error" terminate plain "1:4:0:-125 2:2:0:0"
	sequence "a reset fails the head, and the second runs after it" hang plain "1:4:0:-125 2:2:0:0"
	sequence "an atom whose dependency failed is cancelled" fault doomed "1:4:0:-5 2:cancelled"
	sequence "an atom that is added twice is one job" plain twice "1:8:0:0 2:2:0:0"
	echo 0 >"$TRACEFS/events/gpuprof/enable"

	zero_both
	mali "atom 0 50000 refused" "wait 0"
	within "an idle slot stays idle until a failed submit is retried" \
		"$(field "$DEBUGFS/engines" busy_ns)" 5e7 3
	within "and so does its GPU" "$(total busy_ns)" 5e7 3

	zero_both
	mali "atom 0 100000" "atom 0 100000" "atom 0 100000" "atom 1 1000 blocked"
	equal "closing a context cancels the atoms that were not on a slot" \
		"$(total finished) $(total dropped_cancelled) $(total in_flight)" "2 2 0"
}

# Print how many instructions gpuprof spends on closing a context with three atoms that cannot run.
close_cost() {
	mali "atom 1 0 blocked" "atom 1 0 blocked" "atom 1 0 blocked"
	field "$KBASE_TRUTH/truth" close_ns
}

closing() {
	local alone crowded

	zero_both
	close_cost >/dev/null
	alone=$(close_cost)
	yes "atom 1 0 blocked" | head -n 256 >blocked.commands
	{
		cat blocked.commands >&3
		cat blocked.commands >&4
		crowded=$(close_cost)
		equal "closing a context leaves the atoms of others" "$(total in_flight)" 512
	} 3>/dev/mali0 4>/dev/mali0
	at_most "and does not look at them: $alone instructions alone" "$crowded" $((alone * 5 / 4))
	equal "a full context's atoms are all cancelled" \
		"$(total dropped_cancelled) $(total in_flight)" "521 0"
}

# rockchip WHAT HOOK: a job on the lone GPU is counted, through that function.
rockchip() {
	wait_until backend_says "kprobe $2,"
	zero_both
	mali "atom 0 1000" "atom 1 1000 stop" "wait 0"
	equal "$1" "$(total finished) $(field "$DEBUGFS/engines" preemptions)" "2 1"
}

renamed_functions() {
	load kbase_old
	rockchip "Rockchip's Midgard driver is followed by its own names" midgard_kbase_job_hw_submit
	unload kbase_old
	load kbase_old driver=midgard
	load kbase gpus=0
	rockchip "also beside a Bifrost driver that has no GPU" midgard_kbase_job_hw_submit
	unload kbase
	load kbase_csf gpus=0
	rockchip "or a CSF driver" midgard_kbase_job_hw_submit
	unload kbase_csf
	unload kbase_old
	load kbase_old driver=midgard gpus=0
	load kbase
	rockchip "and is passed over where the other driver has the GPU" kbase_job_hw_submit
	unload kbase_old
	unload kbase
}

clock() {
	mali "clock 0 400000" "clock 1 900000"
	equal "the clock is the top-level one of kbase's event" "$(total khz)" 400000
	zero_both
	mali "atom 0 40000" "atom 1 10000" "wait 1" "clock 0 800000" "wait 0"
	within "a job's cycles follow a change of clock" \
		"$(field "$DEBUGFS/engines" cycles engine=js0)" 28e6 2
}

# feed US: keep two atoms of that length in flight on js0, until the file "enough" exists.
feed() {
	until [ -e enough ]; do
		printf 'atom 0 %s\nwait 1\n' "$1"
	done >/dev/mali0
}

has_settled() {
	! backend_says kbase_jd_done
}

# Two processes keep one slot full, in turn, while gpuprof comes, goes and comes again.
late_arrival() {
	feed 10000 &
	feed 40000 &
	sleep 0.2
	unload gpuprof
	load gpuprof
	contains "on a driver in use it asks which atom ended" "$(backend_line)" kbase_jd_done
	sleep 1
	zero_both
	wait_until has_settled
	sleep 1
	touch enough
	wait
	keep late
}

two_gpus() {
	mali "atom 0 10000" "atom 0 10000 worker" "wait 0" &
	printf '%s\n' "atom 0 30000 worker" "atom 2 5000" "wait 0" >/dev/mali1
	wait
	keep "$1"
}

guest() {
	load gpuprof
	contains "with no driver, backends says so" "$(backend_line)" "not attached: Arm's kbase is not loaded"
	load kbase
	contains "it attaches by kprobes first" "$(backend_line)" "kprobe kbase_job_hw_submit"
	trace-cmd start -b 1024 -e gpuprof >/dev/null
	three_processes kprobes "$PREEMPTIONS $PREEMPTIONS worker twice doomed refused fault terminate"
	trace-cmd extract -o kprobes.dat >extract.log 2>&1
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	echo 1 >"$TRACEFS/tracing_on"
	sequences
	closing
	clock
	late_arrival

	unload kbase
	contains "the driver unloads" "$(backend_line)" "not attached"
	load kbase gpus=2
	zero_both
	two_gpus two_by_kprobes
	unload kbase
	load kbase driver=vendor-gpu
	mali "atom 2 1000" "wait 0"
	equal "a driver of an unknown name has a numbered GPU" "$(total finished dev=mali0)" 1
	unload kbase
	renamed_functions

	unload gpuprof
	load kbase gpus=2
	load gpuprof kprobes=0
	contains "without kprobes it takes the tracepoint" "$(backend_line)" \
		"attached through tracepoint mali_job_slots_event"
	two_gpus two_by_event
	three_processes event "$PREEMPTIONS $PREEMPTIONS worker fault"
	zero_both
	mali "atom 1 80000 pause" "atom 1 20000" "wait 0"
	within "a slot that stays stopped for seconds is idle" "$(total busy_ns)" 1e8 3
	unload kbase
	load kbase_old
	three_processes old_event "$PREEMPTIONS"
	unload kbase_old
	load kbase_old gpus=2
	mali "atom 0 1000" "wait 0"
	contains "the old event is refused for two GPUs" "$(backend_line)" \
		"not attached: this driver's events do not say which of its GPUs"
	unload gpuprof
}

check() {
	local dir js tgid

	check_run kprobes "jobs errors preemptions busy_ns wait_ns" "jobs busy_ns wait_ns"
	equal "by kprobes nothing is an estimate" "$(field kprobes/engines estimated)" 0
	for dir in event old_event; do
		check_run $dir "jobs preemptions busy_ns" "jobs busy_ns"
		equal "$dir: each slot is an estimate, and no wait is known" \
			"$(field $dir/engines estimated dev=mali.0) $(field $dir/engines waits)" "3 0"
	done
	for dir in two_by_kprobes two_by_event; do
		agrees $dir engines "jobs busy_ns" dev=mali.0 engine=js0
		agrees $dir engines "jobs busy_ns" dev=mali.1 engine=js0
		equal "$dir: each job has its process" "$(field $dir/clients jobs tgid=-1)" ""
	done
	equal "late: two processes ran" "$(busy_processes late | wc -l)" 2
	for tgid in $(busy_processes late); do
		agrees late clients busy_ns "tgid=$tgid"
	done
	equal "late: no end is left unmatched" "$(field late/devices unmatched)" 0
	contains "the summary says what js0 does" "$(grep js0 kprobes/summary)" fragment
	contains "and js1" "$(grep js1 kprobes/summary)" "vertex, tiler, compute"

	report --json kprobes.dat >kprobes.json
	for js in js0 js1 js2; do
		set -- ".devices[].engines[] | select(.name == \"$js\")"
		equal "the report's jobs on $js" "$(jq "$1.jobs" kprobes.json)" \
			"$(field kprobes/truth jobs engine=$js)"
		within "and its busy time" "$(jq "$1.busy_ns" kprobes.json)" \
			"$(field kprobes/engines busy_ns engine=$js)" 0.1
	done
	for tgid in $(busy_processes kprobes); do
		equal "the report's jobs of process $tgid" \
			"$(jq ".processes[] | select(.tgid == $tgid).jobs" kprobes.json)" \
			"$(field kprobes/truth jobs "tgid=$tgid")"
	done
}
