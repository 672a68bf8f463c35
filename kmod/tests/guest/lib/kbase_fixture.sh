# SPDX-License-Identifier: GPL-2.0
# What the tests on the kbase fixtures share.

. "$TOP/kmod/tests/guest/lib/sched.sh"

KBASE_TRUTH=/sys/kernel/debug/gpuprof_fx_kbase

# The fates of the fixture's atoms that make up the preemptions of a real kbase.
PREEMPTIONS="stop stop-both evict"

# It starts no program, for guest time may leap while one is read from the host.
backend_line() {
	local line

	while read -r line; do
		case $line in kbase:*) echo "$line" ;; esac
	done <"$DEBUGFS/backends"
}

# backend_says TEXT: for wait_until.
backend_says() {
	backend_line | grep -qF "$1"
}

# mali COMMAND...: give the first GPU these commands, as one context.
mali() {
	printf '%s\n' "$@" >/dev/mali0
}

zero_both() {
	echo 1 >"$DEBUGFS/reset"
	echo 1 >"$KBASE_TRUTH/reset"
}

# keep DIR: copy gpuprof's figures and the fixture's.
keep() {
	snapshot "$1"
	cat "$KBASE_TRUTH/truth" >"$1/truth"
}

# atoms SEED COUNT MEAN_US FATES: commands for atoms on all slots, four at a time.
# One in three has one of those fates.
atoms() {
	awk -v state="$1" -v count="$2" -v us="$3" -v fates="$4" '
		function pick(n) {
			state = (state * 1103 + 12345) % 65537
			return int(state / 7) % n
		}
		BEGIN {
			kinds = split(fates, fate, " ")
			while (count--) {
				printf "atom %d %d", pick(3), us / 2 + pick(us)
				printf " %s\nwait 3\n", pick(3) ? "plain" : fate[pick(kinds) + 1]
			}
			print "wait 0"
		}'
}

# run_together DEVICE FILE...: a process for each file of commands.
run_together() {
	local device="$1" file pids=''

	shift
	for file; do
		cat "$file" >"$device" &
		pids="$pids $!"
	done
	# shellcheck disable=SC2086 # one argument per process
	wait $pids
}

# three_processes DIR FATES: 300 atoms over three slots.
three_processes() {
	atoms 1 100 2000 "$2" >short.commands
	atoms 2 100 4000 "$2" >middle.commands
	atoms 3 100 7000 "$2" >long.commands
	zero_both
	run_together /dev/mali0 short.commands middle.commands long.commands
	keep "$1"
}

# agrees DIR FILE KEYS PAIR...: for those of its records, gpuprof's figures are the
# fixture's: counts exactly, and times within 3%.
agrees() {
	local dir="$1" file="$2" keys="$3" key got want

	shift 3
	for key in $keys; do
		got=$(field "$dir/$file" "$key" "$@") want=$(field "$dir/truth" "$key" "$@")
		case $key in
		*_ns) within "$dir: $*: $key" "$got" "$want" 3 ;;
		*) equal "$dir: $*: $key is ${want:-known}" "$got" "${want:-known}" ;;
		esac
	done
}

# Print the processes that the fixture has timed.
busy_processes() {
	sed -n '/ busy_ns=0 /d; s/^kind=process tgid=\([0-9]*\) .*/\1/p' "$1/truth"
}

# check_run DIR SLOT_KEYS PROCESS_KEYS: after three_processes.
check_run() {
	local js tgid

	for js in js0 js1 js2; do
		agrees "$1" engines "$2" dev=mali.0 engine=$js
	done
	equal "$1: three processes ran" "$(busy_processes "$1" | wc -l)" 3
	for tgid in $(busy_processes "$1"); do
		agrees "$1" clients "$3" dev=mali.0 "tgid=$tgid"
	done
	at_least "$1: atoms were soft-stopped" "$(field "$1/truth" preemptions kind=slot)" 15
	at_least "$1: atoms were evicted" "$(field "$1/truth" evictions)" 15
	equal "$1: no kprobe was skipped" "$(grep '^kbase:.*nmissed=[1-9]' "$1/backends")" ""
	equal "$1: only what the driver cancelled was dropped" \
		"$(field "$1/devices" dropped) $(field "$1/devices" dropped_cancelled)" \
		"$(field "$1/truth" cancelled) $(field "$1/truth" cancelled)"
	equal "$1: nothing is in flight or unmatched" \
		"$(field "$1/devices" in_flight) $(field "$1/devices" unmatched)" "0 0"
}
