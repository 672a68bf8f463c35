# SPDX-License-Identifier: GPL-2.0
# The real panfrost and lima on the software Mali, under KASAN, lockdep and kmemleak on two
# CPUs: faults, hangs, killed clients, unbinding, and reloads of gpuprof, under load.
kernels="test"
more_kernels="6.12"
soak_kernels="soak"
gpus="mali-panfrost ${GPUPROF_SOAK:+mali-lima}"

. "$TOP/kmod/tests/guest/lib/stress.sh"

vm="--icount --busybox --cpus 2 --memory 320"
[ "$KERNEL" != test ] || vm="$vm --append kmemleak=on"

# panfrost warns if one process fills both places of two slots.
flood() {
	pick '0 -d 1' '0 -d 6' '1 -d 2' '01 -d 2' '10 -d 3 -c' && options="-e $picked"
	pick 0 50 500 2000
	# shellcheck disable=SC2086 # one argument per option
	exec mali_load -t "$1" -n "$2" -u "$picked" $options
}

fault() {
	mali_load -t 4 -n 2 -f 1 2>>floods.log || true
}

hang() {
	mali_load -t 4 -n 1 -H 1 2>>floods.log || true
}

keep_busy() {
	exec mali_load -t 4 -n 1000000 -u 20000 -d 4
}

# drm_sched_fini() leaks the jobs that are still in flight.
unbind_when_still() {
	drain_floods
	unbind
}

# If panfrost is given a job just as it begins a reset, it may signal the job without running it.
# That leaves a hole in the numbers of the jobs that the model has run.
skipped_jobs() {
	awk '{ sub(/.*=/, "", $3); last[$2] = $3 + 0 > last[$2] ? $3 + 0 : last[$2]; ran++ }
		END { for (context in last) all += last[context]; print all - ran }' "$MODEL/jobs"
}

# And a job that ends while the reset is under way gets an error from the scheduler.
failed_by_driver() {
	echo $(($(field "$DEBUGFS/engines" errors) - $(field "$MODEL/engines" errors)))
}

allow_for_driver() {
	local skipped failed

	[ "$GPU $1" = "mali-panfrost hang" ] || return 0
	skipped=$(skipped_jobs) failed=$(failed_by_driver)
	note "$GPU: the driver skipped $skipped jobs, and failed $failed"
	between "the reset struck only jobs in the slots" "$failed" 0 4
	true_jobs=$((true_jobs + skipped - failed))
}

# Only the test kernel has the device tree that gives panfrost its steps. A floor holds the top one.
check_clock() {
	echo 800000000 >/sys/class/devfreq/mali.0/min_freq
	mali_load -n 2
	echo 1 >"$DEBUGFS/reset"
	mali_load -n 10 -u 10000 -d 2
	equal "the clock is the one that devfreq chose" "$(total khz)" 800000
	within "and it gives the cycles" "$(field "$DEBUGFS/engines" cycles)" \
		$(($(field "$DEBUGFS/engines" busy_ns) * 8 / 10)) 0.1
}

guest() {
	share_cpus
	begin_stress
	[ "$GPU:$KERNEL" != mali-panfrost:test ] || check_clock
	stress "$(size 30 3000)" 1000000 125 fault hang kill_floods unbind_when_still
	end_stress
	no_leaks
}

check() {
	check_stress
}
