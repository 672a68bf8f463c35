# SPDX-License-Identifier: GPL-2.0
# Each allocation that gpuprof causes as it starts fails in turn, and with it each
# registration of a tracepoint, a kprobe or a file. Loading then fails cleanly, or
# gives what it can and says what is missing.
kernels="test"
fixtures="sched"
clients="fail_load"

. "$TOP/kmod/tests/guest/lib/sched.sh"
vm=$safety_vm

failslab=/sys/kernel/debug/failslab

# Only allocations under one of these functions fail, which spares the module loader's
# own. The long form fails all under the first, and so under the rest; the short form
# goes on under each until a failure matters, as those of the kernel's checkers do not.
prepare() {
	local name

	for name in do_one_initcall $(size 'tracepoint_probe_register register_kretprobe debugfs_create_file' ''); do
		awk -v name="$name" 'start && $1 != start { print "0x" start, "0x" $1; exit }
			$3 == name { start = $1 }' "$KERNEL_DIR/build/System.map"
	done >ranges
}

# Print what there is of gpuprof in the kernel.
remains() {
	local path

	for path in /sys/module/gpuprof "$DEBUGFS" "$TRACEFS/events/gpuprof"; do
		[ ! -e "$path" ] || echo "$path"
	done
	while read -r path; do
		echo "$path"
	done </sys/kernel/debug/kprobes/list
}

# Print what a gpuprof that has loaded lacks, by its own account.
condition() {
	local backends

	if [ ! -e "$DEBUGFS" ]; then
		dmesg -c | grep -q 'gpuprof: no debugfs files' && echo no-debugfs || echo silent
		return
	fi
	backends=$(cat "$DEBUGFS/backends")
	case $backends in
	*"drm_sched: not attached: the kernel refused a hook; attaching to "*) echo no-tracepoint ;;
	*"kms: not attached: the kernel refused a hook; attaching to "*) echo no-kprobe ;;
	*"; attaching to "*" failed "*) echo no-optional-hook ;;
	"$whole") [ -e "$DEBUGFS/reset" ] && echo whole || echo silent ;;
	*) echo silent && echo "$backends" >>silent ;;
	esac
}

# fail_each START END
fail_each() {
	local n outcome result

	echo "$1" >$failslab/require-start
	echo "$2" >$failslab/require-end
	for n in $(seq 1000); do
		outcome=$(fail_load "$n" /run/gpuprof.ko)
		result=${outcome% *}
		if [ "$result" = loaded ]; then
			result=$(condition)
			unload gpuprof
		fi
		echo "$n $result" >>outcomes
		remains >>left
		[ "${outcome#* }" = injected ] || break
		[ -n "$GPUPROF_SOAK" ] || [ "$result" = whole ] || [ "$result" = no-optional-hook ] || break
	done
}

guest() {
	local start end

	load sched
	load gpuprof
	whole=$(cat "$DEBUGFS/backends")
	unload gpuprof
	cp "$MODULES/gpuprof.ko" /run/
	echo 32 >$failslab/stacktrace-depth
	echo N >$failslab/ignore-gfp-wait
	echo 0 >$failslab/verbose
	while read -r start end; do
		fail_each "$start" "$end"
	done <"$OUT/ranges"

	load gpuprof
	counts_exactly "after all that, it loads and counts"
	unload gpuprof
	unload sched
	no_leaks
}

check() {
	local outcome

	note "$(cut -d' ' -f2 outcomes | sort | uniq -c | xargs)"
	for outcome in ENOMEM no-tracepoint no-kprobe no-optional-hook no-debugfs; do
		at_least "loads that ended in $outcome" "$(grep -c " $outcome\$" outcomes)" 1
	done
	equal "there is no other error, and no silent loss" \
		"$(grep -vE ' (ENOMEM|whole|no-.*)$' outcomes)" ""
	equal "nothing is ever left behind" "$(cat left)" ""
}
