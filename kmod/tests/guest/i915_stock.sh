# SPDX-License-Identifier: GPL-2.0
# Debian's own i915.ko, which loads with no device: attaching, and what gpuprof
# assumes of it. A stand-in then drives the probes on the same kernel.
kernels="6.1 6.12 6.12-rt"
more_kernels="5.10 7.3"
fixtures="i915_standin"

standin=/sys/kernel/debug/gpuprof_fx_i915_standin

backend() {
	grep ^i915: "$DEBUGFS/backends"
}

attached() {
	local queued="tracepoint i915_request_add"

	[ "$KERNEL" != 6.12-rt ] || queued="kprobe __i915_request_queue"
	contains "$1" "$(backend)" "i915: attached through $queued, kprobe __i915_request_submit, \
kprobe __i915_request_unsubmit, tracepoint dma_fence_signaled; nmissed=0"
}

load_orders() {
	load gpuprof
	contains "with no driver, backends says so" "$(backend)" "not attached: the i915 driver is not loaded"
	modprobe i915
	attached "it attaches to a driver loaded later"
	unload gpuprof
	load gpuprof
	attached "and to one loaded earlier"
	if [ "$KERNEL" = 6.12-rt ]; then
		contains "backends gives the cost in accuracy" "$(backend)" \
			"no prompt completion on a real-time kernel: a job that nobody waits on can read"
	else
		lacks "completion is prompt" "$(backend)" "no prompt completion"
	fi
	[ ! -e /sys/kernel/btf/i915 ] || cp /sys/kernel/btf/vmlinux /sys/kernel/btf/i915 .
	rmmod i915
	contains "the driver can leave first" "$(backend)" "not attached"
}

# This kernel does not warn of sleeping in atomic context, so look at who takes
# each kind of lock that sleeps on it.
real_time() {
	printf '%s\n' rt_spin_lock rt_read_lock rt_write_lock mutex_lock down_read down_write schedule \
		>"$TRACEFS/set_ftrace_filter"
	echo 1 >"$TRACEFS/options/func_stack_trace"
	sh -c 'echo $$ >"$1/set_ftrace_pid" && echo function >"$1/current_tracer" && exec cat "$2/run"' \
		sh "$TRACEFS" $standin >run
	echo 0 >"$TRACEFS/tracing_on"
	cat "$TRACEFS/trace" >locks
	at_least "the driver's own sleeping locks are traced" "$(grep -c '=> dma_fence_signal' locks)" 20
	equal "no probe takes one" "$(grep -E '=> (gpuprof_|on_(queue|submit|unsubmit|signal))' locks)" ""
	equal "no signal is asked for" "$(field run prompted)" 0
	equal "so times are flagged as estimates" "$(field "$DEBUGFS/engines" estimated)" 1
}

guest() {
	load_orders
	load i915_standin jobs=20 preempt=1
	cat $standin/layout >layout
	if [ "$KERNEL" = 6.12-rt ]; then
		real_time
	else
		cat $standin/run >run
		equal "each job's signal is asked for" "$(field run prompted)" 20
	fi
	equal "the probes count each job and preemption" \
		"$(field "$DEBUGFS/engines" jobs) $(field "$DEBUGFS/engines" preemptions)" "20 20"
	equal "and lose none" "$(field "$DEBUGFS/devices" dropped) $(field "$DEBUGFS/devices" unmatched)" "0 0"
	unload gpuprof
}

# Print the lines of "layout" as the driver's BTF has them.
btf_layout() {
	pahole --btf_base vmlinux -C i915_request,intel_engine_cs,intel_gt i915 | awk '
		NR == FNR { wanted[$1 " " $2]; next }
		/^struct/ { struct = $2 }
		/^\t[a-z].*;/ {
			member = $0
			sub(/( __attribute__.*|\[.*)?;.*/, "", member)
			sub(/.*[ *]/, "", member)
			if ((struct " " member) in wanted)
				print struct, member, $(NF - 2), $(NF - 1)
		}' layout -
}

# Print the functions that hand requests over. The submission mode is read from their names.
submitters() {
	xz -dcf "$KERNEL_DIR"/root/lib/modules/*/kernel/drivers/gpu/drm/i915/i915.ko* >i915.ko
	{
		objdump -t -j .text i915.ko | awk '$3 == "F" { print $1, $NF }'
		objdump -r -j .text i915.ko | awk '$3 ~ /^__i915_request_submit-/ { print $1 }'
	} | LC_ALL=C sort | awk 'NF == 2 { name = $2 } NF == 1 { print name }' | sort -u
}

check() {
	if [ "$KERNEL" = 5.10 ]; then
		skip "the assumed offsets are the driver's" "its modules have no BTF"
	else
		equal "the assumed offsets and sizes are those in the driver's BTF" \
			"$(btf_layout | sort)" "$(sort layout)"
	fi
	submitters >callers
	ok "execlists hands requests over from code of its own name" grep -q execlists_ callers
	equal "every other caller names a mode too, or only fails requests" \
		"$(grep -vE 'guc_|execlists_|virtual_|^(i915_request_submit|nop_submit_request)$' callers)" ""
	rm -f vmlinux i915 i915.ko
}
