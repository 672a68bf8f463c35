# SPDX-License-Identifier: GPL-2.0
# The flight recorder catches one stutter in a long run, and two cgroups get the
# GPU time that they used.
kernels="6.12"
more_kernels="6.1 7.3"
vm="--icount"
fixtures="sched"
clients="swapper"
guest_tools=yes

container=0123456789ab0123456789abcdef0123456789abcdef0123456789abcdef0123
game=/user.slice/game.scope
service=/system.slice/docker-$container.scope

resident_kb() {
	awk '/^RssAnon:/ { print $2 }' "/proc/$1/status"
}

# 60 s at 25 FPS, or an hour in a soak.
long_run() {
	local frames=1500 stutter recorder

	[ -z "$GPUPROF_SOAK" ] || frames=90000
	stutter=$(awk -v n=$frames 'BEGIN { srand(17); print int(n * (0.3 + 0.4 * rand())) }')
	echo earlier >trace.7.dat
	gpuprof-record --keep-last 2 --trigger 'frame_ms>100' swapper $frames 35000 5000 "$stutter" 2>long.log &
	recorder=$!
	wait_until test -e "$TRACEFS/instances/gpuprof-$recorder"
	sleep 10
	resident_kb $recorder >early.kb
	sleep $((frames / 25 - 13))
	resident_kb $recorder >late.kb
	wait $recorder
	equal "it saves a file for the stutter and one at the end, after an earlier run's" \
		"$(echo trace*)" "trace.7.dat trace.8.dat trace.9.dat"
}

on_request() {
	local recorder number

	gpuprof-record --keep-last 1 --keep-files 2 --text -o asked.txt --no-probes --mark swapper:draw \
		swapper 0 20000 1000 2>asked.log &
	recorder=$!
	wait_until pidof -q swapper
	sleep 4
	for number in 1 2 3; do
		kill -USR1 $recorder
		wait_until grep -q "saved asked.$number.txt" asked.log
	done
	kill $recorder
	wait $recorder || true
	equal "SIGUSR1 saves files, and the oldest goes" "$(echo asked.*.txt*)" \
		"asked.2.txt asked.3.txt asked.4.txt"
}

# in_cgroup PATH COMMAND...
in_cgroup() (
	mkdir -p "/sys/fs/cgroup$1"
	echo 0 >"/sys/fs/cgroup$1/cgroup.procs"
	shift
	exec "$@"
)

cgroups() {
	local recorder

	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
	mkdir -p "/sys/fs/cgroup$game"
	exits "a cgroup that is not there" 1 gpuprof-record --cgroup /no/such
	gpuprof-record --cgroup /sys/fs/cgroup/user.slice/ --library "$BIN/swapper" -o cgroup.dat 2>cgroup.log &
	recorder=$!
	wait_until sh -c 'test -s cgroup.dat.parts.*/cpu0'
	in_cgroup "$service" swapper 50 20000 2000 &
	in_cgroup "$game" swapper 50 20000 6000
	wait $!
	kill $recorder
	wait $recorder
	gpuprof-top --prometheus -d 0.01 >gpu.prom
	snapshot debugfs
}

shown_since() {
	[ "$(tail -n "+$1" top.json | grep -c '"source": *"swap"')" -ge 2 ]
}

watch_cgroup() {
	local top program

	in_cgroup "$service" swapper 0 20000 1000 &
	in_cgroup "$game" swapper 0 20000 1000 &
	gpuprof-top --json --cgroup user.slice -d 0.5 >top.json &
	top=$!
	wait_until shown_since 1
	program=$(cat "/sys/fs/cgroup$game/cgroup.procs")
	kill -STOP "$program"
	sleep 0.2
	kill -CONT "$program"
	wait_until shown_since $(($(wc -l <top.json) + 1))
	kill "$program" "$(cat "/sys/fs/cgroup$service/cgroup.procs")"
	sleep 1
	kill $top
	wait
}

guest() {
	load gpuprof
	load sched
	long_run
	on_request
	cgroups
	watch_cgroup
}

# check_cgroup PATH NAME SECONDS
check_cgroup() {
	within "$2: GPU time in debugfs" "$(field debugfs/cgroups busy_ns "cgroup=$1")" "${3}e9" 2
	within "$2: in gpuprof-top" \
		"$(sed -n "s|^gpuprof_cgroup_busy_seconds_total{.*cgroup=\"$1\",name=\"$2\"} ||p" gpu.prom)" "$3" 2
	within "$2: in the report" "$(report --json --cgroup "$1" cgroup.dat |
		jq ".cgroups[] | select(.name == \"$2\") | .busy_ns / 1e9")" "$3" 2
}

check() {
	at_most "memory does not grow, in KB" "$(($(cat late.kb) - $(cat early.kb)))" 512
	report --json trace.8.dat >caught.json
	equal "the file names the program" "$(jq -c '[.streams[] | [.source, .comm]]' caught.json)" \
		'[["swap","swapper"]]'
	between "and has the stutter, in ms" "$(jq '.streams[0].frame_ms.max' caught.json)" 235 250
	equal "which is explained" "$(jq -c '[.streams[0] | .late_frames, .slowest[0].cause]' caught.json)" \
		'[1,"sleep"]'
	between "with the 2 s before it and a moment after, in frames" \
		"$(jq '.streams[0].marks' caught.json)" 50 90
	equal "a later file has its probe's name" \
		"$(report --json asked.3.txt | jq -c '[.streams[] | [.source, .comm]]')" '[["mark:draw","swapper"]]'

	check_cgroup "$game" game.scope 0.3
	check_cgroup "$service" 0123456789ab 0.1
	equal "a recording with --cgroup covers that group's jobs and frames" \
		"$(report --json cgroup.dat | jq -c '[.cgroups[].name, .processes[].jobs, .streams[].marks]')" \
		'["game.scope",50,50]'
	equal "gpuprof-top --cgroup shows only that group" \
		"$(jq -sc '[.[].devices[0] | .cgroups[].name, .processes[].cgroup] | unique' top.json)" \
		"[\"$game\",\"game.scope\"]"
	equal "with its late frame" "$(jq -s '[.[].streams[].late_frames] | add' top.json)" 1
	between "and how long that was" "$(jq -s '[.[].streams[].longest_ms] | max' top.json)" 200 400
	equal "a stream keeps its name when its process ends" \
		"$(jq -sc '[.[].streams[].comm] | unique' top.json)" '["swapper"]'
}
