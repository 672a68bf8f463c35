# SPDX-License-Identifier: GPL-2.0
# A GPU whose work passes no hook is named, and never shown as idle: from the module's files
# through gpuprof-record to the report. The fixtures take the drivers' names.
kernels="6.12"
more_kernels="6.1 7.3"
vm="--icount --cpus 1"
fixtures="sched sched_vendor"
guest_tools=yes

VENDOR=/sys/module/gpuprof_fx_sched_vendor/parameters

# look NAME [COMMAND...]: keep what each tool says of the machine.
look() {
	local name="$1"

	shift
	snapshot "$name"
	gpuprof-record --doctor >"$name/doctor" 2>&1 || true
	gpuprof-record --no-probes --text -o "$name/trace" -- sh -c "${*:-:}; sleep 0.3" 2>"$name/log"
}

# named DRIVER REASON [PARAMETER...]: a GPU of that driver is there before gpuprof.
named() {
	local driver="$1" reason="$2"

	shift 2
	load sched_vendor "bind=$driver"
	load gpuprof "$@"
	equal "$driver: the reason is $reason" "$(cat "$DEBUGFS/unseen")" \
		"dev=$driver.9 driver=$driver reason=$reason"
	contains "the summary has no idle GPU" "$(head -n 1 "$DEBUGFS/summary")" \
		"$driver.9 ($driver) may be busy with work that cannot be seen"
	: >"$TRACEFS/trace"
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	sleep 0.3
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	contains "nor has a short recording" "$(cat "$TRACEFS/trace")" \
		"gpuprof_unseen: dev=$driver.9 driver=$driver reason=$reason"
	[ "$driver" != radeon ] || look radeon
	unload gpuprof
	unload sched_vendor
}

rocm() {
	load sched driver=amdgpu names=gfx_0.0.0,comp_1.0.0,sdma0
	load sched_vendor
	load gpuprof
	echo 0 >$VENDOR/rocm
	contains "amdgpu with no ROCm process has no unseen work" "$(cat "$DEBUGFS/backends")" \
		"no GPU is known to have work that cannot be seen"
	echo 1 >$VENDOR/rocm
	wait_until grep -q reason=rocm "$DEBUGFS/unseen"
	look rocm "printf '%s\n' 'flood 0 0 1000 5' wait >/dev/gpuprof_fx"
	echo 0 >$VENDOR/rocm
	sleep 3
	contains "with one it has, also after its exit" "$(cat "$DEBUGFS/unseen")" \
		"dev=amdgpu.1 driver=amdgpu reason=rocm"
	echo 1 >"$DEBUGFS/reset"
	equal "until a reset" "$(cat "$DEBUGFS/unseen")" ""
	unload sched
}

push_buffers() {
	load sched driver=nouveau names=nouveau_sched,nouveau_sched,nouveau_sched
	sleep 3
	echo 1 >"$DEBUGFS/reset"
	equal "nouveau has no unseen work by itself" "$(cat "$DEBUGFS/unseen")" ""
	echo 1 >$VENDOR/pushbuf
	contains "but after a push buffer" "$(cat "$DEBUGFS/backends")" \
		"nouveau.0 (nouveau) may be busy with work that cannot be seen: a process uses push buffers"
}

guest() {
	named radeon driver
	named nvidia driver
	named vc4_v3d driver
	named mali detached
	named mali-utgard detached kprobes=0
	rocm
	push_buffers
}

# one_line FILE: undo the wrapping of paragraphs.
one_line() {
	tr -s ' \n' ' ' <"$1"
}

# all_say NAME DEVICE WORDS_OF_THE_REPORT
all_say() {
	contains "$1: backends names the GPU" "$(grep ^unseen: "$1/backends")" "$2 ("
	contains "$1: so does --doctor" "$(one_line "$1/doctor")" "$2: gpuprof cannot see"
	contains "$1: and the recorder" "$(one_line "$1/log")" "$2: gpuprof cannot see"
	report "$1/trace" >"$1/report" 2>&1
	contains "$1: and the report" "$(one_line "$1/report")" "$3"
}

check() {
	all_say radeon radeon.9 "cannot show the jobs of the radeon driver on radeon.9"
	lacks "radeon: the report gives it no load" "$(cat radeon/report)" "0.0%"
	all_say rocm amdgpu.0 "amdgpu.0: no event shows"
	equal "rocm: the jobs that pass the scheduler still count" \
		"$(report --json rocm/trace 2>/dev/null | jq '[.devices[].engines[].jobs] | add')" 5
}
