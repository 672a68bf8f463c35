# SPDX-License-Identifier: GPL-2.0
# A script for make_dat of about "events" events on four CPUs: two programs, three engines, and a
# flip after every eight jobs. "kind" is all (the module's events), complete (only those that a
# report needs), driver (the GPU scheduler's own) or threads (all, and the CPU scheduler's).
BEGIN {
	split("gfx gfx compute gfx copy gfx gfx compute", engines)
	srand(1)
	if (kind == "threads") {
		print "format sched sched_switch prev_comm:char16 prev_pid:s32 prev_prio:s32 prev_state:u64 " \
			"next_comm:char16 next_pid:s32 next_prio:s32 \"prev_comm=%s prev_pid=%d prev_prio=%d " \
			"prev_state=%llu ==> next_comm=%s next_pid=%d next_prio=%d\""
		print "format sched sched_waking comm:char16 pid:s32 prio:s32 target_cpu:s32 " \
			"\"comm=%s pid=%d prio=%d target_cpu=%03d\""
	}
	for (us = 1e6; count < events; us += 600) {
		job++
		ring = engines[job % 8 + 1]
		pid = job % 8 == 4 ? 200 : 100
		run = 100 + int(rand() * 400)
		cpu = job % 4
		comm = pid == 100 ? "game" : "player"
		if (kind == "driver") {
			text = sprintf("0000:03:00.0 %d %d %s", pid + length(ring), job, ring)
			event(cpu, 0, pid, "drm_sched_job_queue " text)
			event(3 - cpu, 20, 50, "drm_sched_job_run " text)
			event(1, 20 + run, 0, "drm_sched_job_done " pid + length(ring) " " job)
			if (job % 8 == 0)
				event(0, 550, 0, "drm_vblank_event_delivered 0xffff888000000100 0 " job / 8)
			continue
		}
		text = sprintf("0000:03:00.0 %s %d %d %d", ring, pid + length(ring), job, pid)
		if (kind != "complete") {
			event(cpu, 0, pid, "gpuprof_job_queue " text)
			event(3 - cpu, 20, 50, "gpuprof_job_submit " text)
		}
		if (kind == "threads")
			event(cpu, 10, pid, sprintf("sched_switch %s %d 120 1 swapper 0 120", comm, pid))
		event(cpu, 20 + run, 0, sprintf("gpuprof_job_complete %s %d 1 0 0 %.0f000 0 %d000 20000 0 %s",
			text, pid, us + 20 + run, run, comm))
		if (kind == "threads") {
			event(cpu, 25 + run, 0, sprintf("sched_waking %s %d 120 %d", comm, pid, cpu))
			event(cpu, 30 + run, 0, sprintf("sched_switch swapper 0 120 0 %s %d 120", comm, pid))
		}
		if (job % 8 == 0)
			event(0, 550, 100, "gpuprof_frame 0000:03:00.0 flip 0 100 100 game")
	}
	print job >"job_count"
}

function event(cpu, after_us, pid, text) {
	printf "%d %.0f %d %s\n", cpu, us + after_us, pid, text
	count++
}
