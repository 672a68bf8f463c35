# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For benchmarks in a guest with "--icount --cpus 1", where a nanosecond of work
# is one instruction.

# figure WHAT VALUE [TARGET]: one row of the table.
figure() {
	printf '%-60s %8s%s\n' "$1" "$2" "${3:+  ($3)}"
}

# crowd COMMAND...: run it here, then in 1,000 processes, which so come before this one
# in any search.
crowd() {
	"$@"
	for _ in $(seq 1000); do
		("$@")
	done
}

# Print the instructions to make and signal one fence. Needs the fences fixture.
per_fence() {
	cat /sys/kernel/debug/gpuprof_fx_fences >fences
	echo $(($(field fences ns) / $(field fences fences)))
}

# with_events "SYSTEM:EVENT..." COMMAND...: run it while ftrace records those.
with_events() {
	echo 8192 >"$TRACEFS/buffer_size_kb"
	echo "$1" >"$TRACEFS/set_event"
	shift
	"$@"
	: >"$TRACEFS/set_event"
	: >"$TRACEFS/trace"
}

# with_bpftrace SCRIPT COMMAND...: run it while the script, which prints "ready"
# as it begins, is attached. What the script prints is left in bpftrace.log.
with_bpftrace() {
	local pid headers

	headers=$(echo "$KERNEL_DIR"/root/usr/src/linux-headers-*-common)
	BPFTRACE_KERNEL_SOURCE=$headers BPFTRACE_KERNEL_BUILD=$KERNEL_DIR/build \
		bpftrace "$1" >bpftrace.log 2>&1 &
	pid=$!
	shift
	wait_until grep -qiE 'ready|error' bpftrace.log
	"$@"
	kill -TERM "$pid"
	wait "$pid"
}
