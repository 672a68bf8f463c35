# SPDX-License-Identifier: GPL-2.0
# Code that only has the names of what gpuprof hooks: a vendor's copy of the scheduler,
# a backported drm.ko, and functions of the same name in another module.
kernels="6.12"
more_kernels="6.1 5.10 arm64"
vm="--icount --cpus 1 --busybox"
fixtures="sched sched_foreign sched_disguised sched_namesakes sched_vendor utgard"

. "$TOP/kmod/tests/guest/lib/sched.sh"

line() {
	grep "^$1: " "$DEBUGFS/backends"
}

foreign_job() {
	echo 1 >"/sys/module/gpuprof_fx_$1/parameters/job"
}

# probed_in FUNCTION: print the modules in which it has a kprobe.
probed_in() {
	awk -v name="$1+" 'index($3, name) == 1 { print $4 }' /sys/kernel/debug/kprobes/list | sort -u
}

foreign_scheduler() {
	load sched_foreign
	load sched_vendor bind=amdgpu
	load gpuprof
	foreign_job sched_foreign
	contains "a vendor's scheduler is left alone" "$(line drm_sched)" \
		"not attached: the kernel's own code is not loaded; gpuprof_fx_sched_foreign is left alone"
	equal "and its GPU is not taken for idle" "$(cat "$DEBUGFS/unseen")" \
		"dev=amdgpu.9 driver=amdgpu reason=detached"

	load sched
	foreign_job sched_foreign
	counts_exactly "the kernel's own scheduler is followed beside it"
	contains "and the vendor's GPU is still unseen" "$(line unseen)" "amdgpu.9 (amdgpu) may be busy"
	unload sched_foreign
	lacks "it is forgotten when it leaves" "$(line drm_sched)" "left alone"
	unload sched_vendor
	unload sched
	rmmod gpu_sched

	load sched_foreign
	foreign_job sched_foreign
	contains "one that comes after gpuprof is left alone too" "$(line drm_sched)" "is left alone"
	unload sched_foreign
}

disguised_scheduler() {
	load sched_disguised
	foreign_job sched_disguised
	contains "one that claims to be in-tree fails the check of its first job" "$(line drm_sched)" \
		"not attached: the scheduler's structs differ"
	unload sched_disguised
	load sched
	counts_exactly "the kernel's own is followed afterwards"
	unload gpuprof
}

namesakes() {
	load utgard
	load sched_namesakes
	load gpuprof
	equal "a function is probed in the module that has the set's events" \
		"$(probed_in drm_sched_fini)" gpu_sched
	equal "or most of its functions" "$(probed_in mali_timeline_tracker_init)" gpuprof_fx_utgard
	unload gpuprof
	unload utgard

	load gpuprof
	load utgard
	equal "also if the namesake was found first" "$(probed_in mali_timeline_tracker_init)" \
		gpuprof_fx_utgard
	unload sched_namesakes
	contains "and the namesake's going detaches nothing" "$(line utgard)" "utgard: attached"
}

backported_drm() {
	load sched_namesakes
	load gpuprof
	equal "a drm.ko from outside the kernel's tree is not probed" "$(probed_in drm_mode_atomic_ioctl)" ""
	unload gpuprof
	unload sched_namesakes
}

guest() {
	# Where DRM is built in, there can be no other.
	grep -q ' drm_mode_atomic_ioctl$' /proc/kallsyms || backported_drm
	foreign_scheduler
	disguised_scheduler
	namesakes
}
