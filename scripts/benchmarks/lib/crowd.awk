# SPDX-License-Identifier: GPL-2.0
# A text trace with "count" of one kind of thing, and 20 frames or jobs for each. "kind" is processes,
# streams (of one process), threads, engines, gaps, regions or cgroups.
BEGIN {
	for (i = 0; i < 20 * count; i++) {
		n = i % count
		us = 1e6 + i * 1000
		tgid = kind ~ /processes|cgroups/ ? 1000 + n : 1000
		pid = kind ~ /processes|cgroups|streams|threads/ ? 1000 + n : 1000
		if (kind == "cgroups" && i == n)
			event(0, "gpuprof_process", "tgid=" tgid " start_ns=5 cgroup_id=" n " cgroup=/c" n " comm=game")
		if (kind == "gaps" && i % 20 == 10) {
			print "CPU:0 [LOST 2 EVENTS]"
			continue
		}
		if (kind == "regions")
			event(10, "tracing_mark_write", "B|1000|region" n)
		event(700, "gpuprof_job_complete", sprintf("dev=gpu0 engine=e%d ctx=%d seqno=%d tgid=%d pid=%d " \
			"width=1 error=0 flags=0 end_ns=%.0f000 late_ns=0 run_ns=500000 wait_ns=100000 cycles=0 comm=game",
			kind == "engines" ? n : 0, pid, kind ~ /engines|gaps|regions/ ? i : i / count,
			tgid, pid, us + 700))
		if (kind == "regions")
			event(750, "tracing_mark_write", "E|1000")
		event(800, "gpuprof_frame", sprintf("dev=gpu0 source=swap stream=%d tgid=%d pid=%d comm=game",
			kind == "streams" ? n : 0, tgid, pid))
	}
}

function event(after_us, name, text) {
	printf "game-%d [000] %.6f: %s: %s\n", pid, (us + after_us) / 1e6, name, text
}
