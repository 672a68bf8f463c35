# SPDX-License-Identifier: GPL-2.0
# Each kernel boots, and offers what the other tests rely on.
kernels="6.12"
more_kernels="6.1 6.12-rt test 5.10 7.3 arm64 armhf"
module=no

guest() {
	ok "the scheduler's module loads" modprobe gpu-sched
	ok "tracefs has kprobes" test -e "$TRACEFS/kprobe_events"
	trace-cmd record -e sched:sched_process_exec true >record.log 2>&1
	uname -r >release
}

check() {
	equal "the guest ran the kernel asked for" "$(cat release)" "$(cat "$KERNEL_DIR/release")"
	contains "its recording reads on the host" "$(trace-cmd report)" sched_process_exec
}
