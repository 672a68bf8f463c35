# SPDX-License-Identifier: GPL-2.0
# Each allocation that gpuprof causes as it starts fails in turn, and with it each
# registration of a tracepoint, a kprobe or a file. Loading then fails cleanly, or
# gives what it can and says what is missing.
kernels="test"
vm="--busybox --cpus 2 --kvm-or-icount --memory 320 --append kmemleak=on"
fixtures="sched"
clients="fail_load"

. "$TOP/kmod/tests/guest/lib/sched.sh"

# The short form tries the first few, where the tables are made, and then a sample.
stride=$(size 3 1)

# Spare the module loader's own allocations.
fail_only_in_init() {
	local failslab=/sys/kernel/debug/failslab

	# shellcheck disable=SC2046 # the function's address, and the next one's
	set -- $(grep -m 1 -A 1 ' do_one_initcall$' /proc/kallsyms | cut -d' ' -f1)
	echo "0x$1" >$failslab/require-start
	echo "0x$2" >$failslab/require-end
	echo 32 >$failslab/stacktrace-depth
	echo N >$failslab/ignore-gfp-wait
	echo 0 >$failslab/verbose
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
	*"drm_sched: not attached"*"attaching to d"*" failed (-ENOMEM)"*) echo no-tracepoint ;;
	*"failed (-ENOMEM)"*) echo no-hook ;;
	"$whole") [ -e "$DEBUGFS/reset" ] && echo whole || echo silent ;;
	*) echo silent && echo "$backends" >>silent ;;
	esac
}

guest() {
	local n=0 outcome=

	load sched
	load gpuprof
	whole=$(cat "$DEBUGFS/backends")
	unload gpuprof
	cp "$MODULES/gpuprof.ko" /run/
	fail_only_in_init

	while [ "${outcome#* }" != untouched ]; do
		n=$((n < 4 ? n + 1 : n + stride))
		outcome=$(fail_load $n /run/gpuprof.ko)
		if [ "${outcome% *}" = loaded ]; then
			echo "$n $(condition)" >>outcomes
			unload gpuprof
		else
			echo "$n ${outcome% *}" >>outcomes
		fi
		remains >>remains
	done

	load gpuprof
	counts_exactly "after all that, it loads and counts"
	unload gpuprof
	unload sched
	no_leaks
}

check() {
	local outcome

	note "$(cut -d' ' -f2 outcomes | sort | uniq -c | xargs)"
	for outcome in ENOMEM no-tracepoint no-debugfs; do
		at_least "loads that ended in $outcome" "$(grep -c " $outcome\$" outcomes)" 1
	done
	equal "there is no other error, and no silent loss" \
		"$(grep -vE ' (ENOMEM|whole|no-.*)$' outcomes)" ""
	equal "nothing is ever left behind" "$(cat remains)" ""
}
