# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Rings whose names or order mislead, and clocks that do.
. "$TOP/userspace/tests/lib/reader.sh"

# at MICROSECONDS TASK EVENT
at() {
	printf '%s [000] 1.%06d: %s\n' "$2" "$1" "$3"
}

# job TASK CONTEXT SEQNO RING QUEUED RUN DONE: the events of Linux 6.17.
job() {
	at "$5" "$1" "drm_sched_job_queue: dev=gpu, fence=$2:$3, ring=$4, job count:0"
	at "$6" kworker-5 "drm_sched_job_run: dev=gpu, fence=$2:$3, ring=$4, job count:0"
	at "$7" idle-0 "drm_sched_job_done: fence=$2:$3 signaled"
}

# old_job ...: the same as earlier kernels have it, with no device.
old_job() {
	at "$5" "$1" "drm_sched_job: entity=0x$2, id=$3, fence=0x$2$3, ring=$4, job count:0"
	at "$6" kworker-5 "drm_run_job: entity=0x$2, id=$3, fence=0x$2$3, ring=$4, job count:0"
	at "$7" idle-0 "drm_sched_process_job: fence=0x$2$3 signaled"
}

# rivals FORM RING RING: three times, a job of 1 ms starts and ends within one of 8.
rivals() {
	for n in 1 2 3; do
		$1 game-10 7 $n "$2" ${n}0000 ${n}0010 ${n}8010
		$1 desktop-20 9 $n "$3" ${n}2000 ${n}2010 ${n}3010
	done | sort -k3,3
}

shared="desktop 20: 3 jobs, 3000 us
game 10: 3 jobs, 21000 us"
equal "an unknown scheduler's jobs may end out of order" "$(rivals job new new | figures -)" \
	"gpu/new: 6 jobs, 24000 us, estimated
$shared"
equal "so may those of a ring that should keep it" "$(rivals job sdma0 sdma0 | figures -)" \
	"gpu/sdma0: 6 jobs, 24000 us, estimated
$shared"
contains "where firmware picks among queues, the rivals' shares are called a guess" \
	"$(rivals job panthor-queue-10-1-0 panthor-queue-20-1-0 | gpuprof-report -)" "Firmware shared"
equal "panthor's queues are one engine" \
	"$(rivals job panthor-queue-10-1-0 panthor-queue-20-1-0 | figures -)" \
	"gpu/panthor: 6 jobs, 24000 us, estimated
$shared"
for ((n = 1; n <= 300; n++)); do
	job app-10 $n 1 panthor-queue-$n-1-0 ${n}000 ${n}010 ${n}110
done >queues.txt
equal "however many there are" "$(figures queues.txt | head -n 1)" \
	"gpu/panthor: 300 jobs, 30000 us, estimated"
equal "two unnamed GPUs may share a ring's name" \
	"$(rivals old_job gfx_0.0.0 gfx_0.0.0 | figures - | tail -n 3)" \
	"desktop 20: 3 jobs, 3000 us
game 10: 3 jobs, 24000 us
warning: unnamed-gpus"
equal "a completion may be logged before its hand-over" \
	"$({ job app-10 1 1 sdma0 0 12 10 && job app-10 1 2 sdma0 100 110 210; } | sort -k3,3 |
		json '.devices[0] | [.jobs, .busy_ns, .lost + .unmatched + .unfinished]' -)" "[2,100000,0]"

job app-10 1 $((1 << 40)) sdma0 0 10 20 | gpuprof-report --csv csv - >/dev/null
equal "a seqno has 64 bits" "$(tail -n 1 csv/jobs.csv | cut -d, -f7)" $((1 << 40))

equal "of a Mali's clocks, the first counts" "$({
	at 0 k-5 "gpu_frequency: state=848000 gpu_id=0"
	at 0 k-5 "gpu_frequency: state=400000 gpu_id=1"
	job app-10 1 1 js0 10 20 1020
} | json '.devices[0].clock.mean_khz' -)" 848000
equal "work periods have cycles, and a clock of 0 is off" "$({
	at 0 k-5 "gpu_frequency: state=750000 gpu_id=0"
	at 2000 k-5 "gpu_work_period: gpu_id=0 uid=1 start_time_ns=0 end_time_ns=2000000 total_active_duration_ns=1000000"
	at 2001 k-5 "gpu_frequency: state=0 gpu_id=0"
} | json '.devices[0] | [.clock.mean_khz, .engines[0].cycles]' -)" "[750000,750000]"

equal "a pid that is used again is two processes" "$({
	at 0 sh-1 "task_newtask: pid=10 comm=sh clone_flags=0 oom_score_adj=0"
	job app-10 1 1 sdma0 10 20 120
	at 200 sh-1 "task_newtask: pid=10 comm=sh clone_flags=0 oom_score_adj=0"
	job app-10 2 1 sdma0 210 220 520
} | json '[.processes[] | .tgid, .busy_ns]' -)" "[10,300000,10,100000]"

pmu() {
	at "$1" rec-2 "tracing_mark_write: gpuprof: pmu dev=gpu engine=$2 busy_ns=$3"
}
equal "a class is checked against the sum of the PMU's instances" "$({
	pmu 0 vcs0 0 && pmu 0 vcs1 0 && pmu 0 rcs0 junk
	job app-10 1 1 vcs7 0 0 1000
	pmu 1000 vcs0 300000 && pmu 1000 vcs1 600000
} | json '[.. | .pmu_busy_pct? | numbers]' -)" "[90]"

cases=${SHARED-}/cases/engines
if [ -d "$cases" ]; then
	while read -r name want; do
		equal "the case $name" "$(json '[([.devices[].jobs] | add), ([.devices[].busy_ns] | add / 1e6),
			.devices[0].clock.mean_khz]' "$cases/$name.txt")" "$want"
	done <<-EOF
		overtaken [60,360,null]
		two-gpus-one-ring-name [60,330,null]
		panthor-queues [60,360,null]
		panthor-300-queues [300,300,null]
		done-before-run [30,116,null]
		work-period-clock [0,100,750000]
		two-clocks [100,800,848000]
	EOF
fi
finish
