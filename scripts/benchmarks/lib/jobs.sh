# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What profiling adds to a job of a real driver on a software GPU, with every side effect.

. "$TOP/scripts/benchmarks/lib/instructions.sh"

jobs=1000

# per_job COMMAND...: for each of its jobs, print the instructions and the GPU's interrupts,
# in thousandths. The least of three rounds is the one that the kernel's chores disturbed least.
# At a real-time priority the command and the driver's workers always take turns in one order.
per_job() {
	for _ in 1 2 3; do
		echo 1 >"$MODEL/reset"
		echo $(($(instructions chrt -f 1 "$@") / jobs)) \
			$(($(field "$MODEL/device" interrupts) * 1000 / jobs))
	done | sort -n | head -n 1
}

# added WHAT "BARE" "WITH" [TARGET]: a row, from two results of per_job.
added() {
	printf '%-44s %8d %+12.2f%s\n' "$1" $((${3% *} - ${2% *})) \
		"$((${3#* } - ${2#* }))e-3" "${4:+  ($4)}"
}

# job_costs TITLE "DRIVER_EVENT..." COMMAND...: the table for one load.
job_costs() {
	local title="$1" events="$2" bare peer accounting completions recording

	shift 2
	bare=$(per_job "$@")
	peer=$(with_events "$events" per_job "$@")
	load gpuprof
	accounting=$(per_job "$@")
	completions=$(with_events gpuprof_job_complete per_job "$@")
	recording=$(with_events 'gpuprof:*' per_job "$@")
	at_least "gpuprof saw every job" "$(field "$DEBUGFS/engines" jobs)" $((9 * jobs))
	unload gpuprof

	printf '%-44s %8s %12s\n' "$GPU, $title" instr. interrupts
	added "  a job, with no profiler" "0 0" "$bare"
	added "  added by the driver's own events" "$bare" "$peer"
	set -- $((${peer% *} - ${bare% *}))
	added "  added by gpuprof, accounting" "$bare" "$accounting" "at most $(($1 / 3))"
	added "  added by gpuprof, recording completions" "$bare" "$completions"
	added "  added by gpuprof, with all its events" "$bare" "$recording" "under $1"
}
