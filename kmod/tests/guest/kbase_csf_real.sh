# SPDX-License-Identifier: GPL-2.0
# The kbase backend finds its hooks in Arm's own driver for CSF. That driver's no-hardware model
# runs no firmware, so there is no activity to count.
kernels="6.1"

. "$TOP/kmod/tests/guest/lib/kbase.sh"
. "$TOP/kmod/tests/guest/lib/kbase_fixture.sh"

prepare() {
	[ -n "$KBASE_CSF_KO" ] || skip_all "KBASE_CSF_KO is not given"
}

guest() {
	load gpuprof
	load_kbase "$KBASE_CSF_KO"
	contains "it attaches to the activity functions" "$(backend_line)" \
		"kprobe kbase_gpu_metrics_ctx_end_activity"
	unload gpuprof
	load gpuprof kprobes=0
	contains "without kprobes, to the work periods and not the silent job event" \
		"$(backend_line)" "attached through tracepoint gpu_work_period"
	unload_kbase "$KBASE_CSF_KO"
	contains "kbase unloads under gpuprof" "$(backend_line)" "not attached"
}
