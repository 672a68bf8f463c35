# SPDX-License-Identifier: GPL-2.0
# Sum up a software GPU's files "engines", "device" and "jobs" for people. Each context
# is taken for a stage of a pipeline, with one job for each frame.

{
	for (i = 1; i <= NF; i++)
		if (split($i, pair, "=") == 2)
			v[pair[1]] = pair[2]
}

FILENAME ~ /engines$/ && v["jobs"] > 0 {
	printf "  %-6s %4d jobs, busy %7.2f ms, stalled %7.2f ms\n", v["engine"], v["jobs"],
	       v["busy_ns"] / 1e6, v["stalled_ns"] / 1e6
}

FILENAME ~ /device$/ {
	printf "  any engine busy for %.2f ms, and two or more at once for %.2f ms\n",
	       v["busy_ns"] / 1e6, v["overlap_ns"] / 1e6
}

FILENAME ~ /jobs$/ {
	if (!jobs[v["ctx"]]++) {
		stage[++stages] = v["ctx"]
		engine[v["ctx"]] = v["engine"]
		first_ns[v["ctx"]] = v["end_ns"]
	}
	last_ns[v["ctx"]] = v["end_ns"]
	run_ns[v["ctx"]] += v["run_ns"]
}

END {
	for (i = 1; i <= stages; i++) {
		ctx = stage[i]
		if (jobs[ctx] < 2)
			continue
		frame_ns = (last_ns[ctx] - first_ns[ctx]) / (jobs[ctx] - 1)
		printf "  stage %d, on %s: %d frames at %.2f FPS, %.3f ms apart, %.3f ms of work each\n",
		       i, engine[ctx], jobs[ctx], 1e9 / frame_ns, frame_ns / 1e6,
		       run_ns[ctx] / jobs[ctx] / 1e6
	}
}
