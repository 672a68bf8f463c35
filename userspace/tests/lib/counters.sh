# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Writes recordings, as ftrace text, for the tests of counters and headroom. Times are
# microseconds from the recording's start, which is at 10 s.

event() {
	printf ' app-100 [000] %d.%06d: %s\n' $((10 + $1 / 1000000)) $(($1 % 1000000)) "$2"
}

marker() {
	event "$1" "tracing_mark_write: gpuprof: $2"
}

frame() {
	event "$1" "gpuprof_frame: dev=mali.0 source=swap stream=1 tgid=100 pid=100 comm=app"
}

# job END_US ENGINE RUN_US [WIDTH [DEV]]
job() {
	event "$1" "gpuprof_job_complete: dev=${5:-mali.0} engine=$2 ctx=1 seqno=$1 tgid=100 \
pid=100 width=${4:-1} error=0 flags=0 end_ns=$((10000000000 + $1 * 1000)) late_ns=0 \
run_ns=$(($3 * 1000)) wait_ns=0 cycles=0 comm=app"
}

# clock US MHZ CEILING_MHZ
clock() {
	event "$1" "gpuprof_freq: dev=mali.0 khz=$(($2 * 1000)) max_khz=$(($3 * 1000))"
}

# sample SEQUENCE END_US SPAN_US WORD...
sample() {
	marker "$2" "counters seq=$1 span_ns=$(($3 * 1000)) age_ns=0 ${*:4}"
}

# json FILTER ARGUMENT...: a figure of the report.
json() {
	gpuprof-report --json "${@:2}" 2>>warnings.log | jq -c "$1"
}
