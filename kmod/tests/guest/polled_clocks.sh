# SPDX-License-Identifier: GPL-2.0
# The clock of Debian's own i915 and xe, on the software GPU, against the drivers' sysfs files.
kernels="6.12"
more_kernels="7.3"
gpus="intel-skl intel-adl-xe"
vm="--icount"

# khz I915_FILE XE_FILE
khz() {
	cat /sys/class/drm/card*/"$1" /sys/class/drm/card*/device/tile0/gt0/freq0/"$2" 2>/dev/null |
		awk '{ print $1 * 1000 }'
}

figure() {
	field "$DEBUGFS/devices" "$1"
}

has_clock() {
	[ "$(figure khz)" -gt 0 ]
} 2>/dev/null

guest() {
	load gpuprof
	intel_load -n 40 -u 100000 -d 2 &
	sleep 3
	wait_until has_clock
	equal "a busy GPU has the driver's clock, ceiling and highest step" \
		"$(figure khz) $(figure max_khz) $(figure top_khz)" \
		"$(khz gt_act_freq_mhz act_freq) $(khz gt_max_freq_mhz max_freq) $(khz gt_RP0_freq_mhz rp0_freq)"
	wait
	at_least "its jobs have cycles" "$(field "$DEBUGFS/engines" cycles)" 1e8
	contains "and none of its work is unseen" "$(cat "$DEBUGFS/backends")" "no GPU is known to have work"
}
