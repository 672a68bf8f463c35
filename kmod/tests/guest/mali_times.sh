# SPDX-License-Identifier: GPL-2.0
# The kernel's panfrost and lima on the software Mali: a table of what really ran against debugfs,
# and against the report on a recording of gpuprof's events alone.
kernels="6.12"
gpus="mali-panfrost mali-lima"
vm="--icount --busybox"

. "$TOP/kmod/tests/guest/lib/mali.sh"

guest() {
	load gpuprof
	mali_load -e 01
	cp "$DEBUGFS/summary" .
	run_scenes
	unload gpuprof
}

check() {
	check_scenes
	contains "$GPU: the summary says what the engines do" "$(grep -E '^  (js0|pp) ' summary)" fragment
	contains "$GPU: both of them" "$(grep -E '^  (js1|gp) ' summary)" "vertex, tiler"
}
