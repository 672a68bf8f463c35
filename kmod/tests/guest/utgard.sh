# SPDX-License-Identifier: GPL-2.0
# The Utgard backend, against the times that a fixture with no tracepoint measured.
kernels="6.12"
more_kernels="6.1 5.10 7.3 arm64 armhf"
vm="--icount --cpus 1"
fixtures="utgard"

. "$TOP/kmod/tests/guest/lib/sched.sh"
. "$TOP/kmod/tests/guest/lib/utgard.sh"

DEV=mali-utgard.0

# frames COUNT COMMAND...: repeat the commands, and let the GPU fall idle each time.
frames() {
	local count="$1"

	shift
	for _ in $(seq "$count"); do
		printf '%s\n' "$@" wait
	done
}

# Split jobs, more parts than PPs, and the virtual group, which PPs join late as
# they finish other parts.
three_processes() {
	frames 40 'frame 1000 3000 2' 'frame 500 1500 1' >1.commands
	frames 20 'frame 2000 2000 6' 'fault 700 900 3' >2.commands
	frames 30 'frame 300 2500 3' 'frame 1500 4000 0' 'fail 800 100 1' >3.commands
	# shellcheck disable=SC2016 # for the inner shell
	trace-cmd record -e gpuprof -o trace.dat sh -c '
		for n in 1 2 3; do
			while read -r line; do echo "$line"; done <$n.commands >/dev/gpuprof_fx_utgard &
		done
		wait' >record.log 2>&1
	measure run
}

aborted_session() {
	echo 1 >"$DEBUGFS/reset"
	utgard 'frame 0 1000 1' 'frame 1000 1000 1' 'frame 1000 1000 4' abort finish wait
	equal "an aborted session's jobs are cancelled, and the running frame finishes" \
		"$(total dropped_cancelled) $(total finished) $(total in_flight)" "4 2 0"
}

stopped_accounts() {
	echo 1 >"$DEBUGFS/reset"
	echo 0 >"$DEBUGFS/enable"
	utgard 'frame 0 1000 2'
	echo 1 >"$DEBUGFS/enable"
	utgard finish wait
	equal "a job queued while accounting was stopped counts if it starts after" \
		"$(total finished) $(total unmatched) $(total in_flight)" "2 1 0"
}

loaded_in_mid_job() {
	unload gpuprof
	utgard 'frame 0 2000 2'
	load gpuprof job_timeout_s=0
	utgard finish wait
	equal "loaded in mid-job: its end is unmatched, and the parts that follow count" \
		"$(total unmatched) $(total finished dev=$DEV) $(total in_flight)" "1 2 0"
	equal "with no owner or wait made up" \
		"$(field "$DEBUGFS/clients" jobs tgid=-1) $(field "$DEBUGFS/engines" waits)" "2 0"
}

foreign_layout() {
	utgard 'frame 0 20000 4' 'frame 1000 1000 4'
	unload utgard
	contains "the driver unloads with jobs in flight" "$(cat "$DEBUGFS/backends")" \
		"utgard: not attached"
	equal "and every job is accounted for" "$(unbalanced "$DEBUGFS/devices")$(total in_flight)" 0

	load utgard foreign=1
	echo 1 >"$DEBUGFS/reset"
	frames 10 'frame 1000 3000 4' 'frame 500 1500 1' >/dev/gpuprof_fx_utgard
	measure foreign
}

guest() {
	load gpuprof
	load utgard
	equal "the fixture has no tracepoint" "$(grep -c '__tracepoint.*fx_utgard' /proc/kallsyms)" 0
	contains "it attaches to a module of another name" "$(cat "$DEBUGFS/backends")" \
		"utgard: attached through kprobe"
	three_processes
	aborted_session
	stopped_accounts
	loaded_in_mid_job
	foreign_layout

	unload gpuprof
	load gpuprof kprobes=0
	contains "without kprobes it says why it cannot attach" "$(cat "$DEBUGFS/backends")" \
		"utgard: not attached: kprobes are turned off"
	unload gpuprof
}

# agree DIR FILE PAIR [TRUE_PAIR]: gpuprof's record against the fixture's.
agree() {
	local key

	equal "$1, $3: jobs" "$(field "$1/$2" jobs "$3")" "$(field "$1/true-$2" jobs "${4:-$3}")"
	for key in busy_ns wait_ns; do
		within "$1, $3: $key" "$(field "$1/$2" $key "$3")" \
			"$(field "$1/true-$2" $key "${4:-$3}")" 3
	done
}

# reported WHAT JQ_RECORD FILE PAIR: the report's record against the fixture's.
reported() {
	equal "the report, $1: jobs" "$(jq "$2 | .jobs" report.json)" "$(field "$3" jobs "$4")"
	within "the report, $1: busy_ns" "$(jq "$2 | .busy_ns" report.json)" \
		"$(field "$3" busy_ns "$4")" 3
}

check() {
	local engine tgid n

	report --json trace.dat >report.json
	equal "the device has its name in sysfs" "$(field run/devices dev)" $DEV
	equal "the GP ran every frame" "$(field run/engines jobs engine=gp)" 210
	at_least "PPs joined the virtual group in mid-job" "$(field run/true-engines joins)" 10
	for engine in gp pp0 pp1 pp2 pp3; do
		agree run engines engine=$engine
		equal "run, engine=$engine: errors" "$(field run/engines errors engine=$engine)" \
			"$(field run/true-engines errors engine=$engine)"
		reported $engine ".devices[].engines[] | select(.name == \"$engine\")" \
			run/true-engines engine=$engine
	done
	equal "there are no other engines, and none is an estimate" \
		"$(grep -c estimated=0 run/engines) $(wc -l <run/engines)" "5 5"

	equal "three processes ran" "$(wc -l <run/true-clients) $(wc -l <run/clients)" "3 3"
	for tgid in $(cut -d' ' -f1 run/true-clients | xargs); do
		agree run clients "$tgid"
		reported "$tgid" ".processes[] | select(.tgid == ${tgid#*=})" run/true-clients "$tgid"
	done
	equal "the PP jobs of failed GP jobs are cancelled, and nothing else is lost" \
		"$(for n in dropped_cancelled dropped unmatched in_flight; do field run/devices $n; done | xargs)" \
		"30 30 0 0"

	lacks "known cores need no remark" "$(cat run/backends)" "first used"
	contains "an unknown layout is owned up to" "$(cat foreign/backends)" "numbered as they are first used"
	for n in 0 1 2 3; do
		agree foreign engines engine=pp$n engine=pp$((3 - n))
	done
}
