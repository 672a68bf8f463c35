# SPDX-License-Identifier: GPL-2.0
# Floods on the real i915 and xe from CPUs that truly run at once. QEMU may then run stale
# code after the kernel has patched itself, so all that patches is done on one CPU.
kernels="6.12"
more_kernels="test"
soak_kernels="soak"
gpus="intel-skl-gt3 ${GPUPROF_SOAK:+intel-adl-guc intel-adl-xe}"

. "$TOP/kmod/tests/guest/lib/intel.sh"
. "$TOP/kmod/tests/guest/lib/stress.sh"

vm="--parallel --cpus 2 --append maxcpus=1"
second_cpu=/sys/devices/system/cpu/cpu1/online

read_files() {
	for _ in 1 2 3 4 5; do
		cat "$DEBUGFS/summary" "$DEBUGFS/engines" "$DEBUGFS/clients" >/dev/null
	done
}

guest() {
	# Emulated in real time, a look at a semaphore can take longer than the usual pause.
	echo 2000 >/sys/module/gpuprof_model/parameters/poll_us
	begin_stress
	echo 1 >$second_cpu
	round read_files 100
	while [ $total_jobs -lt "${STRESS_JOBS:-$(size 0 250000)}" ]; do
		round read_files 500
	done
	equal "$GPU: both CPUs were up" "$(grep -c '^cpu[01] ' /proc/stat)" 2
	echo 0 >$second_cpu
	end_stress
}

check() {
	check_stress
}
