# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What profiling adds to a job of a real driver on a software GPU, with every side effect.

. "$TOP/scripts/benchmarks/lib/instructions.sh"

jobs=3000 rounds=3

# per_job FILE COMMAND...: add a line to the file, with the instructions and the GPU's interrupts, in
# thousandths, for each of the command's jobs.
# At a real-time priority the command and the driver's workers always take turns in one order.
per_job() {
	local file="$1"

	shift
	# Loading a module and ending a process both leave work for later.
	sleep 5
	echo 1 >"$MODEL/reset"
	echo $(($(instructions chrt -f 1 "$@") / jobs)) \
		$(($(field "$MODEL/device" interrupts) * 1000 / jobs)) >>"$file"
}

# The round that the kernel's chores disturbed least.
least() {
	sort -n "$1" | head -n 1
}

# added WHAT "BARE" "WITH" [TARGET]: a row, from two results of per_job.
added() {
	printf '%-44s %8d %+12.2f%s\n' "$1" $((${3% *} - ${2% *})) \
		"$((${3#* } - ${2#* }))e-3" "${4:+  ($4)}"
}

# job_costs TITLE "DRIVER_EVENT..." COMMAND...: the table for one load.
job_costs() {
	local title="$1" events="$2" seen=0 bare peer accounting completions recording

	shift 2
	rm -f ./*.rounds
	# The ways take turns, since the driver's own cost drifts as a guest runs.
	for _ in $(seq $rounds); do
		per_job bare.rounds "$@"
		with_events "$events" per_job peer.rounds "$@"
		load gpuprof
		per_job accounting.rounds "$@"
		with_events gpuprof_job_complete per_job completions.rounds "$@"
		with_events 'gpuprof:*' per_job recording.rounds "$@"
		seen=$((seen + $(field "$DEBUGFS/engines" jobs)))
		unload gpuprof
	done
	at_least "gpuprof saw every job" $seen $((3 * rounds * jobs))
	bare=$(least bare.rounds) peer=$(least peer.rounds) accounting=$(least accounting.rounds)
	completions=$(least completions.rounds) recording=$(least recording.rounds)

	printf '%-44s %8s %12s\n' "$GPU, $title" instr. interrupts
	added "  a job, with no profiler" "0 0" "$bare"
	added "  added by the driver's own events" "$bare" "$peer"
	set -- $((${peer% *} - ${bare% *}))
	added "  added by gpuprof, accounting" "$bare" "$accounting" "at most $(($1 / 3))"
	added "  added by gpuprof, recording completions" "$bare" "$completions"
	added "  added by gpuprof, with all its events" "$bare" "$recording" "under $1"
}
