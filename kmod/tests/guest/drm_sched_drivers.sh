# SPDX-License-Identifier: GPL-2.0
# What differs among the drivers on drm_sched. The fixtures take each driver's names.
kernels="6.12"
more_kernels="6.1 7.3"
vm="--icount --cpus 1 --busybox"
fixtures="sched sched_vendor devfreq"

. "$TOP/kmod/tests/guest/lib/devfreq.sh"
. "$TOP/kmod/tests/guest/lib/sched.sh"

VENDOR=/sys/module/gpuprof_fx_sched_vendor/parameters

# be PARAMETER...: load the sched fixture anew, in a new epoch.
be() {
	[ ! -e $VENDOR ] || unload sched_vendor
	[ ! -e /dev/gpuprof_fx ] || unload sched
	load sched "$@"
	echo 1 >"$DEBUGFS/reset"
}

run() {
	fx "$@" wait
	wait_until nothing_in_flight
}

# Print DEVICE/ENGINE:JOBS for each engine that had jobs, with a ~ for an estimate.
engines() {
	awk '{
		for (i = 1; i <= NF; i++) {
			split($i, pair, "=")
			v[pair[1]] = pair[2]
		}
		if (v["jobs"] > 0)
			print v["dev"] "/" v["engine"] ":" v["jobs"] (v["estimated"] ? "~" : "")
	}' "$DEBUGFS/engines" | sort | xargs
}

losses() {
	echo "$(total dropped) $(total unmatched) $(total unmeasured)"
}

two_graphics_rings() {
	be driver=amdgpu names=gfx_0.0.0,gfx_0.1.0,sdma0
	run 'flood 0 0 1000 3'
	equal "amdgpu: one graphics ring is exact" "$(engines)" "amdgpu.0/gfx_0.0.0:3"
	run 'job 0 0 20000' 'job 0 1 2000'
	equal "a second feeds the same engine, as an estimate" "$(engines)" "amdgpu.0/gfx_0.0.0:5~"
	equal "with no overlap and no loss" "$(total overlap_ns) $(losses)" "0 0 0 0"
}

# amdgpu's. polled_clocks.sh has i915's and xe's.
clock() {
	load sched_vendor clocks=amdgpu.0
	fx 'hang 0 0'
	sleep 2
	equal "a sleeping GPU's clock is not read" "$(cat $VENDOR/reads)" 0
	echo 1 >$VENDOR/awake
	wait_until is "$DEBUGFS/devices" 700000 khz dev=amdgpu.0
	equal "an awake one's is, with its limits" "$(clock_of amdgpu.0)" "700000 0 1300000"
	echo 900 >$VENDOR/mhz
	wait_until is "$DEBUGFS/devices" 900000 khz dev=amdgpu.0
	fx 'reset 0'
	wait_until nothing_in_flight
	echo 0 >$VENDOR/reads
	echo 100 >$VENDOR/mhz
	sleep 2
	equal "an idle one's is not" "$(cat $VENDOR/reads) $(total khz dev=amdgpu.0)" "0 900000"
	echo 1 >"$DEBUGFS/reset"
	echo 900 >$VENDOR/mhz
	run 'job 0 0 10000'
	within "its jobs have cycles" "$(field "$DEBUGFS/engines" cycles dev=amdgpu.0)" \
		$(($(field "$DEBUGFS/engines" busy_ns dev=amdgpu.0) * 9 / 10)) 1
	echo 0 >$VENDOR/awake
}

cpu_jobs() {
	# The fixture's schedulers never time out, and on xe only those that invalidate TLBs do not.
	be driver=xe names=rcs1,vcs2,bcs3
	run 'job 0 2 1000'
	equal "xe: invalidating a TLB is no copy job" "$(engines)" ""
	be driver=v3d names=v3d_csd,v3d_cache_clean,v3d_cpu
	run 'job 0 0 1000' 'cpu 0 1' 'cpu 0 2'
	equal "v3d: work of the CPU is no job" "$(engines) $(losses)" "v3d.0/v3d_csd:1 0 0 0"
	be driver=nouveau names=nouveau_sched,nouveau_sched,nouveau_sched depth=1
	run 'cpu 0 0'
	equal "nouveau: nor is mapping memory" "$(engines)$(total unmeasured)" 0
}

