# SPDX-License-Identifier: GPL-2.0
# A made-up recording with thread states, as tracefs text: awk -f stutters.awk | sort -s -k4,4n
#
# A game draws 60 frames on a 50 Hz display. In each it runs for 5 ms in the region "update", waits
# 6 ms for its job on gfx, and then for the display. These take 40 ms more:
#
#   10  in the region "<b>physics"          30  behind a job of "rival"
#   20  for its thread "loader"             40  for storage
#
# The job of frame 50 is lost. In frame 5 a job of "player" stalls for 4 ms on copy, where all
# times are estimates. Times here are microseconds.

function event(us, text) {
	printf "game-100 [000] ..... %.6f: %s\n", 100 + us / 1e6, text
}

function job(engine, tgid, comm, end, run, wait, flags) {
	event(end, sprintf("gpuprof_job_complete: dev=gpu0 engine=%s ctx=%d seqno=%d tgid=%d pid=%d " \
			   "width=1 error=0 flags=%d end_ns=%.0f late_ns=0 run_ns=%d wait_ns=%d cycles=0 comm=%s",
			   engine, tgid, seqno[tgid]++, tgid, tgid, flags, 100e9 + end * 1000, run * 1000,
			   wait * 1000, comm))
}

function thread(us, pid, comm, ran, blocked, reason, waker) {
	event(us, sprintf("gpuprof_thread: tgid=100 pid=%d ran_ns=%d blocked_ns=%d runnable_ns=0 " \
			  "reason=%s waker=%d flags=0 comm=%s",
			  pid, ran * 1000, blocked * 1000, reason, waker, comm))
}

function block(us, reason, waker) {
	thread(now + us, 100, "game", now - woken, us, reason, waker)
	woken = now += us
}

function region(name, us) {
	event(now, "tracing_mark_write: B|100|" name)
	event(now += us, "tracing_mark_write: E|100")
}

function mark() {
	event(now, "gpuprof_frame: dev=gpu0 source=swap stream=0 tgid=100 pid=100 comm=game")
}

BEGIN {
	for (frame = 0; frame < 60; frame++) {
		mark()
		region("update", 5000)
		if (frame == 10)
			region("<b>physics", 40000)
		if (frame == 20) {
			thread(now + 40000, 101, "loader", 40000, 0, "none", 0)
			block(40000, "thread", 101)
			now += 100
		}
		if (frame == 40) {
			block(40000, "io")
			now += 100
		}
		behind = frame == 30 ? 40000 : 0
		if (behind)
			job("gfx", 300, "rival", now + behind, behind + 500)
		if (frame == 5) {
			event(now + 6000, "gpuprof_job_stall: dev=gpu0 engine=copy ctx=400 seqno=0 tgid=400 " \
			      "pid=400 end_ns=0 late_ns=0 stalled_ns=4000000 on_engine=gfx on_ctx=100 on_seqno=5 comm=player")
			job("copy", 400, "player", now + 9000, 3000, 4000, 2)
		}
		if (frame == 50) {
			event(now + 7000, "PERF_RECORD_LOST lost 3")
			seqno[100]++
		} else
			job("gfx", 100, "game", now + behind + 6000, 6000, behind)
		block(behind + 6000, "fence")
		now += 1000
		block(20000 - now % 20000, "display")
	}
	mark()
	for (us = 0; us <= now; us += 20000)
		event(us, sprintf("drm_vblank_event: crtc=0, seq=%d, time=%.0f, high-prec=true",
				  us / 20000, 100e9 + us * 1000))
}
