# SPDX-License-Identifier: GPL-2.0
# On a kernel built with no kprobes and no devfreq, what has tracepoints is counted,
# and the rest says what is missing.
more_kernels="lean"
vm="--icount --cpus 1"
fixtures="sched kbase utgard"
guest_tools=yes

. "$TOP/kmod/tests/guest/lib/kbase_fixture.sh"

MISSING="this kernel has no kprobes (CONFIG_KPROBES)"

guest() {
	local backend

	load gpuprof
	load sched
	counts_exactly "drm_sched's jobs are counted"
	unload sched

	load kbase
	contains "kbase is followed by its tracepoint" "$(backend_line)" \
		"attached through tracepoint mali_job_slots_event"
	three_processes event "$PREEMPTIONS"
	unload kbase

	load utgard
	gpuprof-record --doctor >doctor 2>&1 || true
	for backend in kms utgard; do
		contains "$backend says what is missing" "$(grep ^$backend: "$DEBUGFS/backends")" "$MISSING"
		contains "and so does --doctor" "$(tr -s ' \n' ' ' <doctor)" "$backend: not attached: $MISSING"
	done
	unload gpuprof
}

check() {
	equal "the kernel has no kprobes" "$(grep -c '^CONFIG_KPROBES=' "$KERNEL_DIR/config")" 0
	check_run event "jobs preemptions busy_ns" "jobs busy_ns"
}
