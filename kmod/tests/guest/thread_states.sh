# SPDX-License-Identifier: GPL-2.0
# gpuprof_thread gives each wait of a thread that uses the GPU its length, reason and culprit,
# under the scheduler's locks with lockdep watching, and on PREEMPT_RT.
kernels="test 6.12-rt"
more_kernels="6.1 6.12 5.10 7.3 arm64 armhf"
vm="--icount --cpus 1 --busybox"
fixtures="sched"
clients="waits"

event=events/gpuprof/gpuprof_thread

# switch 0|1: the module follows the event from a work, so give that a turn.
switch() {
	echo "$1" >"$TRACEFS/$event/enable"
	sleep 0.5
}

# record NAME COMMAND...: keep the events as records of key=value pairs.
record() {
	local name="$1"

	shift
	echo >"$TRACEFS/trace"
	"$@"
	sed -n 's/.* \([0-9.]*\): gpuprof_\(thread[a-z_]*\): /at=\1 event=\2 /p' "$TRACEFS/trace" >"$name"
}

guest() {
	local round

	load gpuprof
	load sched
	cp "$BIN/waits" .
	echo 1 >"$TRACEFS/${event}_starved/enable"
	switch 1
	record waits.txt ./waits fence timer naps spin join pipe starve churn
	record bystander.txt sleep 0.1
	echo 0 >"$DEBUGFS/enable"
	record stopped.txt ./waits timer
	echo 1 >"$DEBUGFS/enable"
	exits "the module stays while its events are recorded" 1 rmmod gpuprof

	./waits naps churn naps join naps churn &
	for round in 1 0 1 0 1 0 1 0 1 0; do
		echo "$round" >"$TRACEFS/$event/enable"
		sleep 0.01
	done
	wait $!
	switch 1
	record again.txt ./waits timer

	# The work that detaches may still be waiting.
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	unload gpuprof
	rm waits
}

# ms FILE KEY PAIR...: that sum in milliseconds.
ms() {
	field "$@" | awk '{ print $1 / 1e6 }'
}

# waker_of NAME: the waker of that thread's longest wait for another.
waker_of() {
	grep "reason=thread .* comm=$1\$" waits.txt | sed 's/.*blocked_ns=\([0-9]*\).*waker=\([0-9]*\).*/\1 \2/' |
		sort -n | sed -n '$s/.* //p'
}

pid_of() {
	sed -n "s/.*event=thread .* pid=\([0-9]*\) .*comm=$1\$/\1/p" waits.txt | head -n 1
}

check() {
	local pid

	between "a wait for a job is for a fence" "$(ms waits.txt blocked_ns comm=fence reason=fence)" 18 24
	between "a sleep is on a timer" "$(ms waits.txt blocked_ns comm=timer reason=timer)" 19 21
	between "200 short sleeps add up" "$(ms waits.txt blocked_ns comm=naps reason=timer)" 10 25
	at_most "in few events" "$(grep -c 'event=thread .*comm=naps$' waits.txt)" 70
	between "a thread that spins has run" "$(ms waits.txt ran_ns comm=spin)" 19 23

	equal "a wait for a sibling names it" "$(waker_of join)" "$(pid_of sibling)"
	between "and the sibling's own wait is known" \
		"$(ms waits.txt blocked_ns comm=sibling reason=timer)" 19 21
	equal "a wait for another process names it" "$(waker_of pipe)" "$(pid_of server)"
	between "and it is seen to run in part of the first such wait, and all of the second" \
		"$(ms waits.txt ran_ns comm=server)" 20 48

	pid=$(pid_of fence)
	between "a starved thread was runnable" "$(ms waits.txt runnable_ns comm=starve)" 19 26
	between "behind the hog" "$(ms waits.txt held_ns event=thread_starved "pid=$pid" comm=hog)" 19 25

	within "a thread's events add up to its time" "$(grep "event=thread .* pid=$pid " waits.txt |
		tr '=' ' ' | awk 'NR > 1 { ns += $10 + $12 + $14 } END { print ns / 1e9 }')" \
		"$(grep "event=thread .* pid=$pid " waits.txt | tr '=' ' ' |
			awk 'NR == 1 { first = $2 } END { print $2 - first }')" 1
	at_least "each short-lived thread is reported as it exits" \
		"$(sed -n 's/.*event=thread .* pid=\([0-9]*\) .*comm=churn$/\1/p' waits.txt | sort -u | wc -l)" 101

	equal "a process that uses no GPU has no events" "$(grep -c 'comm=sleep$' bystander.txt)" 0
	equal "nor has any while accounting is stopped" "$(wc -l <stopped.txt)" 0
	between "the events work after being switched under load" \
		"$(ms again.txt blocked_ns comm=timer reason=timer)" 19 21
}
