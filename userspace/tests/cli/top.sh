#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# gpuprof-top on made-up debugfs files. They are pipes, so each reading gets the next state.
. "$TOP/scripts/lib/tap.sh"

MS=1000000
files=(devices engines clients displays)

# state N: the counters after N seconds of steady work, in the folder N.
state() {
	local n=$1 when="now_ns=$((($1 + 10) * 1000 * MS)) epoch=1" tgid=200 comm

	mkdir -p "$n"
	echo "dev=gpu0 busy_ns=$((n * 800 * MS)) overlap_ns=$((n * 200 * MS)) khz=600000" \
		"max_khz=900000 dropped=0 concurrency_ns=1,2,3 since_ns=$((10000 * MS)) enabled=1" \
		"new_key=x $when" >"$n/devices"
	cat >"$n/engines" <<-END
		dev=gpu0 engine=gfx width=1 estimated=0 jobs=$((n * 60)) busy_ns=$((n * 750 * MS)) stalled_ns=$((n * 100 * MS)) in_flight=3 waits=$((n * 60)) wait_ns=$((n * 120 * MS)) $when
		$when dev=gpu0 engine=vcs width=2 estimated=1 jobs=$((n * 30)) busy_ns=$((n * 500 * MS)) in_flight=0
	END
	{
		echo "dev=gpu0 tgid=99 comm=sleeper jobs=5 busy_ns=$MS start_ns=1 $when"
		for comm in '\x3d1+1' '</script><b>' 'a,"b' '\x1b[2J\x1b]0;x\x07' 'a\x20b\x0a\x5c\xff'; do
			echo "dev=gpu0 tgid=$((tgid++)) comm=$comm jobs=$n busy_ns=$((n * MS)) start_ns=1 $when"
		done
		echo "dev=gpu0 tgid=100 comm=game jobs=$((n * 60)) busy_ns=$((n * 700 * MS)) cgroup=/a/game.scope start_ns=1 $when"
	} >"$n/clients"
	# 59.94 Hz: a second holds 59 or 60 flips.
	echo "dev=gpu0 crtc=41 tgid=100 flips=$((n * 5994 / 100))" \
		"last_ns=$((10000 * MS + (n * 5994 / 100) * 16683350)) $when" >"$n/displays"
}

# serve STATE...: a folder "debugfs" that gives these states in turn.
serve() {
	local folder file

	rm -rf debugfs && mkdir debugfs && mkfifo "${files[@]/#/debugfs/}"
	for folder; do
		[ -d "$folder" ] || state "$folder"
		for file in "${files[@]}"; do
			printf '%s\n' "$(<"$folder/$file")" >"debugfs/$file"
		done
	done &
	server=$!
}

# top BEFORE AFTER OPTION...
top() {
	serve "$1" "$2"
	gpuprof-top --debugfs debugfs -d 0.01 -n 1 "${@:3}"
	kill "$server" 2>/dev/null
}

# changed STATE FILE SED_SCRIPT: a copy of a state, in the folder "changed".
changed() {
	# shellcheck disable=SC2086 # FILE may be a pattern
	rm -rf changed && cp -r "$1" changed && sed -i "$3" changed/$2
}

for n in 1 2 3 4; do
	state $n
done

top 1 2 --json >top.json
equal "device figures" "$(jq -c '.devices[0] | [.name, .busy_pct, .overlap_pct, .mhz, .max_mhz]' top.json)" \
	'["gpu0",80,20,600,900]'
equal "engine figures; busy is over the width, and an unknown wait is null" \
	"$(jq -c '[.devices[0].engines[] | [.name, .busy_pct, .queue_depth, .jobs_per_s, .wait_ms, .estimated]]' top.json)" \
	'[["gfx",75,3,60,2,false],["vcs",25,0,30,null,true]]'
equal "the busiest process is first" \
	"$(jq -c '.devices[0].processes[0] | [.tgid, .comm, .gpu_ms_per_s]' top.json)" '[100,"game",700]'
within "FPS is timed from flip to flip" "$(jq '.devices[0].displays[0].fps' top.json)" 59.94 0.01
equal "names come through JSON as they are" \
	"$(jq -ac '[.devices[0].processes[] | select(.tgid >= 200) | .comm]' top.json)" \
	'["=1+1","</script><b>","a,\"b","\u001b[2J\u001b]0;x\u0007","a b\n\\\ufffd"]'

changed 2 displays 's/flips=[0-9]* last_ns=[0-9]*/flips=65 last_ns=11084418350/'
equal "a display that stopped is timed over the interval" \
	"$(top 1 changed --json | jq '.devices[0].displays[0].fps')" 6
changed 1 '*' 's/epoch=1/epoch=2/; s/since_ns=[0-9]*/since_ns=13000000000/; s/now_ns=11/now_ns=14/'
equal "after a reset, figures count from it" \
	"$(top 3 changed --json | jq -c '.devices[0] | [.engines[0].busy_pct, .processes[0].gpu_ms_per_s]')" '[75,700]'
changed 2 clients 's/tgid=100 comm=game/tgid=-1 comm=(others)/'
equal "an evicted process's history is not new work" \
	"$(top 1 changed --json | jq '.devices[0].processes[0].gpu_ms_per_s')" 700
changed 2 devices 's/enabled=1/enabled=0/'
equal "with accounting off, figures are null and a warning says why" \
	"$(top 1 changed --json | jq -c '[.devices[0].engines[0].busy_pct, .warnings[0].kind]')" '[null,"disabled"]'