# shared_names DRIVER NAME
shared_names() {
	be "driver=$1" "names=$2,$2,$2"
	run 'job 0 0 2500000' 'flood 0 1 1000 3'
	equal "$1: queues of one name overtake each other with no loss" "$(engines) $(losses)" \
		"$1.0/$2:4~ 0 0 0"
	within "and their engine is busy while any is" "$(field "$DEBUGFS/engines" busy_ns)" \
		"$(field "$TRUTH/devices" busy_ns)" 1
}

adreno() {
	be driver=msm_dpu names=ring0,ring1,msm-vm-bind
	load sched_vendor bind=adreno
	scale adreno.9
	run 'job 0 0 1000' 'job 0 1 1000' 'cpu 0 2'
	equal "msm: the GPU is named, not the display, and its rings are one engine" "$(engines)" \
		"adreno.9/ring0:2~"
	wait_until is "$DEBUGFS/devices" 200000 khz dev=adreno.9
	pass "it has its clock"
	unload devfreq
}

no_device() {
	be driver=v3d names=v3d_bin,v3d_render,v3d_tfu anonymous=1
	run 'job 0 0 1000' 'job 0 1 1000' 'flood 1 1 1000 2'
	equal "schedulers that name no device are given to their own GPUs" "$(engines)" \
		"v3d.0/v3d_bin:1 v3d.0/v3d_render:1 v3d.1/v3d_render:2"
}

slow_jobs() {
	be
	echo 1 >/sys/module/gpuprof/parameters/job_timeout_s
	exec 3>/dev/gpuprof_fx
	printf '%s\n' 'job 0 0 4000000' 'flood 0 0 1000 9' wait >&3
	exec 3>&-
	wait_until nothing_in_flight
	equal "a job that outlasts job_timeout_s is kept, and so is its backlog" "$(engines) $(losses)" \
		"fxgpu.0/gfx:10 0 0 0"
	within "with all their time" "$(field "$DEBUGFS/engines" busy_ns)" "$(field "$TRUTH/engines" busy_ns)" 1
}

# The scheduler hands over two at a time: the third as the first ends, behind the second.
jobs_in_flight() {
	unload gpuprof
	exec 3>/dev/gpuprof_fx
	printf '%s\n' 'hang 0 1' 'job 0 1 300000' >&3
	wait_until is "$TRUTH/engines" 2 queued engine=compute
	load gpuprof
	printf '%s\n' 'job 0 1 5000' 'retire 0 1' wait >&3
	exec 3>&-
	wait_until nothing_in_flight
	within "a job behind others from before loading has only its own time" \
		"$(field "$DEBUGFS/clients" busy_ns "tgid=$$")" 5e6 2
}

# runs_of WORK: print how often that work item of gpuprof's is queued in three seconds.
runs_of() {
	: >"$TRACEFS/trace"
	echo 1 >"$TRACEFS/events/workqueue/workqueue_queue_work/enable"
	sleep 3
	echo 0 >"$TRACEFS/events/workqueue/workqueue_queue_work/enable"
	grep -c "struct=0*$(awk -v name="$1" '$3 == name && $4 == "[gpuprof]" { print $1 }' /proc/kallsyms) " \
		"$TRACEFS/trace" || true
}

dozing() {
	echo 0 >"$TRACEFS/options/hash-ptr"
	sleep 8
	equal "on an idle machine no timer of gpuprof's wakes a CPU" "$(runs_of timely_work)" 0
	fx 'hang 0 0'
	at_least "a job brings the ticks back" "$(runs_of timely_work)" 2
	fx 'reset 0'
}

guest() {
	load gpuprof max_devices=16
	two_graphics_rings
	clock
	cpu_jobs
	shared_names nouveau nouveau_sched
	shared_names powervr pvr-queue
	adreno
	no_device
	slow_jobs
	jobs_in_flight
	dozing
}
