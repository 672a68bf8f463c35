# SPDX-License-Identifier: GPL-2.0
# A build for Android's GKI, which does not export register_tracepoint_module_notifier,
# still hooks a kbase that was loaded before it.
kernels="6.12"
more_kernels="5.10 arm64"
vm="--icount --cpus 1"
fixtures="kbase"
make_args="GPUPROF_GKI=y"

. "$TOP/kmod/tests/guest/lib/kbase_fixture.sh"

guest() {
	load kbase
	load gpuprof
	contains "it attaches by kprobes" "$(backend_line)" "attached through kprobe kbase_jd_submit"
	three_processes gki "$PREEMPTIONS"
	unload kbase
	load kbase
	mali "atom 0 1000" "wait 0"
	equal "it follows the driver's reload" "$(total finished)" 301
	unload gpuprof

	load gpuprof kprobes=0
	contains "without kprobes it says that it must come first" "$(backend_line)" \
		"only if gpuprof is loaded first"
	unload kbase
	load kbase
	contains "and then finds the tracepoint" "$(backend_line)" "through tracepoint mali_job_slots_event"
}

check() {
	local imports

	imports=$(readelf -sW "$MODULES/gpuprof.ko" | awk '$7 == "UND" { print $8 }')
	contains "the module imports kprobes" "$imports" register_kprobe
	lacks "and not the function that GKI lacks" "$imports" tracepoint_module_notifier
	check_run gki "jobs preemptions busy_ns wait_ns" "jobs busy_ns wait_ns"
}
