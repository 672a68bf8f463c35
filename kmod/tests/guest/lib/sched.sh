# SPDX-License-Identifier: GPL-2.0
# What the tests on the sched fixture share.

# Under the sanitizers, starting a dynamically linked program takes a second.
safety_vm="--busybox --cpus 2 --memory 320"
[ "$KERNEL" != test ] || safety_vm="$safety_vm --kvm-or-icount --append kmemleak=on"

# size SHORT SOAK
size() {
	if [ -n "$GPUPROF_SOAK" ]; then echo "$2"; else echo "$1"; fi
}

# total KEY [KEY=VALUE...]: a figure from "devices", over all devices by default.
total() {
	field "$DEBUGFS/devices" "$@"
}

nothing_in_flight() {
	[ "$(total in_flight)" = 0 ]
}

has_finished_jobs() {
	[ "$(total finished)" -ge 20 ]
} 2>/dev/null

# is FILE VALUE KEY [KEY=VALUE...]: for wait_until.
is() {
	local file="$1" want="$2"

	shift 2
	[ "$(field "$file" "$@")" = "$want" ]
}

# Print those lines of copies of "devices" in which jobs are not accounted for.
unbalanced() {
	awk '{
		reasons = 0
		split("", v)
		for (i = 1; i <= NF; i++) {
			split($i, pair, "=")
			v[pair[1]] = pair[2]
			if (pair[1] ~ /^dropped_/)
				reasons += pair[2]
		}
		if (v["queued"] == "" || reasons != v["dropped"] + 0 ||
		    v["queued"] + v["carried"] != v["finished"] + v["dropped"] + v["in_flight"])
			print
	}' "$@"
}

# counts_exactly WHAT: new jobs on both devices are all counted, and none is lost.
counts_exactly() {
	local finished dropped

	finished=$(total finished) dropped=$(total dropped)
	fx 'flood 0 0 100 5' 'after 0 1 100' 'flood 1 2 0 4' wait
	wait_until nothing_in_flight
	equal "$1" "$(($(total finished) - ${finished:-0})) $(($(total dropped) - ${dropped:-0}))" "10 0"
}

# In a new epoch: a hung job, one handed over behind it, and three still queued.
gpu_reset() {
	echo 1 >"$DEBUGFS/reset"
	exec 3>/dev/gpuprof_fx
	printf '%s\n' 'hang 0 1' 'flood 0 1 100 4' >&3
	wait_until is "$DEBUGFS/engines" 1 running
	printf '%s\n' 'reset 0' wait >&3
	exec 3>&-
	wait_until nothing_in_flight
	equal "after a GPU reset every job has ended" "$(total finished) $(total dropped)" "5 0"
	# Before 6.3 the scheduler ends them with no error, like jobs that run on unseen.
	between "those that it struck are counted" \
		$(($(field "$DEBUGFS/engines" errors) + $(total unmeasured))) 1 2
}

# short_lived_queues COUNT, in a new epoch: a scheduler for each job, as on panthor.
short_lived_queues() {
	echo 1 >"$DEBUGFS/reset"
	fx "queues 0 0 0 $1"
	equal "$1 short-lived schedulers are queues on one engine" \
		"$(field "$DEBUGFS/engines" jobs engine=panthor estimated=1)" "$1"
	equal "and fill no table" "$(total engines_refused) $(total dropped)" "0 0"
}

# jobs_in RECORDING: on the host, how many jobs the report finds.
jobs_in() {
	report --json "$1" 2>/dev/null | jq '[.devices[].engines[].jobs] | add'
}

# Needs kmemleak=on. It reports only what is five seconds old, and unchanged between scans.
no_leaks() {
	[ "$KERNEL" = test ] || return 0
	echo scan >/sys/kernel/debug/kmemleak
	sleep 5
	echo scan >/sys/kernel/debug/kmemleak
	equal "kmemleak finds nothing" "$(cat /sys/kernel/debug/kmemleak)" ""
}
