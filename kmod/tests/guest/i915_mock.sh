# SPDX-License-Identifier: GPL-2.0
# i915's real request code on its mock device, on two CPUs: its own selftest against its
# own events, and scripts on two engines against what the fixture's hardware measured.
kernels="test"
vm="--icount --cpus 2 --memory 1536 --timeout 1800"
fixtures="i915"

fixture=/sys/kernel/debug/gpuprof_fx_i915
scenes="unwaited unwaited_and_lazy pipeline batch selftest preemption hang transcodes"

script() {
	local command

	for command; do
		echo "$command"
	done >$fixture/run
}

backend() {
	grep ^i915: "$DEBUGFS/backends"
}

# scene NAME [PARAMETER...]: on a new device, record the function of that name into its
# folder. Starting a program takes a second here, so it starts few.
scene() {
	local name="$1" trace="$TRACEFS/trace"

	shift
	insmod "$MODULES/gpuprof_fx_i915.ko" "$@"
	echo 1 >"$DEBUGFS/reset"
	: >"$trace"
	"$name"
	script drain retire
	[ "$name" != selftest ] || trace-cmd extract -o selftest.dat >extract.log 2>&1
	cp "$DEBUGFS"/backends "$DEBUGFS"/clients "$DEBUGFS"/devices "$DEBUGFS"/engines "$DEBUGFS"/summary \
		$fixture/truth "$trace" "$name"
	unload i915
}

# The selftest runs for a time, not for a count.
selftest() {
	echo i915_request_add i915_request_retire >>"$TRACEFS/set_event"
	script selftest
	while [ "$(field "$DEBUGFS/devices" queued)" -lt 14000 ]; do
		script selftest
	done
}

unwaited() {
	script 'job 0 1 100000' 'sleep 500000'
}

unwaited_and_lazy() {
	echo 0 >/sys/module/gpuprof/parameters/i915_prompt
	unwaited
	echo 1 >/sys/module/gpuprof/parameters/i915_prompt
}

# Each frame's second stage overlaps the next frame's first.
pipeline() {
	for _ in 1 2 3 4 5 6 7 8; do
		script 'job 0 1 30000' 'after 1 1 20000'
	done
	script 'after 0 0 10000'
	echo $$ >pipeline.pid
}

preemption() {
	script 'job 0 1 100000' 'job 0 1 20000' 'sleep 40000' 'preempt 0 2 30000'
}

batch() {
	script mask
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		script 'job 0 1 20000' 'job 0 2 1000' 'job 1 1 20000'
	done
	script drain unmask 'sleep 10000'
}

hang() {
	script 'job 0 1 9000000' 'job 0 2 20000' 'sleep 80000' 'reset 0'
}

transcodes() {
	local engine

	for engine in 0 1; do
		script "job $engine 1 50000" "job $engine 1 50000" "job $engine 1 $((engine + 1))0000" &
		echo $! >"transcode$engine.pid"
	done
	wait
}

is_detached() {
	! grep -q i915_request /sys/kernel/debug/kprobes/list
}

wrong_layout() {
	load i915
	script 'shifted 8' 'job 0 1 1000' drain retire
	contains "a wrong layout is refused" "$(backend)" \
		"i915: not attached: its requests have a layout that this gpuprof does not know"
	wait_until is_detached
	equal "the hooks are then gone, and nothing was counted" "$(cat "$DEBUGFS/devices")" ""
	unload i915
}

reload() {
	unload gpuprof
	insmod "$MODULES/gpuprof.ko"
	echo gpuprof:gpuprof_job_complete dma_fence_signaled >"$TRACEFS/set_event"
}

