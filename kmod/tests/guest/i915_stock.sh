# SPDX-License-Identifier: GPL-2.0
# i915 on each of Debian's kernels, whose structs differ, on the software Skylake: both
# load orders, true times, and that no probe sleeps on a real-time kernel.
kernels="6.1 6.12-rt"
more_kernels="5.10 7.3"
gpus="intel-skl"
vm="--icount"

. "$TOP/kmod/tests/guest/lib/intel.sh"

backend() {
	grep ^i915: "$DEBUGFS/backends"
}

load_orders() {
	load gpuprof
	contains "it attaches to a driver loaded earlier" "$(backend)" "i915: attached"
	intel_load -n 2
	# The driver lets go of a closed file's contexts in a worker.
	wait_until rmmod i915 2>/dev/null
	contains "the driver can leave first" "$(backend)" "not attached: the i915 driver is not loaded"
	modprobe i915
	contains "and it attaches to one loaded later" "$(backend)" "i915: attached"
}

rivals() {
	intel_load -t 1 -n 10 -u 20000 -d 2 -k 4 &
	intel_load -t 2 -n 10 -u 10000 -s 7000 -p 1000 &
	intel_load -t 3 -n 10 -u 10000 -e vcs0 -c vecs0 -U 5000
}

# This kernel does not warn of sleeping in atomic context, so look at who takes each
# kind of lock that sleeps on it.
trace_sleeping_locks() {
	printf '%s\n' rt_spin_lock rt_read_lock rt_write_lock mutex_lock down_read down_write schedule \
		>"$TRACEFS/set_ftrace_filter"
	echo 8192 >"$TRACEFS/buffer_size_kb"
	echo 1 >"$TRACEFS/options/func_stack_trace"
	echo 1 >"$TRACEFS/options/sym-offset"
	intel_load -t 1 -n 4 -u 20000 -s 100000 &
	intel_load -t 2 -n 4 -u 1000 -s 110000 -p 1000 &
	sleep 0.05
	echo function >"$TRACEFS/current_tracer"
	wait
	echo 0 >"$TRACEFS/tracing_on"
	cat "$TRACEFS/trace" >locks
	echo nop >"$TRACEFS/current_tracer"
}

guest() {
	load_orders
	scene rivals
	[ "$KERNEL" != 6.12-rt ] || trace_sleeping_locks
	unload gpuprof
}

check() {
	if [ "$KERNEL" = 5.10 ]; then
		# No function of its i915 shows every switch, so preempted jobs are estimates.
		compare rivals
		holds rivals engine job count
	else
		as_true rivals
	fi
	contains "backends names the mode" "$(cat rivals/backends)" execlists
	[ "$KERNEL" = 6.12-rt ] || return 0
	at_least "the driver's own sleeping locks are traced" "$(grep -c '=> i915_request_retire' locks)" 8
	# A stack lists its innermost call first.
	equal "no probe takes one" "$(awk '!/^ => / { probe = "" } /\[gpuprof\]/ { probe = $2 }
		probe && /\[i915\]|dma_fence_signal/ { print probe }' locks | sort -u)" ""
}
