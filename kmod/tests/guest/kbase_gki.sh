# SPDX-License-Identifier: GPL-2.0
# A build for Android's GKI, which does not export register_tracepoint_module_notifier
# among others, still hooks a kbase that was loaded before it, and has its clock.
kernels="6.12"
more_kernels="5.10 arm64"
vm="--icount --cpus 1"
fixtures="devfreq kbase"
make_args="GPUPROF_GKI=y"

. "$TOP/kmod/tests/guest/lib/devfreq.sh"
. "$TOP/kmod/tests/guest/lib/kbase_fixture.sh"

UNEXPORTED="tracepoint_module_notifier trace_get_event_file trace_put_event_file kernfs_find_and_get_ns
	class_interface_register devfreq_register_notifier devfreq_unregister_notifier
	mul_u64_u64_div_u64 seq_pad strscpy_pad sprint_symbol_no_offset"

clock_is() {
	[ "$(clock_of mali.0)" = "$1" ]
}

polled_clock() {
	scale mali.0 polling_ms=50
	wait_until clock_is "200000 800000 800000"
	echo 800 >"$CLOCK/want_mhz"
	echo 400000000 >/sys/class/devfreq/mali.0/max_freq
	wait_until clock_is "400000 400000 800000"
	pass "the clock and its ceiling come from devfreq's polls"
	unload devfreq
}

guest() {
	load kbase
	load gpuprof
	contains "it attaches by kprobes" "$(backend_line)" "kprobe kbase_job_hw_submit"
	three_processes gki "$PREEMPTIONS"
	polled_clock
	unload kbase
	load kbase
	mali "atom 0 1000" "wait 0"
	equal "it follows the driver's reload" "$(total finished)" 301
	unload gpuprof

	load gpuprof kprobes=0
	contains "without kprobes it says that it must come first" "$(backend_line)" \
		"only if gpuprof is loaded first"
	unload kbase
	load kbase
	contains "and then finds the tracepoint" "$(backend_line)" "through tracepoint mali_job_slots_event"
	unload kbase
	contains "the driver unloads from under its tracepoint" "$(backend_line)" "not attached"
	equal "and the kernel finds no probe left on it" "$(dmesg | grep 'WARNING.*tracepoint')" ""
}

check() {
	local imports symbol

	imports=$(readelf -sW "$MODULES/gpuprof.ko" | awk '$7 == "UND" { print $8 }')
	contains "the module imports kprobes" "$imports" register_kprobe
	for symbol in $UNEXPORTED; do
		lacks "and not $symbol" "$imports" "$symbol"
	done
	check_run gki "jobs preemptions busy_ns wait_ns" "jobs busy_ns wait_ns"
	within "the summary's mean run, in ms" "$(awk '$1 == "js0" { print $4 }' gki/summary)" \
		"$(($(field gki/engines busy_ns engine=js0) / $(field gki/engines jobs engine=js0)))e-6" 1
	equal "and its columns line up" "$(grep -cE '^  js[0-2] {12}[ 0-9]{8}[0-9] ' gki/summary)" 3
}