guest() {
	# Only loading with a selftest, even the empty one, sets the seed and the time of the others.
	modprobe i915 mock_selftests=1 st_random_seed=1 st_timeout=12500 \
		"$(modinfo -F parm i915 | grep -o '^igt__[0-9]*__mock_sanitycheck')=1"
	# shellcheck disable=SC2086 # one argument per scene
	mkdir $scenes
	load gpuprof
	wrong_layout
	reload
	scene unwaited
	scene unwaited_and_lazy
	scene pipeline
	scene batch
	echo 8192 >"$TRACEFS/buffer_size_kb"
	scene selftest
	reload
	scene preemption mode=execlists
	scene hang mode=execlists
	reload
	scene transcodes mode=guc names=v1x2,v1x2
	unload gpuprof
}

# runs TRACE: print "engine start_ns end_ns ctx seqno flags width" for each run, in order.
runs() {
	awk '/ gpuprof_job_complete: / {
		for (i = 1; i <= NF; i++)
			if (split($i, pair, "=") == 2)
				v[pair[1]] = pair[2]
		printf "%s %.0f %s %s %s %s %s\n", v["engine"], v["end_ns"] - v["run_ns"], v["end_ns"],
			v["ctx"], v["seqno"], v["flags"], v["width"]
	}' "$1" | sort -k1,1 -k2,2n -k3,3n
}

# Print those of the runs in a file that begin before the last one ended. A
# negative time, being unsigned, begins before 0.
impossible_runs() {
	awk '$2 < 0 || $2 < end[$1]; { end[$1] = $3 }' "$1" | head
}

# fences TRACE EVENT: print the context and seqno of each such event of the driver's.
fences() {
	grep -F " $2: " "$1" | grep -oE '=[0-9]+,? seqno=[0-9]+' | tr -cd '0-9 \n'
}

# reversed TRACE: count the fences that signalled after a later one of their context.
reversed() {
	fences "$1" dma_fence_signaled | awk '$2 < last[$1] { n++; next } { last[$1] = $2 } END { print n + 0 }'
}

# losses DEVICES_FILE
losses() {
	echo "dropped=$(field "$1" dropped) unmatched=$(field "$1" unmatched) in_flight=$(field "$1" in_flight)"
}

# reported SCENE FILTER: from the report's one device.
reported() {
	[ -e "$1/json" ] || report --json "$1/trace" >"$1/json" 2>"$1/warnings"
	jq -c ".devices[0] | $2" "$1/json"
}

# as_measured SCENE KEY NUMBER NAME: an engine's figure, in debugfs and in the report.
as_measured() {
	local truth

	truth=$(field "$1/truth" "$2" "engine=$3")
	within "$1: $4's $2" "$(field "$1/engines" "$2" "engine=$4")" "$truth" 5
	within "$1: the same in the report" "$(reported "$1" ".engines[] | select(.name == \"$4\") | .$2")" "$truth" 5
}

# counts SCENE "JOBS PREEMPTIONS ERRORS": of rcs0, in debugfs and in the report.
counts() {
	equal "$1: jobs, preemptions and errors" "$(for key in jobs preemptions errors; do
		field "$1/engines" $key engine=rcs0
	done | xargs)" "$2"
	equal "$1: the same in the report" \
		"$(reported "$1" '.engines[] | select(.name == "rcs0") | .jobs, .preemptions, .errors' | xargs)" "$2"
}

# Requests that park an engine are signalled and retired, but never added.
check_selftest() {
	local event added

	for event in i915_request_add i915_request_retire dma_fence_signaled; do
		fences selftest/trace $event | sort >selftest/$event
	done
	added=$(wc -l <selftest/i915_request_add)
	at_least "the selftest's requests" "$added" 14000
	equal "the driver signalled and retired each" "$(comm -12 selftest/dma_fence_signaled \
		selftest/i915_request_retire | comm -12 - selftest/i915_request_add | wc -l)" "$added"
	equal "debugfs has as many jobs" "$(field selftest/devices finished)" "$added"
	equal "and so has the report" "$(reported selftest '[.engines[].jobs] | add')" "$added"
	equal "the events complete those very requests, once each" \
		"$(awk '$6 % 2 == 0 { print $4, $5 }' selftest/runs | sort | comm -3 - selftest/i915_request_add | head)" ""
	at_least "fences signalled in reverse" "$(reversed selftest/trace)" 1
}

