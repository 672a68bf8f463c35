#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# gpuprof-report --html, used in Chromium. Each page's screenshot is left beside it.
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

workload 100 4 >small.txt
# shellcheck disable=SC2016 # the expression's own variables
page small small.txt --bin 0.1 --expr 'load=$gfx_busy_ns / 1e7 / $ZOOM' --target-mhz 700 --target-fps 60
page one-process small.txt --pid 100
page no-frames <(grep -E 'engine=copy' small.txt)
page million - < <(workload 20000 47)
at_most "a million jobs take under 10 MB" "$(stat -c %s million.html)" 9999999
equal "they are a million" "$(jq '.devices[0].jobs' million.json)" 1000001

for name in amdgpu-steamvr.dat i915-h264encode.txt virtio-glmark2.dat; do
	if [ -f "$SHARED/recordings/$name" ]; then
		page "${name%%-*}" "$SHARED/recordings/$name"
	else
		skip "the page of $name" "it is not in ../shared"
	fi
done

equal "the page is ASCII, with no control character" "$(LC_ALL=C grep -c $'[^ -~\t]' small.html)" 0
cp small.html kept.html
exits "bad input is refused" 1 gpuprof-report --html small.html /dev/null
ok "and leaves the earlier page" cmp small.html kept.html
exits "a full disk is an error" 1 gpuprof-report --html /dev/full small.txt

node "$here/drive.js" "${pages[@]}" && [ "$tap_failed" = 0 ]
