# SPDX-License-Identifier: GPL-2.0
# A flood of jobs while other tasks read every file, trace, reset and disable.
# All under KASAN, lockdep and kmemleak, on two CPUs.
kernels="test"
fixtures="sched sched_replay"

. "$TOP/kmod/tests/guest/lib/sched.sh"
vm=$safety_vm

replay=/sys/kernel/debug/gpuprof_fx_replay

# Emulated under the sanitizers, the kernel's scheduler would need hours for a million
# jobs. There, a replay of its events runs beside it and makes up the number.
if [ "$KERNEL" = test ]; then
	scheduled=$(size 1000 10000) replayed=$(size 5000 990000)
else
	scheduled=$(size 40000 1000000) replayed=0
fi
jobs=$((scheduled + replayed))

# repeat COMMAND...: in the background, until calm is called.
repeat() {
	while [ ! -e calm ]; do
		"$@"
		echo "$1" >>rounds
	done &
	tasks="${tasks-} $!"
}

calm() {
	local task

	touch calm
	for task in $tasks; do
		wait "$task"
	done
	tasks=
	rm calm
}

# shellcheck disable=SC2086 # one argument per file
read_files() {
	cat $readable >/dev/null
	cat "$DEBUGFS/devices" >>"$1"
	sleep 0.05
}

trace() {
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	sleep 0.3
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	sleep 0.1
}

reset() {
	echo 1 >"$DEBUGFS/reset"
	sleep 0.2
}

toggle() {
	echo 0 >"$DEBUGFS/enable"
	sleep 0.03
	echo 1 >"$DEBUGFS/enable"
	sleep 0.25
}

# feed DEV COUNT: bursts of 100 jobs. Some end inside the hand-over, some on the timer.
feed() {
	awk -v dev="$1" -v count="$2" 'BEGIN {
		for (; count > 0; count -= 100)
			printf "flood %d 0 0 60\nflood %d 1 20 30\nafter %d 2 5\nflood %d 2 0 8\n" \
				"error %d 0 5\nwait\n", dev, dev, dev, dev, dev
	}' >/dev/gpuprof_fx
}

# Bursts of 1,000 jobs, with eight in flight.
feed_replay() {
	local burst

	for burst in $(seq $((replayed / 1000))); do
		echo 8 992 >$replay
		[ $((burst % 100)) != 0 ] || note "${burst},000 jobs replayed"
	done
}

flood() {
	local first

	feed 0 $((scheduled / 2)) &
	first=$!
	feed 1 $((scheduled / 2)) &
	feed_replay
	wait $first
	wait $!
	calm
}

# The storm's few samples may all miss a reset that had jobs in flight, so make one.
carry_a_job() {
	exec 3>/dev/gpuprof_fx
	echo 'hang 0 1' >&3
	wait_until is "$DEBUGFS/engines" 1 running
	reset
	read_files stormy
	printf '%s\n' 'reset 0' wait >&3
	exec 3>&-
	wait_until nothing_in_flight
	read_files stormy
}

storm() {
	readable=$(find "$DEBUGFS" -type f ! -name reset)
	repeat read_files steady
	repeat trace
	flood
	wait_until nothing_in_flight
	equal "the fixtures ran $jobs jobs" \
		$(($(field "$TRUTH/engines" jobs) + $(field $replay ended))) "$jobs"
	equal "with no reset, as many finished" "$(total finished)" "$jobs"
	equal "the engines have them all" "$(field "$DEBUGFS/engines" jobs)" "$jobs"
	equal "and so have the processes" "$(field "$DEBUGFS/clients" jobs)" "$jobs"
	equal "errors are exact" "$(field "$DEBUGFS/engines" errors)" $((scheduled / 100))

	repeat read_files stormy
	repeat trace
	repeat reset
	repeat toggle
	flood
	wait_until nothing_in_flight
	counts_exactly "after the storm, counts are exact"
	carry_a_job
}

guest() {
	load gpuprof
	load sched
	load sched_replay
	echo 64 >"$TRACEFS/buffer_size_kb"
	storm
	unload sched_replay
	unload sched
	unload gpuprof
	no_leaks
}

# Print the lines in which a counter fell although the epoch did not change.
fallen() {
	awk '{
		for (i = 1; i <= NF; i++) {
			split($i, pair, "=")
			v[pair[1]] = pair[2]
		}
		for (i = split("queued finished dropped busy_ns overlap_ns", keys); i; i--) {
			key = v["dev"] " " v["epoch"] " " keys[i]
			if (v[keys[i]] + 0 < last[key])
				print keys[i] ": " $0
			last[key] = v[keys[i]] + 0
		}
	}' "$@"
}

check() {
	local samples task

	for task in read_files trace reset toggle; do
		at_least "rounds of $task" "$(grep -cx $task rounds)" 2
	done
	for samples in steady stormy; do
		at_least "$samples: samples" "$(wc -l <$samples)" 4
		equal "$samples: queued + carried = finished + dropped + in flight in each" \
			"$(unbalanced $samples | head)" ""
	done
	equal "counters only grow within an epoch" "$(fallen steady stormy | head)" ""
	at_least "epochs seen" "$(grep -o ' epoch=[0-9]*' stormy | sort -u | wc -l)" 2
	at_least "samples with jobs carried into their epoch" "$(grep -c ' carried=[1-9]' stormy)" 2
}
