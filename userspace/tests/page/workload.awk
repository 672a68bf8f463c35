# SPDX-License-Identifier: GPL-2.0
# A made-up recording as tracefs text: awk -v frames=N -v draws=N -f workload.awk
#
# A game's frame is 10 ms: "draws" jobs on gfx within 9 ms, with two overlapping jobs on the
# two-wide vcs. Frame 20 is 30 ms long, because "hog" takes gfx for 20. The five processes that
# use "copy" have names that are not safe to print.

function stamp(ns) {
	return sprintf("<idle>-0 [000] d.h1. %d.%06d:", 100 + int(ns / 1e9), ns % 1e9 / 1000)
}

function job(engine, width, tgid, comm, end, run, wait) {
	printf "%s gpuprof_job_complete: dev=gpu0 engine=%s ctx=%d seqno=%d tgid=%d pid=%d width=%d " \
	       "error=0 flags=0 end_ns=%.0f late_ns=%d run_ns=%d wait_ns=%d cycles=0 comm=%s\n",
	       stamp(end + (1000 - end % 1000) % 1000), engine, tgid, ++seqno, tgid, tgid, width,
	       100e9 + end, (1000 - end % 1000) % 1000, run, wait, comm
}

function mark(ns) {
	print stamp(ns), "gpuprof_frame: dev=gpu0 source=swap stream=0 tgid=100 pid=100 comm=" game
}

BEGIN {
	split("=1+1|</script><b>|a,\"b|\033[2J\033]0;x\007|<!--@LANES@\377", hostile, "|")
	if (game == "")
		game = "game"
	slot = int(9e6 / draws)
	srand(1)
	print "# tracer: nop"
	for (frame = 0; frame < frames; frame++) {
		mark(now)
		if (frame % 10 == 0)
			print stamp(now), "gpuprof_freq: dev=gpu0 khz=" (frame % 20 ? 600000 : 800000),
			      "max_khz=800000 top_khz=800000"
		began = now
		now += 1e5
		if (frame == 20)
			job("gfx", 1, 300, "hog", now += 20e6, 20e6, 0)
		for (draw = 1; draw <= draws; draw++) {
			run = draw % 2 ? slot : int(slot * (0.9 + rand() / 10))
			job("gfx", 1, 100, game, now + draw * slot, run, now + draw * slot - run - began - 1000)
		}
		job("vcs", 2, 400, "player", now + 9.2e6, 3e6, 0)
		job("vcs", 2, 400, "player", now + 9.4e6, 2e6, 0)
		job("copy", 1, 200 + frame % 5, hostile[frame % 5 + 1], now + 9.6e6, 1e6, 5000)
		now += 9.9e6
	}
	mark(now)
}
