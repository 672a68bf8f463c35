# SPDX-License-Identifier: GPL-2.0
# For tests that have the stutter client plant late frames, and score the report on them.

# record_both STUTTER_ARGUMENT...: record it with each tool, in another order each time.
# gpuprof-record also gets $record_option.
record_both() {
	local seed="${GPUPROF_SEED:-1}"

	# Reading the libraries from the host is slow, and need not be recorded.
	stutter "$@" -n 0 >/dev/null
	trace-cmd record -e gpuprof -o trace-cmd.dat \
		sh -c 'exec stutter "$@" >trace-cmd.csv' - -s "$seed" "$@" >trace-cmd.log 2>&1
	gpuprof-record ${record_option:+"$record_option"} -o gpuprof-record.dat -- \
		sh -c 'exec stutter "$@" >gpuprof-record.csv' - -s $((seed + 1)) "$@" 2>gpuprof-record.log
}

# score TOOL SOURCE [REPORT_OPTION...]: judge that tool's recording by the frames of that source.
score() {
	local tool="$1" source="$2" table="$1.score"

	shift 2
	report --json --csv "$tool" "$@" "$tool.dat" >"$tool.json"
	equal "$tool: the recording has no gap" "$(jq -c .gaps "$tool.json")" "[]"
	awk -F, -v source="$source" -f "$TOP/kmod/tests/guest/lib/causes.awk" \
		"$tool.csv" "$tool/frames.csv" >"$table"
	note "$tool:" "$(cat "$table")"
	at_least "$tool: the share of plants that stood out from the host's noise" \
		"$(share "$table" judged planted)" 0.33
	at_least "$tool: the share of those with the right cause and culprit" \
		"$(share "$table" right judged)" 0.95
	at_most "$tool: the share of late frames with a wrong one" "$(share "$table" wrong late)" 0.0199
}

# share TABLE PART WHOLE
share() {
	awk -v part="$(field "$1" "$2" plant=all)" -v whole="$(field "$1" "$3" plant=all)" \
		'BEGIN { if (whole) print part / whole }'
}
