# SPDX-License-Identifier: GPL-2.0
# Which requests are page flips, and when each is shown, on a KMS driver that is not a GPU's.
kernels="test"
clients="flips"
# By a busy host's clock, a refresh can come in the probe on the ioctl's return, and so go unseen.
vm="--icount --cpus 2"

# flips_of KIND: print how many of 10 such requests were flips, and how many were shown.
flips_of() {
	local count

	echo 1 >"$DEBUGFS/reset"
	echo >"$TRACEFS/trace"
	flips "$1" 10 >"$1.events" || return
	cat "$TRACEFS/trace" >"$1.txt"
	count=$(field "$DEBUGFS/displays" flips)
	echo "${count:-0} $(grep -c gpuprof_flip_shown: "$1.txt")"
}

guest() {
	local kind

	load gpuprof
	modprobe vkms enable_cursor=1 enable_overlay=1
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	for kind in legacy blocking nonblocking set-plane overlay; do
		equal "$kind requests are flips, and are shown" "$(flips_of $kind)" "10 10"
	done
	contains "the summary gives an FPS" "$(cat "$DEBUGFS/summary")" FPS
	for kind in test-only unchanged refused cursor; do
		equal "$kind requests are not" "$(flips_of $kind)" "0 0"
	done
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	unload gpuprof
}

check() {
	local kind

	for kind in legacy nonblocking; do
		equal "$kind: each flip has the refresh and the time that the program was told" \
			"$(sed -n 's/.* seq=\([0-9]*\) shown_ns=\([0-9]*\)... .*/\1 \2/p' $kind.txt)" \
			"$(cat $kind.events)"
	done
	for kind in legacy blocking nonblocking; do
		equal "$kind: each has the mode's period" "$(grep -c ' period_ns=20000000 flags=0$' $kind.txt)" 10
		at_least "$kind: the program's waits for them are for the display" \
			"$(grep -c 'reason=display .* comm=flips$' $kind.txt)" 5
	done
}
