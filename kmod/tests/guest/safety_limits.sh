# SPDX-License-Identifier: GPL-2.0
# Full tables, crowds of processes and queues, a reset and a
# removal: each loss is counted and shown, and counting recovers by itself.
kernels="test"
fixtures="sched"
clients="sched_crowd"

. "$TOP/kmod/tests/guest/lib/sched.sh"
vm=$safety_vm

table=64
client_table=1280
processes=$(size 1300 10000)
queues=$(size 60 10000)

# shown WHAT PART: the summary says so.
shown() {
	contains "$1" "$(cat "$DEBUGFS/summary")" "$2"
}

# recovers NAME: also keeps the books, for check(), and starts a new epoch.
recovers() {
	wait_until nothing_in_flight
	counts_exactly "$1: counting recovers"
	cat "$DEBUGFS/devices" >>books
	echo 1 >"$DEBUGFS/reset"
}

full_table() {
	echo 64 >"$TRACEFS/buffer_size_kb"
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	exec 3>/dev/gpuprof_fx
	printf '%s\n' 'hang 0 0' 'flood 0 0 0 99' >&3
	equal "of 100 jobs, the table holds $table and the rest are counted" \
		"$(total in_flight) $(total dropped_table_full)" "$table $((100 - table))"
	shown "the summary says what to raise" "$((100 - table)) jobs that found the table full"
	wait_until is "$DEBUGFS/engines" 1 running
	printf '%s\n' 'reset 0' wait >&3
	exec 3>&-
	equal "and none is counted again when its turn comes" "$(total queued) $(total unmatched)" "100 0"
	cat "$TRACEFS/trace" >full.txt
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	recovers "a full table"
}

reused_pids() {
	local most

	# Once past 300, pids wrap to 300.
	most=$(cat /proc/sys/kernel/pid_max)
	echo 340 >/proc/sys/kernel/pid_max
	sched_crowd 60 >/dev/null
	echo "$most" >/proc/sys/kernel/pid_max
	cat "$DEBUGFS/clients" >reused
	recovers "reused pids"
}

crowd() {
	local last

	last=$(sched_crowd "$processes")
	cat "$DEBUGFS/clients" >crowd
	equal "$processes processes: every job has an owner" "$(field crowd jobs)" "$processes"
	equal "the last has a line of its own" "$(field crowd jobs "tgid=${last% *}" "comm=${last#* }")" 1
	at_least "those that made room are counted" "$(total clients_evicted)" $((processes - client_table))
	equal "their jobs are under (others)" "$(field crowd jobs 'comm=(others)')" "$(total clients_evicted)"
	shown "the summary says so" "processes folded into (others)"
	recovers "a crowd"
}

removal() {
	exec 3>/dev/gpuprof_fx
	printf '%s\n' 'hang 0 0' 'flood 0 0 100 9' 'hang 1 0' >&3
	wait_until is "$DEBUGFS/engines" 2 running
	fx 'remove 0'
	wait_until is "$DEBUGFS/devices" 0 in_flight dev=fxgpu.0
	equal "a removed device's jobs have all failed or been dropped" \
		$(($(field "$DEBUGFS/engines" errors) + $(total dropped))) 10
	shown "the summary has those that never ran" "jobs cancelled before they ran"
	equal "the other device's job runs on" "$(total in_flight dev=fxgpu.1)" 1
	fx 'add 0' 'reset 1'
	exec 3>&-
	recovers "a device that returns"
	equal "and it is the same device" "$(grep -c . "$DEBUGFS/devices")" 2
}

# A driver unknown to gpuprof, whose every queue has a new name.
no_room() {
	load gpuprof max_devices=1
	load sched queue_name=ring#
	fx 'flood 0 0 0 3' 'job 0 1 0' 'job 0 2 0' wait 'job 1 0 0' wait 'queues 0 0 0 60'
	at_least "events on a device with no room are counted" "$(total devices_refused)" 1
	shown "the summary says what to raise" "raise max_devices"
	at_least "so are those on engines with no room" "$(total engines_refused)" 1
	shown "the summary says so" "on engines or displays that found no room"
	fx 'flood 0 0 0 4' wait
	equal "what had room is still counted" "$(field "$DEBUGFS/engines" jobs engine=gfx)" 7
	cat "$DEBUGFS/devices" >>books
}

guest() {
	load gpuprof max_jobs=$table
	load sched
	full_table
	gpu_reset
	recovers "a reset"
	crowd
	reused_pids
	short_lived_queues "$queues"
	recovers "short-lived queues"
	removal
	unload sched
	unload gpuprof
	no_room
	unload sched
	unload gpuprof
	no_leaks
}

check() {
	equal "no job went missing from the books" "$(unbalanced books)" ""
	at_most "60 processes had few pids" "$(grep -o ' tgid=[0-9]*' reused | sort -u | wc -l)" 40
	equal "and yet a line each" "$(grep -c ' comm=crowd[0-9]* jobs=1 ' reused)" 60
	contains "the report warns of the jobs that found no room" \
		"$(report --json full.txt 2>/dev/null | jq -r '.warnings[].kind')" lost-jobs
}