check_unwaited() {
	within "a job of 100 ms that nobody waits on" "$(field unwaited/engines busy_ns)" 1e8 10
	equal "is no estimate" "$(field unwaited/engines estimated)" 0
	at_least "with i915_prompt=0 it reads late" "$(field unwaited_and_lazy/engines busy_ns)" 4e8
	equal "and is flagged" "$(field unwaited_and_lazy/engines estimated)" 1
}

check_pipeline() {
	local key

	for key in jobs busy_ns wait_ns; do
		as_measured pipeline $key 0 rcs0
		as_measured pipeline $key 1 vcs0
	done
	at_least "the engines did overlap" "$(field pipeline/truth overlap_ns)" 1e8
	for key in busy_ns overlap_ns; do
		within "the device's $key" "$(field pipeline/devices $key)" "$(field pipeline/truth $key engine=any)" 5
		within "the same in the report" "$(reported pipeline .$key)" "$(field pipeline/truth $key engine=any)" 5
	done
	equal "the process has its jobs, and the driver the one on its own context" \
		"$(field pipeline/clients jobs "tgid=$(cat pipeline.pid)") $(field pipeline/clients jobs tgid=0)" "16 1"
	contains "the mode is ring submission" "$(cat pipeline/backends)" "mock uses ring submission"
}

check_transcodes() {
	local engine truth

	equal "under GuC, every event is an estimate on a class of two" \
		"$(awk '{ print $1, int($6 / 2) % 2, $7 }' transcodes/runs | uniq -c | xargs)" "6 v1x2 1 2"
	equal "so says debugfs, with no instance invented" \
		"$(grep -oE '(engine|width|estimated)=[^ ]*' transcodes/engines | xargs)" "engine=v1x2 width=2 estimated=1"
	contains "and the summary" "$(cat transcodes/summary)" "video  class of 2  estimate"
	contains "and backends" "$(cat transcodes/backends)" "mock uses GuC"
	equal "and the report" "$(reported transcodes '[.engines[] | .name, .role, .width, .estimated]')" \
		'["v1x2","video",2,true]'
	report transcodes/trace >transcodes/text 2>&1
	ok "and its text" grep -E 'v1x2 \(2 wide\) +video +6 +~' transcodes/text
	at_least "the transcodes ran side by side" "$(field transcodes/truth overlap_ns)" 5e7
	for engine in 0 1; do
		truth=$(field transcodes/truth busy_ns "engine=$engine")
		set -- "$(cat "transcode$engine.pid")"
		within "transcode $engine has its whole time" "$(field transcodes/clients busy_ns "tgid=$1")" "$truth" 5
		within "and in the report" "$(jq ".processes[] | select(.tgid == $1) | .busy_ns" transcodes/json)" "$truth" 5
	done
}

check() {
	local scene

	trace-cmd report selftest.dat >selftest/trace
	for scene in $scenes; do
		runs "$scene/trace" >"$scene/runs"
		equal "$scene: no job is lost" "$(losses "$scene/devices")" "dropped=0 unmatched=0 in_flight=0"
		[ "$scene" = transcodes ] ||
			equal "$scene: no run is negative or overlaps another" "$(impossible_runs "$scene/runs")" ""
	done
	check_selftest
	check_unwaited
	check_pipeline

	counts preemption "3 1 0"
	as_measured preemption busy_ns 0 rcs0
	within "the preempted job has its own time alone" "$(field preemption/engines max_run_ns engine=rcs0)" 1e8 5

	at_least "batch: fences signalled in reverse" "$(reversed batch/trace)" 20
	counts batch "20 0 0"
	equal "batch: the split is an estimate" "$(field batch/engines estimated engine=rcs0)" 1

	counts hang "2 0 1"
	as_measured hang busy_ns 0 rcs0
	check_transcodes
}
