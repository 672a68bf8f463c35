# SPDX-License-Identifier: GPL-2.0
# A made-up phone at 60 Hz, as tracefs prints it, each line after a key to sort it by.
#
# The game draws for 3 ms at each refresh, and each frame is one job of 5 ms on an Adreno. Four
# frames take 20 ms more: frame 8 computes in "physics", 16 waits for the thread "loader", 24 loses
# its CPU to "hog", and 32 waits for storage.
#
# With -v gpu_us=N the jobs take that long, and queueBuffer waits for the one before.

function event(us, pid, cpu, flags, text) {
	printf "%d %16s-%-5d (%5s) [%03d] %s %d.%06d: %s\n", us, comm[pid], pid,
		pid ? tgid[pid] : "-----", cpu, flags, 1000 + us / 1e6, us % 1e6, text
}

function task(pid, of, name) {
	tgid[pid] = of
	comm[pid] = name
}

function marker(us, pid, cpu, text) {
	event(us, pid, cpu, "....", "tracing_mark_write: " text)
}

function switch_to(us, cpu, state, to, from) {
	from = running[cpu] + 0
	event(us, from, cpu, "d..2", "sched_switch: prev_comm=" comm[from] " prev_pid=" from \
	      " prev_prio=120 prev_state=" state " ==> next_comm=" comm[to] " next_pid=" to \
	      " next_prio=120")
	running[cpu] = to
}

function wake(us, cpu, flags, pid) {
	event(us, running[cpu] + 0, cpu, flags,
	      "sched_waking: comm=" comm[pid] " pid=" pid " prio=120 target_cpu=001")
}

function ticks(us) {
	return sprintf("%.0f", (5e6 + us) * 19.2)
}

function delay(us, frame) {
	if (frame == 8) {
		marker(us, 710, 1, "B|700|physics")
		marker(us + 20000, 710, 1, "E|700")
	} else if (frame == 16) {
		switch_to(us - 10, 2, "R", 720)
		switch_to(us, 1, "S", 0)
		wake(us + 19980, 2, "d..2", 710)
		switch_to(us + 19990, 2, "S", 0)
		switch_to(us + 20000, 1, "R", 710)
	} else if (frame == 24) {
		switch_to(us, 1, "R", 900)
		switch_to(us + 20000, 1, "S", 710)
	} else if (frame == 32) {
		# The disk's interrupt finds "hog" on its CPU, which is not to blame.
		switch_to(us - 10, 2, "R", 900)
		switch_to(us, 1, "D", 0)
		wake(us + 19980, 2, "d.h2", 710)
		event(us + 19985, 900, 2, "d.h2", "sched_blocked_reason: pid=710 iowait=1")
		switch_to(us + 19990, 2, "S", 0)
		switch_to(us + 20000, 1, "R", 710)
	} else {
		return 0
	}
	return 20000
}

function throttle(us) {
	if (gpu_end_us + 250 < us + 100)
		return us
	marker(us, 710, 1, "B|700|waitForever")
	switch_to(us + 5, 1, "S", 0)
	us = gpu_end_us + 250
	switch_to(us - 20, 3, "R", 90)
	wake(us, 3, "d..2", 710)
	switch_to(us + 5, 3, "S", 0)
	switch_to(us + 10, 1, "R", 710)
	marker(us + 20, 710, 1, "E|700")
	return us
}

function draw(us, frame, job, start_us) {
	switch_to(us, 1, "R", 710)
	marker(us + 10, 710, 1, "B|700|DrawFrames " 5000 + frame)
	us += 2900 + delay(us + 1000, frame)
	job = "ctx=7 ts=" frame + 1
	marker(us, 710, 1, "B|700|eglSwapBuffersWithDamageKHR")
	event(us + 10, 710, 1, "....", "adreno_cmdbatch_queued: " job " flags=EOF")
	marker(us + 20, 710, 1, "B|700|queueBuffer")
	event(us + 110, 90, 3, "....",
	      "adreno_cmdbatch_submitted: " job " flags=EOF ticks=" ticks(us + 110))
	start_us = us + 150 > gpu_end_us ? us + 150 : gpu_end_us
	us = throttle(us + 25) - 25
	marker(us + 60, 710, 1, "E|700")
	marker(us + 70, 710, 1, "E|700")
	marker(us + 80, 710, 1, "E|700")
	switch_to(us + 100, 1, "S", 0)
	gpu_end_us = start_us + gpu_us
	event(gpu_end_us + 245, 90, 3, "....", "adreno_cmdbatch_retired: " job " flags=EOF start=" \
	      ticks(start_us) " retire=" ticks(gpu_end_us))
	return us + 100
}

BEGIN {
	gpu_us = gpu_us ? gpu_us : 5000
	task(0, 0, "<idle>")
	task(90, 90, "kgsl_worker")
	task(400, 400, "surfaceflinger")
	task(410, 400, "TimerDispatch")
	task(700, 700, "com.example.fun")
	task(710, 700, "RenderThread")
	task(720, 700, "loader")
	task(900, 900, "hog")
	event(0, 90, 3, "....", "gpu_frequency: state=585000 gpu_id=0")
	marker(1, 400, 4, "C|400|FrameMissed|0")
	marker(2, 700, 5, "C|700|level|1")
	for (refresh = 1; frame < frames; refresh++) {
		us = int(refresh * 1e6 / 60 / 5) * 5
		wake(us, 0, "d.h2", 410)
		switch_to(us + 20, 0, "R", 410)
		marker(us + 30, 410, 0, "C|400|VSYNC-app|" refresh % 2)
		if (us > busy_us) {
			wake(us + 40, 0, "d..2", 710)
			busy_us = draw(us + 70, frame++)
		}
		switch_to(us + 50, 0, "S", 0)
	}
}
