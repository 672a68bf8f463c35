# SPDX-License-Identifier: GPL-2.0
# Clocks, cycles and ceilings from devfreq, against the changes that a fixture logged.
kernels="6.12"
more_kernels="test 6.1 5.10 7.3 arm64 armhf"
vm="--icount --cpus 1"
fixtures="devfreq sched utgard"

. "$TOP/kmod/tests/guest/lib/devfreq.sh"
. "$TOP/kmod/tests/guest/lib/sched.sh"
. "$TOP/kmod/tests/guest/lib/utgard.sh"

DEV=mali-utgard.0

# cooling_state 0|1. The fixture has no cooling device on 7.3; max_freq sets the same limit.
cooling_state() {
	if [ "$KERNEL" = 7.3 ]; then
		echo $(($1 * 400))000000 >/sys/class/devfreq/$DEV/max_freq
	else
		echo "$1" >"$(dirname "$(grep -l devfreq /sys/class/thermal/cooling_device*/type)")/cur_state"
	fi
}

# One job at 200, 800, 400 (throttled), 800 and 100 MHz. It is the GPU's first.
changes_in_mid_job() {
	trace-cmd start -e gpuprof
	utgard 'fail 0 0 1'
	sleep 0.1
	echo 800 >"$CLOCK/want_mhz"
	sleep 0.15
	cooling_state 1
	snapshot hot
	sleep 0.2
	cooling_state 0
	sleep 0.1
	echo 100 >"$CLOCK/want_mhz"
	sleep 0.1
	utgard finish wait
	measure run
	cat "$CLOCK/changes" >changes
	trace-cmd extract -o trace.dat >record.log 2>&1
}

ceilings() {
	local limit=/sys/class/devfreq/$DEV/max_freq

	echo 300000000 >$limit
	equal "a limit between steps allows the lower, and shows though the clock stays" \
		"$(clock_of $DEV)" "100000 200000 800000"
	echo 1000000 >$limit
	equal "a limit below all steps allows the lowest" "$(clock_of $DEV)" "100000 100000 800000"
	echo 0 >$limit
	equal "lifting it restores the ceiling" "$(clock_of $DEV)" "100000 800000 800000"
	echo 800 >"$CLOCK/disable_mhz"
	equal "a disabled step lowers the ceiling" "$(clock_of $DEV)" "100000 400000 800000"

	trace-cmd start -e gpuprof
	sleep 3.5
	at_least "an unchanged clock is traced each second" \
		"$(grep -c "gpuprof_freq: dev=$DEV khz=100000 max_khz=400000" "$TRACEFS/trace")" 3
}

# On 5.10 a scheduler does not know its device, which therefore has no clock.
another_backend() {
	load sched
	scale fxgpu.0
	sleep 1.5
	echo 400 >"$CLOCK/want_mhz"
	fx 'flood 0 0 20000 10' 'flood 1 0 20000 10' wait
	wait_until nothing_in_flight
	if [ "$KERNEL" != 5.10 ]; then
		within "a drm_sched device, scaled after gpuprof was loaded, has its cycles" \
			"$(field "$DEBUGFS/engines" cycles dev=fxgpu.0)" \
			$(($(field "$TRUTH/engines" busy_ns dev=fxgpu.0) * 4 / 10)) 1
	fi
	equal "and one that is not scaled has none" "$(grep -v "dev=$DEV\|dev=fxgpu.0" "$DEBUGFS/engines" |
		field - cycles)" 0
}

guest() {
	load utgard
	scale $DEV
	load gpuprof job_timeout_s=0
	contains "the clock is found" "$(grep ^devfreq: "$DEBUGFS/backends")" "has the clock of $DEV"
	equal "a device that has run no job is not listed" "$(cat "$DEBUGFS/devices")" ""
	changes_in_mid_job
	ceilings

	unload devfreq
	contains "the devfreq device can go" "$(grep ^devfreq: "$DEBUGFS/backends")" "no device scales"
	another_backend
	unload gpuprof
	echo 200 >"$CLOCK/want_mhz"
	unload devfreq
}

# true_ns [KHZ]: the job's time at that clock. With no clock, its cycles.
true_ns() {
	awk -v want="${1-}" -v began="$(field run/true-engines began_ns)" \
		-v ended="$(field run/true-engines ended_ns)" '
		function add(to) {
			if (from < began) from = began
			if (to > ended) to = ended
			if (to > from) sum += (to - from) * (want ? khz == want : khz / 1e6)
		}
		NR > 1 { add($1) }
		{ from = $1; khz = $2 }
		END { add(ended); printf "%.0f\n", sum }' changes
}

clock_in_report() {
	jq ".devices[0].clock | $1" report.json
}

check() {
	local khz

	report --json trace.dat >report.json 2>warnings
	equal "the job counts once" "$(field run/engines jobs) $(jq '.devices[0].engines[0].jobs' report.json)" "1 1"
	within "the engine's cycles" "$(field run/engines cycles)" "$(true_ns)" 1
	within "the process's cycles" "$(field run/clients cycles)" "$(true_ns)" 1
	within "the report's cycles" "$(jq '.devices[0].engines[0].cycles' report.json)" "$(true_ns)" 1
	for khz in 100000 200000 400000 800000; do
		at_least "the job ran at $khz kHz" "$(true_ns $khz)" 5e7
		within "busy time at $khz kHz" "$(field run/clocks busy_ns khz=$khz)" "$(true_ns $khz)" 1
		within "and in the report" "$(clock_in_report ".times[] | select(.khz == $khz) | .busy_ns")" \
			"$(true_ns $khz)" 1
	done

	contains "the summary shows the cooling device's ceiling" "$(cat hot/summary)" \
		"clock: 400 MHz; throttled: the ceiling is 400 MHz of 800"
	lacks "and not once it is lifted, though the clock is low" "$(cat run/summary)" throttled
	within "the report's time under a lowered ceiling" "$(clock_in_report .throttled_ns)" \
		"$(true_ns 400000)" 1
	equal "its lowest ceiling and top step, and no assumed clock" \
		"$(clock_in_report '[.lowest_ceiling_khz, .top_khz, .assumed_ns] | join(" ")')" '"400000 800000 0"'
	contains "it warns of the throttling" "$(cat warnings)" "ceiling was lowered, as far as 400 MHz"
	contains "and its text says so" "$(report trace.dat 2>/dev/null)" "throttled for"
}
