# SPDX-License-Identifier: GPL-2.0
# debugfs is for root alone and refuses junk. With kprobes turned off, or the kernel
# locked down, gpuprof gives what it can.
kernels="6.1"
more_kernels="7.3"
vm="--icount"
fixtures="sched"

. "$TOP/kmod/tests/guest/lib/sched.sh"

bad_parameters() {
	local parameter

	for parameter in max_jobs=0 max_jobs=4000000000 max_devices=65 max_devices=many; do
		exits "$parameter is refused" 1 insmod "$MODULES/gpuprof.ko" $parameter
		contains "and the log names it" "$(dmesg | tail -n 1)" "${parameter%=*}"
	done
}

root_only() {
	# Some systems open debugfs to all, so its own mode must not be the only guard.
	chmod 755 /sys/kernel/debug
	# shellcheck disable=SC2016 # for the inner shell
	setpriv --reuid 65534 --regid 65534 --clear-groups sh -c '
		for file in "$0"/*; do
			echo tried
			! true <"$file" || echo "read $file"
			! true >"$file" || echo "wrote $file"
		done' "$DEBUGFS" >stranger 2>/dev/null
	at_least "another user tried each file" "$(grep -c tried stranger)" 9
	equal "and could open none" "$(grep -v tried stranger)" ""
}

junk() {
	local file text taken=

	for file in enable reset summary backends engines clients cgroups devices displays clocks; do
		for text in '\n' 2 -1 10 01 '1 1' yes '1\0' '\0' '\0377' '1\n1' "1$(printf %5000s '')"; do
			! printf %b "$text" 2>/dev/null >"$DEBUGFS/$file" || taken="$taken $file:$text"
		done
	done
	! echo 0 2>/dev/null >"$DEBUGFS/reset" || taken="$taken reset:0"
	equal "junk is refused by every file" "$taken" ""
	equal "and changes nothing" \
		"$(cat "$DEBUGFS/enable") $(total epoch dev=fxgpu.0) $(total finished)" "1 0 10"
}

# Nothing can be loaded after this, nor can it be undone.
locked_down() {
	mount -t securityfs securityfs /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	trace-cmd record -e gpuprof -o locked.dat sh -c \
		'printf "flood 0 0 100 7\nwait\n" >/dev/gpuprof_fx' >record.log 2>&1
	contains "locked down, the summary can be read" "$(cat "$DEBUGFS/summary")" fxgpu.0
	equal "and the figures" "$(total finished)" 17
	exits "but reset cannot be written" 2 sh -c "echo 1 >$DEBUGFS/reset"
	contains "and the kernel says why" "$(dmesg | tail -n 3)" "debugfs access is restricted"
}

guest() {
	bad_parameters
	load gpuprof kprobes=0
	load sched
	contains "with no kprobes, a backend that needs them says so" \
		"$(grep ^kms: "$DEBUGFS/backends")" "not attached: kprobes are turned off"
	equal "none is registered" "$(cat /sys/kernel/debug/kprobes/list)" ""
	counts_exactly "and one that needs none counts"
	root_only
	junk
	locked_down
}

check() {
	equal "locked down, a recording has every job" "$(jobs_in locked.dat)" 7
}
