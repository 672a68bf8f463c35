#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016 # the guest's shell expands these
# scripts/vm passes on its command's result, and fails when the kernel does.
. "$TOP/scripts/lib/tap.sh"

vm() {
	"$TOP/scripts/vm" --kernel test "$@"
}

mkdir "a, b"
exits "the command's status comes back" 7 vm --write "a, b" -- \
	sh -c 'echo "$1"; touch lost "a, b/kept"; ls /sys/class/net >"a, b/net"; exit 7' - "it's \$x"
equal "arguments arrive as they were given" "$output" "it's \$x"
equal "only a folder under --write changes" "$(find . -name lost -o -name kept)" "./a, b/kept"
equal "the guest has no network device" "$(cat "a, b/net")" lo

exits "a warning in the kernel's log fails a command that succeeded" 125 \
	vm --busybox -- sh -c 'echo "<4>WARNING: possible recursive locking detected" >/dev/kmsg'
contains "the warning is shown" "$output" "recursive locking"
warn='printf "<4>%s\n" "WARNING: suspicious RCU usage" driver.c:1 >/dev/kmsg'
exits "a known fault is no failure" 0 vm --busybox --known driver.c:1 -- sh -c "$warn"
exits "but the next is" 125 vm --busybox --known driver.c:1 -- \
	sh -c "$warn; echo '<4>BUG: another' >/dev/kmsg"
unwind="printf '<4>%s\\n' \"WARNING: kernel stack regs at 1 in a:2 has bad 'bp' value 3\""
exits "a stack that cannot be unwound is a failure" 125 vm --busybox -- \
	sh -c "$unwind '4: ffffffffa002e4d8 (probe+0x1/0x2 [gpuprof])' \
		'5: ffffffffffffffff (0xffffffffffffffff)' >/dev/kmsg"
exits "unless it ends in a kprobe's nameless code" 0 vm --busybox -- \
	sh -c "$unwind '4: ffffffffa002e4d8 (0xffffffffa002e4d8)' >/dev/kmsg"
exits "a panic is a failure" 125 vm --busybox -- sh -c 'echo c >/proc/sysrq-trigger'
exits "a guest that hangs is stopped" 124 vm --timeout 1 -- sleep 1000
exits "the checkout can be hidden" 0 vm --hide-checkout -- test ! -e "$TOP/scripts"
exits "an unknown kernel is refused" 1 "$TOP/scripts/vm" --kernel 6.10 true
contains "with the names that there are" "$output" "6.12-rt"
finish
