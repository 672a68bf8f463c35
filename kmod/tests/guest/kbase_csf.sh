# SPDX-License-Identifier: GPL-2.0
# The kbase backend on a fixture CSF driver, against the times that the fixture
# measured: by the activity functions, by gpu_work_period, and with neither.
kernels="6.12"
more_kernels="test 5.10 6.1 7.3 arm64 armhf"
vm="--icount --cpus 1"
fixtures="kbase_csf kbase_csf_old"

. "$TOP/kmod/tests/guest/lib/kbase_fixture.sh"

# bursts COUNT US
bursts() {
	for _ in $(seq "$1"); do
		printf '%s\n' begin "pass $2" end "pass 3000" begin "pass $2" end-pair
	done
}

together() {
	bursts 20 2000 >short.commands
	bursts 10 9000 >middle.commands
	bursts 2 150000 >long.commands
	zero_both
	run_together /dev/mali0 short.commands middle.commands long.commands
	keep "$1"
}

long_activity() {
	zero_both
	exec 3>/dev/mali0
	printf '%s\n' begin "pass 4000000" >&3
	at_least "an activity shows before its end" "$(field "$DEBUGFS/clients" busy_ns)" 1.5e9
	echo end >&3
	exec 3>&-
	keep long
}

# The context is opened first, so gpuprof learns its process only from a kick.
opened_earlier() {
	unload gpuprof
	exec 3>/dev/mali0
	load gpuprof
	zero_both
	printf '%s\n' begin "pass 20000" end >&3
	exec 3>&-
	keep earlier
	agrees earlier clients busy_ns "tgid=$$"
}

neither() {
	local want="not attached: this CSF driver reports no GPU time"

	load kbase_csf_old
	wait_until backend_says "$want"
	contains "$1, a driver with neither is said to have neither" "$(backend_line)" \
		"neither the activity functions nor gpu_work_period"
	unload kbase_csf_old
}

guest() {
	load gpuprof
	neither "with kprobes"
	load kbase_csf
	contains "it attaches to the activity functions" "$(backend_line)" \
		"kprobe kbase_gpu_metrics_ctx_start_activity"
	trace-cmd start -e gpuprof >/dev/null
	together activity
	trace-cmd extract -o activity.dat >extract.log 2>&1
	long_activity
	opened_earlier
	unload gpuprof

	load gpuprof kprobes=0
	contains "without kprobes it takes the work periods" "$(backend_line)" \
		"attached through tracepoint gpu_work_period"
	together periods
	unload kbase_csf
	neither "without kprobes"
	unload gpuprof
}

check() {
	local tgid

	report --json activity.dat >activity.json
	equal "three processes ran" "$(busy_processes activity | wc -l)" 3
	for tgid in $(busy_processes activity); do
		agrees activity clients busy_ns dev=mali.0 "tgid=$tgid"
		within "the report's time for process $tgid" \
			"$(jq ".processes[] | select(.tgid == $tgid).busy_ns" activity.json)" \
			"$(field activity/clients busy_ns "tgid=$tgid")" 0.1
	done
	equal "it is activity, with no jobs and no concurrency" \
		"$(field activity/engines activity) $(field activity/engines jobs) $(field activity/devices overlap_ns)" \
		"1 0 0"
	equal "the report knows no overlap" "$(jq '.devices[0].overlap_ns' activity.json)" null
	agrees long clients busy_ns dev=mali.0

	agrees periods clients busy_ns dev=mali.0
	contains "work periods belong to a user, and to no process" "$(cat periods/clients)" "tgid=-1 comm=uid"
}