changed 2 devices 's/dropped=0/dropped=7 dropped_cancelled=2 unmeasured=1/'
equal "losses are shown" "$(top 1 changed --json | jq -c '[.warnings[].kind]')" '["dropped-jobs","unmeasured"]'
equal "stalled time is not busy time" "$(jq '.devices[0].engines[0].stalled_pct' top.json)" 10
equal "--cgroup shows that group's processes" \
	"$(top 1 2 --json --cgroup /sys/fs/cgroup/a | jq -c '[.devices[0].processes[].comm]')" '["game"]'
cp -r 1 unseen && echo dev=gpu0 driver=amdgpu reason=rocm >unseen/unseen
equal "a GPU with unseen work does not read as idle" \
	"$(gpuprof-top --debugfs unseen -d 0.01 -n 1 --json | jq -c '.warnings[] | .kind')" '"unseen"'
changed 2 '*' 'd'
contains "no GPU is explained" "$(top changed changed)" "no GPU has had work yet"

top 1 2 >plain.txt
contains "a pipe gets plain lines" "$(cat plain.txt)" " engine dev=gpu0 name=gfx width=1 estimated=0 busy_pct=75.00"
equal "a line for each process with work" "$(grep -c '^[0-9:]* process ' plain.txt)" 6
contains "escape codes are spelled out" "$(cat plain.txt)" 'comm=\x1b[2J\x1b]0;x\x07 '
equal "plain lines hold no control character" "$(tr -d '\n' <plain.txt | grep -c '[[:cntrl:]]')" 0

# metric FILE NAME: its samples as Prometheus's parser reads them.
metric() {
	/usr/bin/python3 -c 'import json, sys
from prometheus_client.parser import text_string_to_metric_families as parse
print(json.dumps([[s.labels, s.value] for family in parse(open(sys.argv[1], encoding="utf-8").read())
	for s in family.samples if s.name == sys.argv[2]]))' "$@"
}

top 1 2 --prometheus >once.prom
equal "Prometheus gets counters in seconds" "$(metric once.prom gpuprof_engine_busy_seconds_total | jq -c '.[0]')" \
	'[{"dev":"gpu0","engine":"gfx"},1.5]'
equal "names stay within their labels" \
	"$(metric once.prom gpuprof_process_jobs_total | jq -c '[.[1:5][][0].comm]')" \
	'["=1+1","</script><b>","a,\"b","\\x1b[2J\\x1b]0;x\\x07"]'
changed 2 clients '/game/ { p; s/start_ns=1/start_ns=2/ }'
mkdir collector
top 1 changed --prometheus collector/gpu.prom
equal "a reused pid gives one sample" "$(grep 'process_jobs_total.*game' collector/gpu.prom | cut -d' ' -f2)" 240
cp collector/gpu.prom kept.prom
exits "a missing module is an error" 1 gpuprof-top --debugfs nowhere --prometheus collector/gpu.prom
contains "which names the way out" "$output" "load gpuprof.ko"
ok "and leaves the earlier metrics" cmp collector/gpu.prom kept.prom
equal "no temporary file stays" "$(ls collector)" gpu.prom

changed 1 engines '2 s/busy_ns=[0-9]*/busy_ns=lots/'
exits "a broken file is refused" 1 gpuprof-top --debugfs changed
contains "with its line and key" "$output" "engines:2: no valid busy_ns"
exits "a missing process is refused" 1 gpuprof-top --debugfs 1 -p 2147483647
for options in "-d 0" "-d soon" "-n 0" "-p game" "--json --prometheus" "stray"; do
	# shellcheck disable=SC2086 # several words
	exits "bad usage: $options" 2 gpuprof-top --debugfs 1 $options
done
gpuprof-top --debugfs 1 -d 0.01 | head -n 1 >/dev/null
equal "a closed pipe ends it quietly" "${PIPESTATUS[0]}" 0

terminal() {
	tmux -S socket -f /dev/null -u "$@"
}

# shows WHAT TEXT [!]: wait for the screen to hold the text, or not to.
shows() {
	local tries

	for ((tries = 0; tries < 300; tries++)); do
		screen=$(terminal capture-pane -p)
		if [[ $screen = *"$2"* ]]; then [ -n "${3-}" ] || break; else [ -z "${3-}" ] || break; fi
		sleep 0.1
	done
	if [ -n "${3-}" ]; then lacks "$1" "$screen" "$2"; else contains "$1" "$screen" "$2"; fi
}

serve {1..2000}
terminal new-session -d -x 80 -y 24 bash --norc
trap 'terminal kill-server; kill $server' EXIT
terminal send-keys "clear; gpuprof-top --debugfs debugfs -d 0.3; echo status=\$?" Enter
shows "the screen has the device" "gpu0  busy 80.0%  overlap 20.0%  clock 600 MHz"
terminal send-keys Space
shows "space pauses" paused
contains "the engines" "$screen" "gfx              75.0    10.0     3     60.0     2.00  [||||"
contains "an estimate is marked" "$screen" "25.0~"
contains "the display" "$screen" "display 41: 59.9 FPS"
for comm in game '=1+1' '</script><b>' 'a,"b' '\x1b[2J\x1b]0;x\x07'; do
	contains "the process $comm" "$screen" "  $comm"
done
lacks "an escape code sets no title" "$(terminal display -p '<#T>')" '<x>'
lacks "idle processes are hidden" "$screen" sleeper
terminal send-keys i
shows "until i is pressed" sleeper
terminal resize-window -x 40 -y 8
shows "a small window cuts lines" "MHz" !
terminal send-keys NPage NPage NPage
shows "and scrolls" "      99 "
terminal resize-window -x 80 -y 24
terminal send-keys q
shows "q quits" status=0
lacks "and restores the screen" "$screen" ENGINE
terminal send-keys "clear; gpuprof-top --debugfs 4 -d 0.1; echo status=\$?" Enter
shows "it starts again" ENGINE
rm 4/*
shows "an unloaded module ends it with a message" "load gpuprof.ko"
shows "and status 1" status=1
finish
