# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An input at a limit is read, and one past it is refused without being read to its end.
. "$TOP/userspace/tests/lib/reader.sh"

# events COUNT TEXT: TEXT is an awk expression of i, for what follows the task. A COUNT of -1 never ends.
events() {
	frames 1 10000 1000
	awk -v count="$1" "BEGIN { for (i = 0; i != count; i++) print $2 }"
}

job='"t-1 [0] 11.0: gpuprof_job_complete: end_ns=11000000000 run_ns=1 "'
# The first lines have one of each.
while IFS='|' read -r name words text; do
	exits "$(limit "$name") $words" 0 gpuprof-report - < <(events $(($(limit "$name") - 1)) "$text")
	refused "and no more" "more than $(limit "$name") $words" - < <(events -1 "$text")
done <<END
DEVICES|devices|$job "engine=e dev=d" i
ENGINES|engines|$job "dev=gpu0 engine=e" i
STREAMS|streams|"t-1 [0] 11.0: gpuprof_frame: dev=gpu0 source=flip stream=" i
END

while IFS='|' read -r name words text; do
	refused "past $(limit "$name") $words" "more than $(limit "$name") $words" - < <(events -1 "$text")
done <<END
THREADS|processes|$job "dev=gpu0 engine=gfx pid=" i + 1 " tgid=" i + 1
JOBS_IN_FLIGHT|jobs in flight|"t-1 [0] 11.0: drm_sched_job_queue: fence=1:" i
EVENT_TYPES|kinds of event|"t-1 [0] 11.0: e" i ": x"
BUFFERS|CPU buffers|"t-1 [" i "] 11.0: e: x"
NAME_BYTES|bytes in a name|$job "dev=gpu0 engine=" sprintf("%0256d", i)
END

line() {
	frames 1 10000 1000
	printf '%-20s%*s\n' "t-1 [0] 11.0: e:" $(($1 - 20)) x
}

bytes=$(limit LINE_BYTES)
exits "a line of $bytes bytes" 0 gpuprof-report - < <(line "$bytes")
refused "and no longer" "line 4 is an event longer than $bytes bytes" - < <(line $((bytes + 1)))
refused "a line that never ends" "MiB before its first event" - < <(yes | tr -d '\n')
refused "text that never comes to an event" "not a trace" - < <(yes)
refused "a time out of range" "out of range" - < <(events 1 '"t-1 [0] 4000000001.0: e: x"')
printf '\x20\x02\0\0' >huge.bin
truncate -s $(($(limit MEDIA_BYTES) + 1)) huge.bin
refused "too large a linux_perf_out.bin" "more than 1024 MiB" huge.bin
rm huge.bin
finish
