# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Small text recordings of the module's events, for tests of the report's outputs.

# frames COUNT FRAME_US GPU_US [PID [COMM [ENGINE [DEV]]]]: from 10 s on, a flip, then
# COUNT frames of one job each. Sort the lines of several calls with "sort -s -k3,3".
frames() {
	COMM=${5-game} ENGINE=${6-gfx} DEV=${7-gpu0} LC_ALL=C awk -v count="$1" -v frame_us="$2" \
		-v gpu_us="$3" -v pid="${4-100}" '
	function event(us, name) {
		printf "task-%d [000] %.6f: gpuprof_%s: dev=%s ", pid, us / 1e6, name, ENVIRON["DEV"]
	}
	BEGIN {
		for (i = 0; i <= count; i++) {
			us = 10e6 + i * frame_us
			event(us, "frame")
			printf "source=flip stream=%d tgid=%d pid=%d comm=%s\n", pid, pid, pid, ENVIRON["COMM"]
			if (i == count)
				break
			us += 200 + gpu_us
			event(us, "job_complete")
			printf "engine=%s ctx=%d seqno=%d tgid=%d pid=%d width=1 error=0 flags=0 ",
				ENVIRON["ENGINE"], pid, i, pid, pid
			printf "end_ns=%.0f late_ns=0 run_ns=%.0f wait_ns=100000 cycles=0 comm=%s\n",
				us * 1000, gpu_us * 1000, ENVIRON["COMM"]
		}
	}'
}

# json FILTER ARGUMENT...: a part of the report. Its name is left out, so that two files can agree.
json() {
	gpuprof-report --json "${@:2}" 2>/dev/null | jq -rc "del(.recording) | $1"
}

# columns <TEXT: the width of its widest line.
columns() {
	LC_ALL=C.UTF-8 wc -L
}
