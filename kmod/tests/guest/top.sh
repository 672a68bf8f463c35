# SPDX-License-Identifier: GPL-2.0
# gpuprof-top against the module, on work whose true length the fixture measured.
kernels="6.12"
more_kernels="6.1 7.3"
vm="--gpu kms --icount"
fixtures="sched"
clients="flips presents stub_vulkan"
guest_tools=yes

. "$TOP/kmod/tests/guest/lib/pmu.sh"

idle() {
	[ "$(field "$DEBUGFS/engines" in_flight)" = 0 ]
}

has_lines() {
	[ "$(wc -l <"$1")" -ge "$2" ]
}

ends_well() {
	local status=0

	wait "$top" || status=$?
	equal "$1" $status 0
}

# A Vulkan program with two swapchains, one of which it presents every other frame.
watch_program() {
	printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s", "api_version": "1.0.0"}}' \
		"$BIN/stub_vulkan" >icd.json
	VK_ICD_FILENAMES=$PWD/icd.json presents 100000 &
	program=$!
	wait_until grep -q stub_vulkan /proc/$program/maps
	gpuprof-top --json -d 0.3 -p $program >program.json 2>program.log &
	top=$!
	wait_until has_lines program.json 3
	kill $program
	wait $program || true
	ends_well "it ends with the program that it watches"
	equal "and removes its probes" "$(cat "$TRACEFS/uprobe_events"; ls "$TRACEFS/instances")" ""
}

watch_display() {
	gpuprof-top --json -d 0.2 >display.json &
	top=$!
	wait_until test -s display.json
	flips legacy 20 >/dev/null
	sleep 2
	flips legacy 20 >/dev/null
	wait_until has_lines display.json $(($(wc -l <display.json) + 2))
	kill $top
	ends_well "it watches a display with no program named"
}

# shellcheck disable=SC2154 # exits sets $output
guest() {
	exits "without the module it fails" 1 gpuprof-top -n 1
	contains "and says what to do" "$output" "load gpuprof.ko"
	load gpuprof
	load sched
	exits "without root it fails" 1 setpriv --reuid 65534 "$(command -v gpuprof-top)" -n 1
	contains "and says what to do" "$output" "use sudo"

	fx 'job 0 0 100' 'job 0 1 100' wait
	cp "$TRUTH/engines" truth.before
	gpuprof-top --json -d 0.2 >work.json &
	top=$!
	wait_until test -s work.json
	(
		printf '\033[1m a,"b' >/proc/self/comm
		exec 3>/dev/gpuprof_fx
		echo flood 0 0 5000 100 >&3
		echo flood 0 1 2000 100 >&3
		echo wait >&3
	)
	wait_until idle
	# Two more updates, so that one began after the work.
	wait_until has_lines work.json $(($(wc -l <work.json) + 2))
	kill $top
	ends_well "a signal ends it cleanly"
	cp "$TRUTH/engines" truth.after
	gpuprof-top --prometheus -d 0.01 >gpu.prom

	watch_program

	echo hang 0 0 >/dev/gpuprof_fx
	fake_pmu gfx vcs1
	gpuprof-top --json -d 0.2 -n 1 >hung.json
	gpuprof-top -d 0.1 -n 1 >hung.txt
	TERM=vt100 script -qec 'stty cols 100 rows 30; gpuprof-top -d 0.1 -n 1' hung.screen >/dev/null
	fx 'reset 0'
	watch_display
}

# sum ENGINE KEY: a rate of the first device's, added up over all intervals.
sum() {
	jq -s "[.[].devices[] | select(.name == \"fxgpu.0\") |
		.interval_s * (.engines[] | select(.name == \"$1\").$2)] | add" work.json
}

check() {
	for engine in gfx compute; do
		busy_ns=$(($(field truth.after busy_ns dev=fxgpu.0 engine=$engine) -
			$(field truth.before busy_ns dev=fxgpu.0 engine=$engine)))
		within "$engine's jobs" "$(sum $engine jobs_per_s)" 100 1
		within "$engine's busy time" "$(sum $engine 'busy_pct * 1e7')" "$busy_ns" 3
	done
	within "the process's GPU time, under its own name" \
		"$(jq -s '[.[].devices[0] | .interval_s * (.processes[] |
			select(.comm == "\u001b[1m a,\"b").gpu_ms_per_s)] | add' work.json)" \
		"$(jq -n "($(sum gfx busy_pct) + $(sum compute busy_pct)) * 10")" 2
	at_least "overlap" "$(jq -s '[.[].devices[0].overlap_pct] | max' work.json)" 20
	contains "Prometheus has the totals" "$(cat gpu.prom)" \
		'gpuprof_engine_jobs_total{dev="fxgpu.0",engine="gfx"} 101'

	fps=$(jq -sc '[.[2].streams[].fps] | sort' program.json)
	between "-p: the FPS of a program that sleeps 2 ms a frame" "$(echo "$fps" | jq '.[1]')" 400 500
	within "-p: its other swapchain has half of that" "$(echo "$fps" | jq '.[1] / .[0]')" 2 2

	between "a display's longest frame, in ms" \
		"$(jq -s '[.[].devices[].displays[].longest_ms] | max' display.json)" 2000 4000

	gfx='.devices[0].engines[] | select(.name == "gfx")'
	within "a job that is still running is busy" "$(jq "$gfx.busy_pct" hung.json)" 100 1
	equal "and in the queue" "$(jq "$gfx.queue_depth" hung.json)" 1
	within "the PMU's figure is beside it" "$(jq "$gfx.pmu_busy_pct" hung.json)" 100 3
	contains "an engine that only the PMU knows has a line" "$(cat hung.txt)" "name=vcs1 pmu_busy_pct="
	contains "the screen has the PMU's column" "$(cat hung.screen)" "PMU%"
}
