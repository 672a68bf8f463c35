# SPDX-License-Identifier: GPL-2.0
# The real i915 and xe on the software GPU, under KASAN and lockdep on two CPUs: resets, hangs,
# killed clients, unbinding, and reloads of gpuprof, under load. Leaks are left to mali_stress.sh,
# for under GuC i915 leaks its own scheduler when it is unbound.
kernels="test"
more_kernels="6.12"
soak_kernels="soak"
gpus="intel-skl-gt3 ${GPUPROF_SOAK:+intel-adl} intel-adl-guc intel-adl-xe"

. "$TOP/kmod/tests/guest/lib/intel.sh"
. "$TOP/kmod/tests/guest/lib/stress.sh"

# Execlists warns there, with or without gpuprof, when a reset has made it signal a balanced job early.
vm="--icount --busybox --cpus 2 --memory 640 --timeout 900 --known gt/gen8_engine_cs.c:"

# Debian 12's xe warns at every reset of the whole GPU, for xe_gt_idle_disable_c6() mistakes
# success for failure. A hang resets one engine.
reset_gpu() {
	if [ "$(driver)" = xe ]; then
		intel_load -t 4 -n 1 -H 2>>floods.log || true
	else
		# The render engine, or all of them.
		pick 1 0xffffffff
		echo "$picked" >/sys/kernel/debug/dri/0000:00:02.0/i915_wedged
	fi
}

hang() {
	intel_load -t 4 -n 1 -H -e vcs0 2>>floods.log || true
}

# With or without gpuprof, i915 waits for ever for balanced jobs that are queued at an unbind.
unbind_in_flight() {
	if [ "$(driver)" = i915 ]; then
		drain_floods
		intel_load -t 4 -n 1000000 -u 20000 -d 8 2>>floods.log &
		floods=$!
		wait_until grep -q ' in_flight=[2-9]' "$DEBUGFS/devices"
	fi
	unbind
}

# Jobs that began while their context ran on another engine.
overlapping_jobs() {
	awk '{ sub(/.*=/, "", $5); sub(/.*=/, "", $6); count += $5 + 0 < end[$2]; end[$2] = $6 + 0 }
		END { print count + 0 }' "$MODEL/jobs"
}

# Once a reset has made execlists signal a balanced job early, it may run it on two engines at once.
allow_for_driver() {
	local twice=$((true_jobs - jobs_seen))

	[ "$1" != true ] || return 0
	if ! under_guc && [ $twice -gt 0 ] && [ $twice -le "$(overlapping_jobs)" ]; then
		note "$GPU: the driver ran $twice jobs twice"
		true_jobs=$jobs_seen
	fi
}

# While another kprobe runs, the kernel skips gpuprof's in any interrupt, and execlists hands jobs
# over in those. A kprobe lets interrupts in only once it has been optimized.
beside_other_kprobes() {
	local name tag batch missed

	for name in drm_ioctl drm_ioctl_kernel dma_resv_add_fence; do
		echo "p:$name $name" >>"$TRACEFS/kprobe_events"
		echo stacktrace >"$TRACEFS/events/kprobes/$name/trigger"
	done
	sleep 1
	for batch in $(seq 20); do
		for tag in 1 2 3; do
			intel_load -t $tag -n 150 -u 300 -d 4 -e balanced &
		done
		wait
		wait_until is_still
		missed=$(($(field "$DEBUGFS/engines" jobs) - $(field "$DEBUGFS/engines" waits)))
		[ $missed = 0 ] || break
	done
	at_least "$GPU: hand-overs were missed" $missed 1
	equal "$GPU: beside other kprobes, every job counts" \
		"$(finished_well "$DEBUGFS/engines")" $((450 * batch))
	for name in "$TRACEFS"/events/kprobes/*/trigger; do
		echo '!stacktrace' >"$name"
	done
	: >"$TRACEFS/kprobe_events"
}

# A flood of low priority can starve. i915 then fails its jobs after 20 s, even some that go on to run.
let_jobs_wait() {
	echo 0 >/sys/module/i915/parameters/request_timeout_ms
	echo 0 >/sys/kernel/debug/dri/0000:00:02.0/i915_params/request_timeout_ms
}

guest() {
	[ "$(driver)" = xe ] || let_jobs_wait
	# Under the sanitizers, execlists takes longer to answer a semaphore's interrupt than the
	# usual pause before the next. Two jobs that spin would keep its tasklet going.
	echo 2000 >/sys/module/gpuprof_model/parameters/poll_us
	share_cpus
	begin_stress
	under_guc || beside_other_kprobes
	stress "$(size 10 500)" "$(under_guc && echo 3000000 || echo 1000000)" 200 \
		reset_gpu hang kill_floods unbind_in_flight
	end_stress
}

check() {
	check_stress
}
