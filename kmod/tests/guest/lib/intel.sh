# SPDX-License-Identifier: GPL-2.0
# For tests on the software Intel GPU.

. "$TOP/kmod/tests/guest/lib/truth.sh"

under_guc() {
	[ "$GPU" = intel-adl-guc ] || [ "$GPU" = intel-adl-xe ]
}

driver() {
	[ "$GPU" = intel-adl-xe ] && echo xe || echo i915
}

# Execlists tells which engine ran a job, and the GuC only its class.
name_engines() {
	engine_names=''
	if under_guc; then
		engine_names='s/engine=v1x[0-9]+/engine=vcs/; s/(engine=[a-z]+)[0-9]+/\1/'
	fi
}

# together OPTIONS...: start a load for each at one moment. Time leaps while a program is loaded.
together() {
	local options pid pids=''

	for options; do
		# shellcheck disable=SC2086 # one argument per option
		intel_load -z $options &
		pids="$pids $!"
	done
	for pid in $pids; do
		while grep -q '^State:.[RSD]' "/proc/$pid/status"; do
			sleep 0.01
		done
	done
	# shellcheck disable=SC2086 # one argument per process
	kill -CONT $pids
}

# random_load TAG: leave the options for a process of a random mix in $options.
random_load() {
	local stage

	pick rcs0 rcs0 rcs0 rcs0 balanced balanced vcs0 vcs1 vecs0 bcs0
	stage=$picked
	options="-t $1 -e $picked"
	random 16 && options="$options -n $((5 + random))"
	random 10000 && options="$options -u $((2000 + random))"
	pick 1 1 2 4 && options="$options -d $picked"
	pick 0 0 0 -500 500 1000 && options="$options -p $picked"
	pick 0 0 0 700 3000 9000 && options="$options -s $picked"
	pick 0 0 1 2 4 && [ "$picked" = 0 ] || options="$options -k $picked"
	random 4
	if [ "$random" = 0 ] && [ "$stage" != rcs0 ]; then
		random 4000 && options="$options -c rcs0 -U $((2000 + random))"
	fi
}

# mix N: two to five processes, with random engines, priorities and preemption points.
mix() {
	local tag

	seed "$1"
	random 4
	for tag in $(seq $((2 + random))); do
		random_load "$tag"
		echo "mix$1: intel_load $options" >>mixes
		# shellcheck disable=SC2086 # one argument per option
		intel_load $options &
	done
}

# For stress.sh. It does not count the copy engine. A burst costs little more than one job, so a
# flood has as many bursts as it was asked for jobs.
flood() {
	local burst

	pick 1 4 16 16 && burst=$picked
	pick rcs0 rcs0 vcs0 balanced vecs0 && options="-e $picked"
	pick 0 50 500 2000 && options="$options -u $((picked / burst))"
	# Execlists takes back every queued job at each timeslice, so a deeper queue would crawl.
	pick 1 4 8 32 && options="$options -d $(((picked + burst - 1) / burst))"
	pick 0 0 500 -500 && options="$options -p $picked"
	pick '' '' '-k 2' '-c rcs0 -U 100'
	# shellcheck disable=SC2086 # one argument per option
	exec intel_load -t "$1" -n $(($2 * burst)) -b "$burst" $options $picked
}

keep_busy() {
	exec intel_load -t 4 -n 1000000000 -u 20000 -d 4 -e balanced -c rcs0
}
