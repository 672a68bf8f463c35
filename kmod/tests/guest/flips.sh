# SPDX-License-Identifier: GPL-2.0
# Which requests are page flips, on a KMS driver that is not a GPU's.
kernels="test"
clients="flips"

# flips_of KIND: print how many of 10 such requests were flips.
flips_of() {
	local count

	echo 1 >"$DEBUGFS/reset"
	flips "$1" 10 || return
	count=$(field "$DEBUGFS/displays" flips)
	echo "${count:-0}"
}

guest() {
	local kind

	load gpuprof
	modprobe vkms enable_cursor=1
	for kind in legacy blocking nonblocking; do
		equal "$kind requests are flips" "$(flips_of $kind)" 10
	done
	contains "the summary gives an FPS" "$(cat "$DEBUGFS/summary")" FPS
	for kind in test-only unchanged refused cursor; do
		equal "$kind requests are not" "$(flips_of $kind)" 0
	done
	unload gpuprof
}
