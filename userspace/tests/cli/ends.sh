# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What is still open when a recording ends counts, and what it cannot see is said.
. "$TOP/userspace/tests/lib/reader.sh"

# event SECONDS NAME FIELDS
event() {
	echo "task-100 [000] $1: $2: $3"
}

born=$(event 9.999000 gpuprof_process 'tgid=100 start_ns=5 cgroup_id=9 cgroup=/a\x20b/game.service comm=game')
# 100 frames of 20 ms, from 10 s to 12 s.
scene() {
	{ echo "$born" && frames 100 20000 5000 && printf '%s\n' "$@"; } >trace.txt
}
longest() {
	json '.streams[0].frame_ms.max | round' trace.txt
}

scene "$(event 20.000000 gpuprof_status enabled=1)"
equal "a frozen program's last frame lasts to the end" "$(longest)" 8000
exits "and fails a check" 3 gpuprof-report --check 'fps>=45' trace.txt
scene "$(event 12.400000 gpuprof_process_exit 'tgid=100 start_ns=5 comm=game')" \
	"$(event 20.000000 gpuprof_status enabled=1)"
equal "a program that exits is not frozen" "$(longest)" 20
scene "$(event 19.000000 gpuprof_process_exit 'tgid=100 start_ns=5 comm=game')" \
	"$(event 20.000000 gpuprof_status enabled=1)"
equal "unless it stood still for seconds first" "$(longest)" 7000
scene "$(event 12.015000 gpuprof_status enabled=1)"
equal "a recording may end in an ordinary frame" "$(json '.streams[0].fps' trace.txt)" 50
born='' scene "$(event 20.000000 sched_switch x)"
equal "with no word of exits, silence shows nothing" "$(longest)" 20

submit='dev=gpu0 engine=gfx ctx=100 seqno=100 tgid=100'
scene "$(event 12.001000 gpuprof_job_submit "$submit")" "$(event 14.001000 gpuprof_status enabled=1)"
equal "a hung job counts as busy time, and is a warning" \
	"$(json '[(.processes[] | .comm, .jobs, .busy_ns / 1e6), .warnings[].kind]' trace.txt)" \
	'["game",100,2500,"hung-job"]'
scene "$(event 12.001000 gpuprof_job_submit "$submit")" "$(event 12.003000 gpuprof_status enabled=1)"
equal "an ordinary job in flight is not" "$(json '.warnings' trace.txt)" '[]'

frames 100 20000 5000 | awk '$3 + 0 < 10.5 || $3 + 0 >= 10.9' | sort -s -k3,3 - <(
	event 10.500000 gpuprof_status enabled=0
	event 10.899000 gpuprof_status enabled=1
) >trace.txt
equal "time with accounting off is a gap" "$(json '[.gaps[] | .reason, .start_ns, .end_ns]' trace.txt)" \
	'["accounting-off",10500000000,10899000000]'
equal "that no frame spans" "$(json '.streams[0] | [.fps, .frame_ms.max]' trace.txt)" '[50,20]'
within "and that is not idle time" "$(json '.devices[0].engines[0].busy_pct' trace.txt)" 25 1

scene "$(event 12.500000 gpuprof_process 'tgid=100 start_ns=7 cgroup_id=8 cgroup=/other comm=game')" \
	"$(frames 50 10000 1000 | sed 's/ 10\./ 13./; s/end_ns=10/end_ns=13/')"
equal "a pid that is used again is another process" \
	"$(json '[.streams[].fps] | sort' trace.txt)" '[50,100]'
equal "each with its cgroup" "$(json '[.cgroups[] | .path, .name, .busy_ns / 1e6]' trace.txt)" \
	'["/a b/game.service","game.service",500,"/other","/other",50]'
equal "--cgroup takes those below it" "$(json '.devices[0].jobs' --cgroup '/sys/fs/cgroup/a b' trace.txt)" 100
refused "and names those that there are" "in /a b/game.service" --cgroup /a trace.txt

scene "$(event 12.000100 gpuprof_unseen 'dev=gpu1 driver=radeon reason=driver')"
contains "a GPU whose work cannot be seen is a warning" \
	"$(json '.warnings[] | select(.kind == "unseen-work").message' trace.txt)" "gpu1: no event shows"
refused "and is never called idle" "cannot show ROCm and HIP compute on gpu1" - \
	< <(event 10.000000 gpuprof_unseen 'dev=gpu1 driver=amdgpu reason=rocm')

scene "$(event 12.000100 gpuprof_job_stall \
	'dev=gpu0 engine=copy ctx=1 seqno=1 late_ns=100000 stalled_ns=30000000 on_engine=gfx serial=1')"
equal "a stall is neither busy time nor overlap" "$(json '.devices[0] | [.overlap_ns,
	(.engines[] | select(.name == "copy") | .busy_ns, .stalled_ns, .stalled_on)]' trace.txt)" \
	'[0,0,30000000,"gfx"]'

scene
equal "+S counts from the window's start" \
	"$(json '.window | [.start_ns, .end_ns]' --from +0.5 --to +1 trace.txt)" '[10500000000,11000000000]'
finish
