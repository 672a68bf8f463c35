#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# gpuprof-report --html, used in Chromium with a mouse, keys and fingers. It leaves screenshots.
. "$TOP/scripts/lib/tap.sh"

here=$TOP/userspace/tests/page pages=()

workload() {
	LC_ALL=C awk -v frames="$1" -v draws="$2" -f "$here/workload.awk"
}

# page NAME ARGUMENT...
page() {
	pages+=("$1")
	gpuprof-report --json --html "$1.html" "${@:2}" >"$1.json" 2>"$1.log" ||
		fail "$1: the page is written" "$(cat "$1.log")"
}

# The same, for a page whose tables all fit in the text too.
page_and_text() {
	page "$@"
	gpuprof-report --details "${@:2}" >"$1.out" 2>/dev/null
}

awk -f "$here/stutters.awk" | sort -s -k4,4n >stutters.txt
workload 100 4 | tee work.txt >'<i>&work.txt'
"$TOP/userspace/tests/lib/tutorial-recordings"

page_and_text stutters stutters.txt
# shellcheck disable=SC2016 # the expression's own variables
page_and_text names '<i>&work.txt' --bin 0.1 --expr 'load=$gfx_busy_ns / 1e7 / $ZOOM' \
	--target-mhz 700 --target-fps 60
page_and_text counters before.txt --to +2.3 --target-mhz max --target-fps 60 --resolution 1920x1080
page streams work.txt --frames swap --frames engine:copy
page cut work.txt --from +0.21 --to +0.4
page flagged <(sed '/ engine=copy /s/error=0/error=-5/; s/flags=0/flags=258/' work.txt)
page one-process work.txt --pid 100
page no-frames <(grep -m 2 'engine=copy' work.txt)
# One frame of 2 s, in 60,000 regions.
page crowded --bin 0.000015 --expr 'two=2' <(
	grep -m 1 gpuprof_frame work.txt
	awk 'BEGIN {
		line = "game-100 [000] ..... %.6f: tracing_mark_write: %s\n"
		for (us = 0; us < 18e5; us += 30)
			printf line line, 100 + us / 1e6, "B|100|a", 100 + (us + 20) / 1e6, "E|100"
	}'
	grep -m 1 gpuprof_frame work.txt | sed 's/ 100[.]/ 102./'
)
page million - < <(workload 20000 47)
at_most "a million jobs take under 10 MB" "$(stat -c %s million.html)" 9999999
equal "they are a million" "$(jq '.devices[0].jobs' million.json)" 1000001

for name in recordings/{amdgpu-steamvr.dat,i915-h264encode.txt,kbase-preemption.txt} \
	cases/programs/weston-two-clients.dat; do
	if [ -f "$SHARED/$name" ]; then
		page "${name##*/}" "$SHARED/$name"
	else
		skip "the page of $name" "it is not in ../shared"
	fi
done

equal "the page has no control character and no stray byte" "$(LC_ALL=C grep -c $'[^ -~\t]' names.html)" 0
cp names.html kept.html
exits "bad input is refused" 1 gpuprof-report --html names.html /dev/null
ok "and leaves the earlier page" cmp names.html kept.html
exits "a full disk is an error" 1 gpuprof-report --html /dev/full work.txt

node "$here/drive.js" "${pages[@]}" && [ "$tap_failed" = 0 ]
