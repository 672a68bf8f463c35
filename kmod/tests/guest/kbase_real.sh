# SPDX-License-Identifier: GPL-2.0
# The kbase backend on Arm's own driver. Its no-hardware model ends each job at
# once, so this checks counts and owners, and the fixtures check times.
kernels="6.1"
clients="kbase_atoms"

. "$TOP/kmod/tests/guest/lib/kbase.sh"
. "$TOP/kmod/tests/guest/lib/kbase_fixture.sh"

prepare() {
	[ -n "$KBASE_KO$KBASE_CSF_KO" ] || skip_all "neither KBASE_KO nor KBASE_CSF_KO is given"
}

# Print how many jobs in the trace ended, for each process and slot.
traced_jobs() {
	grep gpuprof_job_complete: "$TRACEFS/trace" | grep -c " engine=$2 .* tgid=$1 "
}

# three_clients HOW: 300 atoms, and a different number for each process and slot.
three_clients() {
	local tgid js

	echo 1 >"$DEBUGFS/reset"
	: >"$TRACEFS/trace"
	echo 1 >"$TRACEFS/events/gpuprof/enable"
	{
		kbase_atoms 50 30 10 &
		kbase_atoms 20 45 35 &
		kbase_atoms 15 40 55 &
		wait
	} | cat >"$1.atoms"
	wait_until nothing_in_flight
	snapshot "$1"
	note "$(backend_line)" "$(cat "$1.atoms")"

	equal "$1: the driver ran 300 atoms, and each is counted once" \
		"$(total queued) $(total finished dev=mali.0) $(total dropped) $(total unmatched)" "300 300 0 0"
	for js in js0 js1 js2; do
		equal "$1: $js has $(field "$1.atoms" $js)" "$(field "$1/engines" jobs engine=$js)" \
			"$(field "$1.atoms" $js)"
	done
	sed 's/tgid=//; s/js.=//g' "$1.atoms" >counts
	while read -r tgid js; do
		equal "$1: process $tgid has $js on js0, js1 and js2" \
			"$(traced_jobs "$tgid" js0) $(traced_jobs "$tgid" js1) $(traced_jobs "$tgid" js2)" "$js"
		equal "$1: and their sum in clients" "$(field "$1/clients" jobs "tgid=$tgid" comm=kbase_atoms)" \
			"$(echo "$js" | awk '{ print $1 + $2 + $3 }')"
	done <counts
}

# reload HOW HOOK
reload() {
	unload_kbase "$KBASE_KO"
	contains "$1: kbase unloads under gpuprof" "$(backend_line)" "not attached"
	load_kbase "$KBASE_KO"
	contains "$1: and is attached again" "$(backend_line)" "attached through $2"
	three_clients "$1-reloaded"
}

job_manager() {
	load_kbase "$KBASE_KO"
	load gpuprof
	three_clients kprobes
	equal "kprobes: each job has its wait" "$(field kprobes/engines waits)" 300
	reload kprobes "kprobe kbase_jd_init"
	unload gpuprof

	load gpuprof kprobes=0
	three_clients tracepoint
	reload tracepoint "tracepoint mali_job_slots_event"
	unload gpuprof
	unload_kbase "$KBASE_KO"
}

# The model runs no firmware, so there is no activity to count.
csf() {
	load gpuprof
	load_kbase "$KBASE_CSF_KO"
	note "$(backend_line)"
	contains "CSF: it attaches to the activity functions" "$(backend_line)" \
		"kprobe kbase_gpu_metrics_ctx_end_activity"
	unload gpuprof
	load gpuprof kprobes=0
	note "$(backend_line)"
	contains "CSF: without kprobes, to the work periods and not the silent job event" \
		"$(backend_line)" "attached through tracepoint gpu_work_period"
	unload_kbase "$KBASE_CSF_KO"
	contains "CSF: kbase unloads under gpuprof" "$(backend_line)" "not attached"
}

guest() {
	if [ -n "$KBASE_KO" ]; then job_manager; else skip "the job manager" "KBASE_KO is not given"; fi
	if [ -n "$KBASE_CSF_KO" ]; then csf; else skip "CSF" "KBASE_CSF_KO is not given"; fi
}
