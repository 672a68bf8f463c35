# SPDX-License-Identifier: GPL-2.0
# The four main commands on a real OpenGL program and an unmodified driver, with
# legacy and with atomic page flips.
kernels="6.1 6.12"
more_kernels="5.10 7.3"
vm="--gpu gl"
alone=yes

frames=300

# record MODE [KMSCUBE_OPTION]
record() {
	local mode="$1"

	shift
	echo 1 >"$DEBUGFS/reset"
	without_input trace-cmd record -e gpuprof -o "$mode.dat" \
		sh -c 'echo $$ >"$0"; exec kmscube "$@"' "$mode.pid" -c $frames "$@" >"$mode.log" 2>&1
	snapshot "$mode"
}

guest() {
	load gpuprof
	record legacy
	record atomic -A
	unload gpuprof
}

# fps_but_first RECORDING FLIPS: the FPS with the first frame left out, as kmscube
# leaves it out of its own figure. That frame can take ten times as long as the rest.
fps_but_first() {
	report --json --frames=flip --from="$(echo "$2" | jq '.[0].first_ns / 1e9 + 1e-6')" "$1" |
		jq '.streams[0].fps'
}

check_mode() {
	local mode="$1" pid own_fps flips jobs

	pid=$(cat "$mode.pid")
	own_fps=$(sed -n 's/^Rendered .*(\(.*\) fps)$/\1/p' "$mode.log" | tail -n 1)
	report --json "$mode.dat" >"$mode.json"
	flips=$(jq -c '[.streams[] | select(.source == "flip")]' "$mode.json")
	jobs=$(jq ".processes[] | select(.tgid == $pid) | .jobs" "$mode.json")

	equal "$mode: one display" "$(echo "$flips" | jq length)" 1
	between "$mode: flips" "$(echo "$flips" | jq '.[0].marks')" $((frames - 2)) $((frames + 2))
	within "$mode: FPS, against kmscube's own" "$(fps_but_first "$mode.dat" "$flips")" "$own_fps" 2
	at_least "$mode: jobs under kmscube's pid" "$jobs" $frames
	equal "$mode: no other process has jobs" \
		"$(jq -r '[.processes[] | select(.tgid > 0) | .comm] | join(" ")' "$mode.json")" kmscube
	equal "$mode: debugfs gives it as many" "$(field "$mode/clients" jobs "tgid=$pid")" "$jobs"
	contains "$mode: the summary names it" "$(cat "$mode/summary")" kmscube
}

check() {
	check_mode legacy
	check_mode atomic
}
