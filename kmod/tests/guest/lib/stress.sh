# SPDX-License-Identifier: GPL-2.0
# Floods of short jobs on a software GPU, upset at seeded random moments. A test gives:
#
#   flood TAG JOBS    exec a load client with that many jobs, and random options
#   counted           print the jobs that finished well by gpuprof, and then by the model
#
# STRESS_JOBS=N and STRESS_RELOADS=N change the totals for each GPU.

. "$TOP/kmod/tests/guest/lib/truth.sh"
. "$TOP/kmod/tests/guest/lib/sched.sh"

guest_env="GPUPROF_SEED STRESS_JOBS STRESS_RELOADS"
rounds=0 total_jobs=0 reloads=0

# start_floods JOBS: three clients with that many each. Leaves their pids in $floods.
start_floods() {
	local tag

	floods=''
	for tag in 1 2 3; do
		random 1000000
		(seed $random && flood $tag "$1") 2>>floods.log &
		floods="$floods $!"
	done
}

has_run() {
	[ "$(field "$MODEL/engines" jobs)" -gt "$1" ]
}

# Wait until a random part of a round of this many jobs has run.
random_moment() {
	random $(($1 / 2 + 1))
	for _ in $(seq 1000); do
		has_run $random && return
		sleep 0.005
	done
	fail "$GPU: the floods run" "$(tail floods.log)"
	return 1
}

kill_floods() {
	# shellcheck disable=SC2086 # one argument per process
	kill -KILL $floods 2>/dev/null || true
}

reload_gpuprof() {
	unload gpuprof
	insmod /run/gpuprof.ko
	echo $((reloads % 2)) >"$TRACEFS/events/gpuprof/enable"
	reloads=$((reloads + 1))
}

# A closed file's jobs may still be running.
is_still() {
	local before

	before=$(field "$MODEL/device" busy_ns)
	sleep 0.2
	[ "$(field "$MODEL/device" busy_ns)" = "$before" ] && ! grep -q ' in_flight=[1-9]' "$DEBUGFS/devices"
}

# round UPSET JOBS [exact]: run the command UPSET during floods of that many jobs each. If
# gpuprof can have seen them all, its count must be the model's.
round() {
	local counts

	echo 1 >"$MODEL/reset"
	echo 1 >"$DEBUGFS/reset"
	start_floods "$2"
	random_moment "$2"
	"$1"
	wait
	wait_until is_still
	counts=$(counted)
	rounds=$((rounds + 1)) total_jobs=$((total_jobs + ${counts#* }))
	[ -z "${3-}" ] || equal "$GPU, round $rounds, $1: the jobs that finished well are the model's" \
		"${counts% *}" "${counts#* }"
	cat "$DEBUGFS/devices" >>devices
}

begin_stress() {
	cp "$MODULES/gpuprof.ko" /run/
	load gpuprof
	echo 64 >"$TRACEFS/buffer_size_kb"
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	seed 0
}

# end_stress: in the guest. check_stress is for the host.
end_stress() {
	note "$GPU: $total_jobs jobs in $rounds rounds, and $reloads reloads of gpuprof"
	unload gpuprof
	no_leaks
}

check_stress() {
	equal "$GPU: queued + carried = finished + dropped + in flight after each round" \
		"$(unbalanced devices | head)" ""
}
