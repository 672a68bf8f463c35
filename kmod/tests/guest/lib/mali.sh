# SPDX-License-Identifier: GPL-2.0
# Loads for the software Mali, the same under each driver, and what must hold after them.

. "$TOP/kmod/tests/guest/lib/truth.sh"

mixes=$(seq "$([ -z "$GPUPROF_SOAK" ] && echo 6 || echo 200)" | sed 's/^/mix/')
plain="shares stages rests preempted faults hang killed"

shares() {
	mali_load -t 1 -n 20 -u 10000 -d 2 &
	mali_load -t 2 -n 20 -u 20000 -d 2
}

# Each fragment job waits for its vertex job, and the two processes overlap.
stages() {
	mali_load -t 1 -n 20 -u 4000 -r 1 -e 10 -c -d 4 &
	mali_load -t 2 -n 20 -u 7000 -r 2 -e 10 -c -d 2
}

# The driver powers the GPU down between the jobs.
rests() {
	mali_load -n 4 -u 10000 -s 300000
}

# kbase soft-stops the long jobs for the urgent ones.
preempted() {
	mali_load -t 1 -n 10 -u 20000 -d 2 -p -1 &
	mali_load -t 2 -n 30 -u 2000 -s 7000 -p 1
}

faults() {
	mali_load -t 1 -n 12 -u 5000 -d 4 -f 5 &
	mali_load -t 2 -n 12 -u 8000 -d 4 -f 3 -c &
	mali_load -t 3 -n 12 -u 6000 -d 2
}

# The second process waits behind the hang. The third is on another engine when the reset comes,
# and panfrost soft-stops it.
hang() {
	mali_load -t 1 -n 3 -u 5000 -H 2 &
	mali_load -t 2 -n 20 -u 3000 &
	mali_load -t 3 -n "$([ "$GPU" = mali-kbase ] && echo 100 || echo 12)" -u 70000 -d 2 -e 1
}

killed() {
	mali_load -t 1 -n 20 -u 10000 -d 2 &
	mali_load -t 2 -n 12 -u 20000 -d 8 -x || true
} 2>/dev/null

# mix SEED: two to five processes, of which the first has a fault.
mix() {
	local tag options="-f 4"

	seed "$1"
	random 4
	for tag in $(seq $((random + 2))); do
		# panfrost warns if one process fills both places of two slots.
		pick '0 -d 1' '0 -d 2' '0 -d 6' '1 -d 2' '2 -d 4' '01 -d 2' '10 -d 3' '012 -d 3'
		options="$options -e $picked"
		pick -1 0 0 1 && options="$options -p $picked"
		pick 0 0 3000 11000 && options="$options -s $picked"
		pick '' -c && options="$options $picked"
		random 12000
		echo "mix$1: -t $tag -u $((random + 2000)) $options" >>commands
		# shellcheck disable=SC2086 # one argument per option
		mali_load -t "$tag" -n 15 -u $((random + 2000)) -r "$random" $options &
		options=
	done
}

# gpuprof is loaded in the middle of a queue, so it sees only a part of the first jobs.
late() {
	unload gpuprof
	mali_load -t 1 -n 60 -u 20000 -d 8 &
	mali_load -t 2 -n 60 -u 50000 -d 8 &
	sleep 0.1
	load gpuprof
	echo 1 >"$TRACEFS/events/gpuprof/enable"
}

run_scenes() {
	local name

	for name in $plain; do
		scene "$name"
	done
	for name in $mixes; do
		scene "$name" mix "${name#mix}"
	done
	scene late
}

# same SCENE FILE MODEL_FILE KEY: the sum of a count is the model's.
same() {
	equal "$GPU $1: $4 is $(field "$1/model/$3" "$4")" "$(field "$1/$2" "$4")" \
		"$(field "$1/model/$3" "$4")"
}

# counted SCENE: after compare, every job and every failure is counted, and nothing else is.
counted() {
	holds "$1" count
	same "$1" engines engines errors
	equal "$GPU $1: nothing is left in flight, lost or unmatched" \
		"$(grep -oE '\<(in_flight|dropped_lost|unmatched)=[1-9][0-9]*' "$1/devices")" ""
}

# Print the tolerances that a scene meets. Documentation/mali.md gives the figures for the others.
tolerances() {
	case $GPU:$1 in
	# The job on the other slot stands still for 10 ms of the reset, unseen. It is flagged.
	mali-panfrost:hang) echo process job ;;
	# lima writes some 80 registers between its event and the job's start, and each is a trap.
	mali-lima:shares | mali-lima:rests | mali-lima:killed) echo process engine ;;
	mali-lima:*) ;;
	*) echo process engine job ;;
	esac
}

check_scenes() {
	local name

	for name in $plain $mixes; do
		is_wanted "$name" || continue
		compare "$name"
		# shellcheck disable=SC2046 # one argument per tolerance
		holds "$name" $(tolerances "$name")
		[ "$GPU" != mali-lima ] || at_most "$GPU $name: no job is off by more than those writes take" \
			"$(cat "$name/worst_ns")" 2e5
		counted "$name"
	done
	if is_wanted stages; then
		within "$GPU stages: the engines' overlap" "$(field stages/devices overlap_ns)" \
			"$(field stages/model/device overlap_ns)" 2
	fi
	if is_wanted late; then
		compare late >/dev/null
		# shellcheck disable=SC2046 # none or one
		holds late $(tolerances late | grep -o job)
	fi
}
