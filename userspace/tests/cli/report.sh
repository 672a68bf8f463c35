# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# gpuprof-report's options, outputs and exit statuses.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/frames.sh"

frames 100 20000 19600 >trace.dat
frames 100 25000 5000 >slow.txt
{ frames 100 20000 19600 && frames 50 20000 4000 200 player copy; } | sort -s -k3,3 >two.txt
grep -v gpuprof_frame trace.dat >headless.txt

exits "trace.dat is the default" 0 gpuprof-report --strict
contains "the headline" "$output" "50.00 FPS, 1% low 50.00, over 100 frames, 0 late"
contains "the verdict" "$output" "Verdict: bound by the GPU (gfx). The mean frame took 20 ms"
equal "the window" "$(json .window)" '{"start_ns":10000000000,"end_ns":12000000000}'
equal "the engine" "$(json '.devices[0].engines[] | [.name, .width, .jobs, .busy_ns, .estimated]')" \
	'["gfx",1,100,1960000000,false]'
equal "the stream" "$(json '.streams[] | [.dev, .source, .tgid, .marks, .fps, .gpu_busy_ms.p99]')" \
	'["gpu0","flip",100,101,50,19.6]'
equal "what is unknown is null" "$(json '.devices[0] | [.clock, .engines[0].cycles]')" '[null,null]'
equal "a pair" "$(json '.devices[0].pairs[] | [.overlap_ns, .window_pct]' two.txt)" '[200000000,10]'

equal "--from and --to" "$(json '.devices[0].jobs' --from 10.5 --to +1)" 25
equal "--pid has its own window" "$(json '[.window.end_ns, .processes[].comm, .streams[].tgid]' \
	--pid 200 two.txt)" '[11000000000,"player",200]'
equal "--comm" "$(json '.processes[].tgid' --comm game two.txt)" 100
equal "--frames, twice" "$(json '[.streams[].source]' --frames engine:gfx --frames flip)" \
	'["engine:gfx","flip"]'
equal "--refresh-hz" "$(json .verdict.bound --refresh-hz 40 slow.txt)" display

{ cat trace.dat && echo 'task-0 [000] 11.500000: gpuprof_freq: dev=gpu0 khz=400000 max_khz=0'; } |
	sort -s -k3,3 >late-clock.txt
contains "a mean clock says what it covers" "$(json '.notes[]' late-clock.txt)" "the last 25% of the window"

exits "no marks still give a report" 0 gpuprof-report headless.txt
contains "whose FPS is an estimate" "$output" "~50.00 FPS (an estimate)"
equal "in the JSON too" "$(json '[.streams[0].estimated, .warnings[].kind]' headless.txt)" \
	'[true,"estimated-fps"]'
exits "--strict fails on the warning" 3 gpuprof-report --strict headless.txt
exits "but not once the engine is named" 0 gpuprof-report --strict --frames engine:gfx headless.txt

for check in 'fps>=50' ' FPS == 50 ' 'fps<50.1' 'jobs!=0' 'frame_ms.p99<=20' 'gfx.busy_pct>97' bound=gpu; do
	exits "--check '$check' holds" 0 gpuprof-report --check "$check"
done
for check in 'fps>50' 'errors>0' 'mean_mhz>=0' 'mean_mhz!=0' 'bound!=gpu'; do
	exits "--check '$check' fails" 3 gpuprof-report --check 'fps>1' --check "$check"
done
contains "and says what it found" "$output" "check 'bound!=gpu' failed: bound is gpu"
equal "checks are in the JSON" "$(json .checks --check 'fps>=60')" \
	'[{"check":"fps>=60","value":50,"passed":false}]'

exits "--csv makes its folder" 0 gpuprof-report --csv out/csv two.txt
equal "a row per frame and per job" "$(wc -l <out/csv/frames.csv) $(wc -l <out/csv/jobs.csv)" "151 151"
equal "a job" "$(grep -m2 game out/csv/jobs.csv | tail -n 1)" \
	"gpu0,gfx,100,100,game,100,1,10020100000,10020200000,10039800000,19600000,100000,,1,0,0,0,flip,100,1"
contains "a frame" "$(cat out/csv/frames.csv)" \
	"gpu0,flip,,100,game,100,99,11980000000,12000000000,20.000000,19.600000,1,0.100000,19.700000,98.0,gpu,gfx,0,"
for row in stream,gpu0,flip,100,100,frame_ms.p99,20 engine,gpu0,copy,,,jobs,50 process,,player,200,,busy_ns,200000000; do
	ok "result.csv has $row" grep -Fx "$row" out/csv/result.csv
done

cp -r out/csv earlier
exits "a write that fails is an error" 1 bash -c \
	"trap '' XFSZ; ulimit -f 8; gpuprof-report --csv out/csv slow.txt >/dev/null"
contains "which names the cause" "$output" "File too large"
ok "and leaves the earlier files, and no others" diff -r earlier out/csv
exits "--csv onto a file" 1 gpuprof-report --csv slow.txt
exits "a full standard output" 1 sh -c 'gpuprof-report >/dev/full'

# refuses STATUS MESSAGE ARGUMENT...
refuses() {
	exits "${*:3} is refused" "$1" gpuprof-report "${@:3}"
	contains "with the cause" "$output" "$2"
}
refuses 2 "--help" --nonsense
refuses 2 "whole number" --pid 12x
refuses 2 "takes seconds" --from 1,5
refuses 2 "earlier than" --from +2 --to 11
refuses 2 "marker:TEXT" --frames marker:
refuses 2 "above 0" --refresh-hz 0
refuses 2 "two recordings" --compare trace.dat
refuses 2 "no other file" --compare trace.dat slow.txt --csv out
refuses 2 "in quotes" --check fps
refuses 2 "not a number" --check 'fps>=sixty'
refuses 2 "low_1pct_fps" --check 'fsp>=60'
refuses 2 "gpu cpu display limiter" --check 'bound>gpu'
refuses 2 "needs --compare" --check 'fps.change_pct>0'
refuses 1 "game (100)" --pid 7
refuses 1 "from 10.000000 to 12.000000" --from 50
refuses 1 "flip, engine:gfx" --frames swap

for file in "$SHARED"/recordings/*.{dat,txt}; do
	if [ -f "$file" ]; then
		at_most "the width of ${file##*/}'s report" "$(gpuprof-report "$file" 2>/dev/null | columns)" 100
	else
		skip "the width of real recordings' reports" "they are not in ../shared"
	fi
done

# slowly: a recording that takes a second to arrive.
slowly() {
	frames 8000 20000 100
	sleep 1
	frames 16000 20000 100 | tail -n 16000
}
export -f frames slowly
contains "a long read shows progress on a terminal" \
	"$(SHELL=bash script -qc 'slowly | gpuprof-report - >/dev/null' /dev/null)" "Reading"
equal "and nowhere else" "$(slowly | gpuprof-report - 2>&1 >/dev/null)" ""

finish
