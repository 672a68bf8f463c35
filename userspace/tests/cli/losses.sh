# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Recordings that lost events give the figures of the time that is whole, and say so.
. "$TOP/userspace/tests/lib/reader.sh"

# 100 jobs of 4 ms, one every 10 ms from 1 s. CPU 0 hands them over, and CPU 1 sees them end.
awk 'BEGIN {
	for (i = 0; i < 100; i++) {
		us = 1e6 + i * 10000
		print 0, us, 100, "drm_sched_job_queue gpu0 9", i, "gfx"
		print 0, us + 100, 50, "drm_sched_job_run gpu0 9", i, "gfx"
		print 1, us + 4100, 0, "drm_sched_job_done 9", i
	}
}' >whole

# check WHAT AWK_PROGRAM JOBS [WARNING...]: on the events that the program leaves, in both forms.
check() {
	local file

	awk "$2" whole | make_dat trace.dat
	trace-cmd report >trace.txt
	for file in trace.{dat,txt}; do
		equal "$1, in $file" "$(summary "$file")" "${*:3}"
	done
}

summary() {
	json '[(.devices[] | .jobs, .busy_ns / 4e6), .warnings[].kind] | join(" ")' --frames engine:gfx "$1"
}

# shellcheck disable=SC2016 # awk's fields
{
	check "a sound recording" 1 100 100
	check "a CPU that starts late loses nothing" '$1 == 1 && $6 >= 60 { $1 = 2 } 1' 100 100
	check "nor does one with other events" '1; END { print "3 1995000 50 sched_process_exit sh 7" }' \
		100 100
	check "a wrap with no mark lost the ends" '$1 == 0 || $6 >= 60' 40 39 lost-events
	contains "the warning says what is covered" "$(json '.warnings[0].message')" \
		"cover only 1.604100 to 1.994100 s"
	exits "--strict fails on it" 3 gpuprof-report --strict --frames engine:gfx
	check "or the hand-overs" '$1 == 1 || $7 >= 60' 40 40 lost-events
	check "a marked wrap" 'NR == 1 { print "lost 0 120" } $1 == 1 || $7 >= 60' 40 40 lost-events
	contains "is counted" "$(json '.warnings[0].message')" "at least 120 events"
	check "a marked gap leaves both its sides" \
		'$1 == 1 && $6 >= 20 && $6 < 30 { if ($6 == 20) print "lost 1 10"; next } 1' 90 90 lost-events lost-jobs
	check "one lost end spoils one job" '$1 == 0 || $6 != 50' 99 99 lost-jobs
	check "a job in flight at the end is no loss" 'NR < 300' 99 99
	contains "but is shown" "$(gpuprof-report --details 2>&1)" "1 unfinished"
}

make_dat trace.dat <whole
trace-cmd report >whole.txt
for mark in 'CPU:1 [LOST 10 EVENTS]' 'perf 9 [001] 1.200000: PERF_RECORD_LOST lost 10'; do
	sed -e "/ fence=9:20 signaled/i $mark" -e '/ fence=9:2[0-9] signaled/d' whole.txt >trace.txt
	equal "'$mark'" "$(summary trace.txt)" "90 90 lost-events lost-jobs"
done
{ echo '# entries-in-buffer/entries-written: 298/300   #P:2' && sed 2,3d whole.txt; } >trace.txt
equal "tracefs's header tells of a wrap" "$(summary trace.txt)" "99 99 lost-events"
{ echo "dropped 25" && cat whole; } | make_dat trace.dat
contains "events that a full buffer dropped" "$(json '.warnings[0] | .kind + .message')" \
	"lost-eventsfull buffers dropped 25 events"
finish
