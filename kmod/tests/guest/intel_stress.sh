# SPDX-License-Identifier: GPL-2.0
# The real i915 and xe on the software GPU, in each mode, under KASAN, lockdep and kmemleak on
# two CPUs: resets, hangs, killed clients, unbinding, and reloads of gpuprof, under load.
kernels="test"
more_kernels="6.12"
gpus="intel-skl-gt3 intel-adl intel-adl-guc intel-adl-xe"

. "$TOP/kmod/tests/guest/lib/intel.sh"
. "$TOP/kmod/tests/guest/lib/stress.sh"

vm="--icount --busybox --cpus 2 --memory 640 --append kmemleak=on --timeout 900"
slot=0000:00:02.0

nothing() {
	:
}

# Debian 12's xe warns at every reset of the whole GPU, for xe_gt_idle_disable_c6() mistakes
# success for failure. A hang resets one engine.
reset_gpu() {
	if [ "$(driver)" = xe ]; then
		intel_load -t 4 -n 1 -H 2>>floods.log || true
	else
		# The render engine, or all of them.
		pick 1 0xffffffff
		echo "$picked" >/sys/kernel/debug/dri/$slot/i915_wedged
	fi
}

hang() {
	intel_load -t 4 -n 1 -H -e vcs0 2>>floods.log || true
}

# Neither driver can be unbound while its files are open, but jobs are still in flight.
unbind() {
	kill_floods
	wait
	echo $slot >"/sys/bus/pci/drivers/$(driver)/unbind"
	echo $slot >"/sys/bus/pci/drivers/$(driver)/bind"
}

# Loading takes longer than a flood, so other clients keep the GPU busy meanwhile.
reload_often() {
	intel_load -t 4 -n 1000000000 -u 20000 -d 4 &
	floods="$floods $!"
	intel_load -t 5 -n 1000000000 -u 30000 -e balanced -c rcs0 &
	floods="$floods $!"
	for _ in $(seq "$(size 1 10)"); do
		reload_gpuprof
	done
	kill_floods
}

guest() {
	local jobs upset

	jobs=$(size 30 2000)
	begin_stress
	for upset in reset_gpu hang kill_floods; do
		round $upset "$jobs" exact
	done
	round unbind "$jobs"
	while [ $reloads -lt "${STRESS_RELOADS:-$(size 1 250)}" ]; do
		round reload_often "$jobs"
	done
	round nothing "$jobs" exact
	while [ $total_jobs -lt "${STRESS_JOBS:-$(size 0 2500000)}" ]; do
		pick nothing reset_gpu reset_gpu hang hang kill_floods kill_floods unbind
		round "$picked" "$jobs" "$([ "$picked" = unbind ] || echo exact)"
	done
	end_stress
}

check() {
	check_stress
}
