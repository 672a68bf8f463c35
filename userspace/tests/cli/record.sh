#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# gpuprof-record's command line, and how its probes and notes are read. Nothing
# here touches the host's tracing: recording is tested in guests.
. "$TOP/scripts/lib/tap.sh"

# refused WHAT PART ARGUMENT...
refused() {
	exits "$1 is bad usage" 2 gpuprof-record --enable 0 "${@:3}"
	contains "$1: the message" "$output" "$2"
}

refused "nothing to record" "give a PROGRAM"
refused "a program and a pid" "not both" -p 1 true
refused "a duration of 0" "--duration" --duration 0 true
refused "a mark with no symbol" "LIBRARY:SYMBOL" --mark libfoo true
refused "a bad size" "--buffer-size: 'lots'" --buffer-size lots true
refused "--trigger alone" "need --keep-last" --trigger late true
refused "a trigger that the shell took apart" "in quotes" --keep-last 5 --trigger frame_ms true
refused "nothing to keep" "--keep-last takes" --keep-last 0 true
mkdir precious.parts.1 && touch precious.parts.1/file
exits "--recover of some other folder" 1 gpuprof-record --recover precious.parts.1
ok "leaves it alone" test -e precious.parts.1/file
refused "--interval alone" "need --counters" --interval 5 true
refused "a missing settings file" "cannot read nowhere.conf" --config nowhere.conf true
printf '[config]\r\nPerf Profiler Buffer Size=ten\r\n' >igfx_user_feature_next.txt
refused "a bad setting" "igfx_user_feature_next.txt: Perf Profiler Buffer Size: 'ten'" \
	--config igfx_user_feature_next.txt true
refused "an endless settings file" "too long" --config /dev/zero true
exits "a pid that is not there" 1 gpuprof-record -p 2147483647

printf '[config]\nPerf Profiler Enable=0\n' >off.txt
exits "turned off, it gives the program's status" 5 gpuprof-record --config off.txt sh -c 'exit 5'
# shellcheck disable=SC2016 # for the inner shell
exits "or its signal, as a shell does" 143 gpuprof-record --config off.txt sh -c 'kill $$'
equal "it passes input and options on" \
	"$(echo text | gpuprof-record --config off.txt -- cat -n -- - 2>/dev/null | xargs)" "1 text"
equal "and writes nothing" "$(echo trace*)" "trace*"
printf '[config]\nPerf\xc2\xa0Profiler Buffer Size=ten\n' >pasted.txt
refused "a key with a no-break space is still read, and its bad value" "'ten'" --config pasted.txt true
exits "a program that cannot run" 126 gpuprof-record --config off.txt ./off.txt

escapes=$'\e]0;x\a\e[31mred'
exits "a program that is not there" 127 gpuprof-record --config off.txt "$escapes"
contains "its name is shown as text" "$output" '\x1b]0;x\x07\x1b[31mred'
lacks "with no escape code" "$output" $'\e'

# event PID TEXT: a line of a trace, a millisecond after the last.
event() {
	printf 'thread-%d [000] 10.%06d: %s\n' "$1" $((now += 1000)) "$2"
}

swap() {
	event "$1" "gpuprof_u_swap_1: (0x7f00) object=$2"
	event "$1" "gpuprof_job_complete: dev=gpu0 engine=gfx ctx=$1 seqno=$now tgid=$3 pid=$1 width=1 \
error=0 flags=0 end_ns=$((10000000000 + (now + 1000) * 1000)) late_ns=0 run_ns=500000 wait_ns=0 cycles=0 comm=$4"
	event "$1" "gpuprof_u_swap_1_ret: (0x5500 <- 0x7f00)"
}

# Process 200 was there before. 100 is the program, and 300 its child, with a thread.
recording() {
	now=0
	event 99 "tracing_mark_write: gpuprof: process tgid=200 ppid=1 threads=200,201 comm=%3D1%2B1"
	event 100 "tracing_mark_write: gpuprof: program scope=$1"
	event 100 "task_rename: pid=100 oldcomm=gpuprof-record newcomm=launcher oom_score_adj=0"
	event 100 "task_newtask: pid=300 comm=launcher clone_flags=1200000 oom_score_adj=0"
	event 300 "task_rename: pid=300 oldcomm=launcher newcomm=my game oom_score_adj=0"
	event 300 "task_newtask: pid=301 comm=my game clone_flags=3d0f00 oom_score_adj=0"
	event 301 "task_rename: pid=301 oldcomm=my game newcomm=render oom_score_adj=0"
	for surface in 16 16 32 32; do
		swap 301 $surface 300 "my game"
		swap 201 16 200 "=1+1"
		swap 201 16 200 "=1+1"
	done
}

streams() {
	gpuprof-report --json - | jq -c '[.streams[] | [.tgid, .comm, .marks]]'
}

equal "marks are their processes', the program's first; a resized window stays one stream" \
	"$(recording all | streams)" '[[300,"my game",4],[200,"=1+1",8]]'
equal "scope=process covers the program's descendants" \
	"$(recording process | streams)" '[[300,"my game",4]]'
finish
