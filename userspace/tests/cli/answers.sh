# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The headline, the verdict and the causes of late frames, from whole recordings.
. "$TOP/userspace/tests/lib/reader.sh"

# answer FILE WANT [FILTER]: the main stream's process, FPS, bound and late frames, or FILTER.
answer() {
	equal "${1##*/}" "$(json "${3-(.streams[0] | [.comm, (.fps | round), .verdict.bound, .late_frames])}" \
		"$1")" "$2"
}

swaps() {
	frames "$@" | sed s/=flip/=swap/
}

swaps 100 25000 5000 >capped.txt
answer capped.txt '["game",40,"limiter",0]'
{ swaps 80 25000 24500 && frames 120 16667 500 7 weston copy; } | sort -s -k3,3 >desktop.txt
answer desktop.txt '["game",40,"gpu",0]'
sed '/frame.*game/d; s/weston/unheard-of/' desktop.txt >unmarked.txt
answer unmarked.txt '["game",40,"gpu",0]'
at_most "the report is about a screen long" "$(gpuprof-report desktop.txt | wc -l)" 24

# gfx has no rest, and each of its jobs lets two shorter ones start on other engines.
awk 'function job(engine, end_us, run_us) {
	printf "task-100 [000] %.6f: gpuprof_job_complete: dev=gpu0 engine=%s ctx=%d seqno=%d tgid=100 " \
		"pid=100 width=1 error=0 flags=0 end_ns=%d000 late_ns=0 run_ns=%d000 wait_ns=%d000 " \
		"cycles=0 comm=game\n", end_us / 1e6, engine, length(engine), i, end_us, run_us,
		end_us - run_us - 1e6
} BEGIN {
	for (i = 1; i <= 40; i++) {
		job("gfx", 1e6 + i * 4000, 4000)
		job("compute", 1e6 + i * 4000 + 2510, 2500)
		job("copy", 1e6 + i * 4000 + 4020, 1500)
	}
}' | sort -s -k3,3 >chain.txt
answer chain.txt gfx .verdict.engine

# Frame 50 lasts 80 ms more, all but 1 ms of it in a region.
swaps 100 20000 5000 | awk '$3 + 0 > 11.01 {
	$3 = sprintf("%.6f:", $3 + 0.08)
	if (match($0, /end_ns=[0-9]+/))
		sub(/end_ns=[0-9]+/, sprintf("end_ns=%.0f", substr($0, RSTART + 7, RLENGTH - 7) + 8e7))
} 1' | sort -s -k3,3 - <(
	echo 'task-100 [000] 11.011000: tracing_mark_write: B|100|physics'
	echo 'task-100 [000] 11.090000: tracing_mark_write: E'
) >region.txt
answer region.txt '[[50,"unknown","physics"]]' '[.streams[0].late[].worst | [.frame, .cause, .culprit]]'
exits "a check on late frames" 3 gpuprof-report --check 'late_frames==0' region.txt
exits "an unknown cause passes no check" 3 gpuprof-report --check 'cause!=io' region.txt

{ swaps 100 20000 5000 | grep -v gpuprof_frame && for i in {10..40}; do
	echo "task-100 [000] 10.${i}0000: tracing_mark_write: tick $i"
done; } | sort -s -k3,3 >ticks.txt
contains "regular markers are listed" "$(json '.notes[]' ticks.txt)" "'tick' (100 a second)"

if [ ! -d "$SHARED/cases/answers" ]; then
	skip "the outside recordings" "there is no $SHARED/cases"
	finish
fi

while read -r name want; do
	answer "$SHARED/cases/$name" "$want"
done <<'END'
answers/serial.txt ["game",45,"gpu",0]
answers/pipelined-cpu.txt ["game",77,"cpu",0]
answers/half-rate-120.txt [null,60,"gpu",0]
answers/half-rate-144.txt ["game",72,"gpu",0]
answers/vsync-180.txt [null,180,"display",0]
answers/paced-170.txt ["game",170,"limiter",0]
answers/capped-30.txt ["game",30,"limiter",0]
answers/vblank-waits.txt [null,30,"gpu",0]
answers/game-and-compositor.txt ["game",40,"gpu",0]
answers/two-displays.txt ["game",40,"gpu",0]
answers/video-beside-game.txt ["game",50,"gpu",0]
answers/hybrid.txt ["game",37,"gpu",0]
answers/no-marks.txt ["game",60,"limiter",0]
answers/submit-thread.txt ["game",50,"gpu",0]
answers/va-worker-thread.txt ["ffmpeg",200,"gpu",0]
answers/frame-generation.txt ["game",61,"gpu",0]
answers/work-period.txt ["RenderThread",45,"gpu",0]
END
cd "$SHARED/cases" || exit
answer answers/one-heavy-frame.txt '[[1,"gpu"]]' '[.streams[0].late[] | [.frames, .cause]]'
answer answers/behind-three-engines.txt '["gpu","gpu_other"]' '.verdict | [.bound, .cause]'
answer answers/missed-refreshes.txt '[72,48]' '.verdict.frames | [.gpu, .display]'
answer answers/vblank-own-time.txt 600 '.streams[0].low_1pct_fps * 10 | round'
answer answers/zink.txt '[37]' '[.streams[].fps | round]'
answer answers/zink-entry-probes.txt '[60]' '[.streams[].fps | round]'
answer answers/two-windows.txt '[60,60]' '[.streams[].fps | round]'
answer answers/paused.txt '[1,60]' '.streams[0] | [.pauses, (.unpaused_fps | round)]'
answer programs/capped-30.dat limiter .verdict.bound
answer programs/serial.dat gpu .verdict.bound
answer programs/regions.dat '[[19,"physics"],[39,"load"]]' '[.streams[0].slowest[:2][] | [.frame, .culprit]] | sort'
exits "a named program with no frames fails a check" 3 gpuprof-report --check 'fps>0' programs/weston-no-swaps.dat
answer ../recordings/amdgpu-steamvr.dat '[89,"display"]' '[(.streams[0].fps | round), .verdict.bound]'

gpuprof-report --frames swap --csv "$OLDPWD" programs/stutters.dat >/dev/null
cd "$OLDPWD" || exit
while read -r first second want; do
	equal "stutters.dat: frames $first and $second" "$(awk -F, -v a="$first" -v b="$second" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		($at["frame"] == a || $at["frame"] == b) && $at["late"] { print $at["cause"], $at["culprit"] }
	' frames.csv | xargs)" "$want $want"
done <<'END'
11 107 cpu
23 119 sleep
35 131 thread asset-loader
47 143 io
59 155 cpu_other cpu-hog
84 180 gpu 3d
96 192 gpu_other gpu-rival
END
finish
