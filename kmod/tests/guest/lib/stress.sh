# SPDX-License-Identifier: GPL-2.0
# Floods of short jobs on a software GPU, upset at seeded random moments. A test gives:
#
#   flood TAG JOBS    exec a load client with that many jobs or more, and random options
#   keep_busy         exec one that runs until it is killed
#
# STRESS_JOBS=N and STRESS_RELOADS=N change the totals for each GPU. Only the jobs of rounds
# that were checked against the model count towards the first.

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
		sleep "$(size 0.005 0.05)"
	done
	fail "$GPU: the floods run" "$(tail floods.log)"
	return 1
}

kill_floods() {
	# shellcheck disable=SC2086 # one argument per process
	kill -KILL $floods 2>/dev/null || true
}

# Loading takes longer than a flood, so another client keeps the GPU busy meanwhile.
reload() {
	keep_busy &
	floods="$floods $!"
	for _ in $(seq "$(size 1 10)"); do
		unload gpuprof
		insmod /run/gpuprof.ko
		echo $((reloads % 2)) >"$TRACEFS/events/gpuprof/enable"
		wait_until grep -q ' finished=[1-9]' "$DEBUGFS/devices"
		reloads=$((reloads + 1))
	done
	kill_floods
}

# No driver here can be unbound while its files are open, but their jobs are still in flight.
unbind() {
	local device driver

	device=$(readlink -f /sys/class/drm/renderD*/device)
	driver=$(readlink -f "$device/driver")
	kill_floods
	wait
	echo "${device##*/}" >"$driver/unbind"
	echo "${device##*/}" >"$driver/bind"
}

# finished_well ENGINES_FILE. Intel's drivers do chores of their own on the copy engine.
finished_well() {
	grep -v engine=bcs "$1" >counted || true
	echo $(($(field counted jobs) + 0 - ($(field counted errors) + 0)))
}

# A closed file's jobs may still be running.
is_still() {
	local before

	before=$(field "$MODEL/device" busy_ns)
	sleep 0.2
	[ "$(field "$MODEL/device" busy_ns)" = "$before" ] && ! grep -q ' in_flight=[1-9]' "$DEBUGFS/devices"
}

# allow_for_driver UPSET: a test's own may correct $true_jobs for what the driver got wrong.
allow_for_driver() {
	:
}

drain_floods() {
	kill_floods
	wait
	wait_until is_still
}

# round UPSET JOBS: run the command UPSET during floods of that many jobs each.
round() {
	local true_jobs jobs_seen

	echo 1 >"$MODEL/reset"
	echo 1 >"$DEBUGFS/reset"
	start_floods "$2"
	random_moment "$2"
	"$1"
	wait
	wait_until is_still
	rounds=$((rounds + 1))
	cat "$DEBUGFS/devices" >>devices
	# These two lose the figures so far. A later round shows that counting goes on.
	case $1 in reload | unbind*) note "$GPU, round $rounds, $1" && return 0 ;; esac
	true_jobs=$(finished_well "$MODEL/engines") jobs_seen=$(finished_well "$DEBUGFS/engines")
	total_jobs=$((total_jobs + true_jobs))
	[ "$jobs_seen" = "$true_jobs" ] || allow_for_driver "$1"
	equal "$GPU, round $rounds, $1: $true_jobs jobs finished well" "$jobs_seen" "$true_jobs"
	[ "$jobs_seen" = "$true_jobs" ] || keep "round$rounds"
}

# For two CPUs under --icount. Were one starved, the kernel would report a stall.
share_cpus() {
	local cpu

	echo 1 >/sys/module/gpuprof_model/parameters/fair_turns
	for cpu in 0 1; do
		# shellcheck disable=SC2016 # for the inner shell
		taskset -c $cpu sh -c 'until [ -e /run/stop ]; do : $((n += 1)); done; echo $((n))' \
			>/run/laps$cpu &
	done
	sleep 0.3
	: >/run/stop
	wait
	between "$GPU: the first of two busy CPUs has its share, in percent" \
		"$(cat /run/laps? | xargs | awk '{ print int(100 * $1 / ($1 + $2)) }')" 10 90
}

begin_stress() {
	cp "$MODULES/gpuprof.ko" /run/
	# Shorter grace periods make a reload quicker, and a use after one likelier.
	echo 1 >/sys/kernel/rcu_expedited
	load gpuprof
	echo 64 >"$TRACEFS/buffer_size_kb"
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	seed 0
}

end_stress() {
	note "$GPU: $total_jobs jobs checked in $rounds rounds, and $reloads reloads of gpuprof"
	unload gpuprof
}

# stress JOBS SOAK_JOBS SOAK_RELOADS UPSET...: a round of each upset, with floods of that many
# jobs, and in a soak more at random.
stress() {
	local goal="${STRESS_JOBS:-$(size 0 "$2")}" reload_goal="${STRESS_RELOADS:-$(size 1 "$3")}"
	local jobs="$1" upset

	shift 3
	for upset; do
		round "$upset" "$jobs"
	done
	while [ $reloads -lt "$reload_goal" ]; do
		round reload $((jobs / 5))
	done
	while [ $total_jobs -lt "$goal" ]; do
		pick "$@"
		round "$picked" "$jobs"
	done
	goal=$((total_jobs + 3 * jobs))
	round true "$jobs"
	at_least "$GPU: with nothing wrong, all three floods ran" $total_jobs $goal
}

check_stress() {
	equal "$GPU: queued + carried = finished + dropped + in flight after each round" \
		"$(unbalanced devices | head)" ""
}
