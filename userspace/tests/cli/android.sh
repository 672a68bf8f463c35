# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Android's frames, from the sections that its libraries write: whose they are, and why they are late.
. "$TOP/userspace/tests/lib/phone.sh"
export LC_ALL=C

# at US PID TGID TEXT...: markers, 10 us apart.
at() {
	local us=$1 text

	for text in "${@:4}"; do
		[[ $text = ?'|'* ]] && text="${text::2}$3|${text:2}"
		printf '%16s-%d (%d) [000] .... 10.%06d: tracing_mark_write: %s\n' "${comm-<...>}" "$2" "$3" \
			"$us" "$text"
		us=$((us + 10))
	done
}

# each_frame FUNCTION: calls it with the times of ten frames at 50 FPS.
each_frame() {
	for us in {0..180000..20000}; do
		"$1" "$us"
	done | sort -s -k5,5
}

streams() {
	json '[.streams[] | "\(.surface) of \(.comm) \(.tgid): \(.marks) at \(.fps)"] | sort[]' "$@"
}

two_windows="Main#0 of (unknown) 700: 10 at 50
Popup#1 of (unknown) 700: 10 at 50"

own_queue() {
	for window in 1000:Main#0 3000:Popup#1; do
		at $(($1 + ${window%:*})) 710 700 'B|eglSwapBuffers' 'B|queueBuffer' \
			"C|QueuedBuffer - ${window#*:}BLAST#0|1" 'B|queueBuffer' \
			"B|${window#*:}(BLAST Consumer)0: 2" E E 'C|GPU completion|1' E E
	done
}
equal "one thread's windows, each with a queue in the app" "$(each_frame own_queue | streams -)" \
	"$two_windows"

counted() {
	at $(($1 + 1000)) 710 700 'B|eglSwapBuffers' 'C|Main#0|1' E
	at $(($1 + 3000)) 710 700 'B|eglSwapBuffers' 'C|Popup#1|1' E
}
equal "named only by their counters" "$(each_frame counted | streams -)" "$two_windows"

# The video's producer is not traced, and once hands over a buffer just as the app does.
far_queue() {
	for window in 1000:Main#0 3000:Popup#1; do
		at $(($1 + ${window%:*})) 710 700 'B|eglSwapBuffers' 'B|queueBuffer'
		at $(($1 + ${window%:*} + 100)) 410 400 'B|queueBuffer' "B|${window#*:}: $slot" E E
		at $(($1 + ${window%:*} + 500)) 710 700 E E
	done
	at $(($1 == 40000 ? 41050 : $1 + 9000)) 411 400 'B|queueBuffer' "B|Video#2: $slot" E E
}
for slot in 2 '2: 227'; do
	equal "with queues in SurfaceFlinger, as LAYER: $slot" "$(each_frame far_queue | streams -)" \
		"$two_windows"
done

cut_name() {
	comm=ple.racing.game at "$1" 700 700 'B|eglSwapBuffers' \
		'C|SurfaceView - com.example.racing.game/Main#0|1' E
}
equal "a layer gives the whole of a name that the kernel cut" \
	"$(each_frame cut_name | json '.streams[].comm' -)" com.example.racing.game

queued_later() {
	at "$1" 710 700 'B|eglSwapBuffers' E
	at $(($1 + 5000)) 730 700 'B|queueBuffer' E
}
equal "a driver's own thread that queues the buffer makes no second stream" \
	"$(each_frame queued_later | streams -)" "null of (unknown) 700: 10 at 50"

# on_demand SECTION: no frame is drawn for 100 ms, in which the main thread is in SECTION, if any.
on_demand() {
	for us in {0..300000..20000} {400000..700000..20000}; do
		at "$us" 700 700 'B|Choreographer#doFrame'
		at $((us + 1000)) 710 700 'B|DrawFrame' 'B|eglSwapBuffers' E E
		at $((us + 2000)) 700 700 E
		[[ $us != 300000 || -z $1 ]] || { at 305000 700 700 "B|$1" && at 399000 700 700 E; }
	done
}
equal "an app with nothing to draw pauses" \
	"$(on_demand '' | json '.streams[] | [.pauses, .unpaused_fps]' -)" '[1,50]'
equal "one whose main thread is busy is late" \
	"$(on_demand inflate | json '.streams[] | [.pauses, .late_frames]' -)" '[0,1]'
contains "and is told what to record on a phone" "$(on_demand inflate | json .verdict.advice -)" \
	"the categories sched"

causes() {
	gpuprof-report --csv csv "$1" >/dev/null &&
		awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
			 $at["late"] == 1 { print $at["frame"], $at["cause"], $at["culprit"] }' csv/frames.csv
}

planted="7 cpu physics
15 thread loader
23 cpu_other hog
31 io "
phone 40 >phone.txt
grep -v adreno_ phone.txt >no_jobs.txt
equal "each late frame has its planted cause" "$(causes phone.txt)" "$planted"
equal "also with no GPU jobs" "$(causes no_jobs.txt)" "$planted"
equal "whose time is then unknown" "$(json '.streams[].gpu_busy_ms.mean' no_jobs.txt)" null
sed s/iowait=1/iowait=0/ phone.txt >asleep.txt
contains "a sleep that was not for storage is unknown, but for its section" "$(causes asleep.txt)" \
	"31 unknown DrawFrames"
contains "so is one whose reason is not told" "$(grep -v iowait phone.txt | causes -)" "31 unknown"

phone 40 -v gpu_us=24000 >heavy.txt
equal "a wait in queueBuffer is for the GPU" "$(json .verdict.bound heavy.txt)" gpu
equal "and with no jobs, is for nothing known" \
	"$(grep -v adreno_ heavy.txt | json '.verdict | [.bound, .cause]' -)" '[null,"unknown"]'

printf 'emu-500 [000] 10.0%s000: %s: (0x1000)\n' 00 core_run 05 core_run_late 20 core_run 40 core_run \
	>uprobe.txt
equal "any event can end a frame" "$(figures --frames mark:core_run uprobe.txt)" \
	"mark:core_run #0 of 500: 3 marks, 50 FPS"

message=$(gpuprof-report - 2>&1 <<<'game-5 [000] 10.000000: rogue_job_enqueue: ctx=1')
contains "an unknown GPU's events are named" "$message" "unsupported: rogue_job_enqueue (1)"
lacks "with no advice for another driver" "$message" i915
refused "a phone with no frames is told what to record" "the atrace category gfx" - \
	< <(at 0 700 700 'trace_event_clock_sync: parent_ts=10')

cases=$SHARED/cases
if [ -d "$cases/phones" ]; then
	summary='[(.devices[] | .jobs, .busy_ns / 1e6), (.streams[] | .fps | round)]'
	equal adreno.txt "$(json "$summary" "$cases/phones/adreno.txt")" '[30,180,60]'
	equal msm.txt "$(json '.devices[] | [.jobs, .busy_ns / 1e6, .clock.mean_khz]' \
		"$cases/phones/msm.txt")" '[30,180,587000]'
	equal long-line.html "$(json "$summary" "$cases/phones/long-line.html")" '[60]'
	equal own-uprobe.txt "$(json "$summary" --frames mark:core_run "$cases/phones/own-uprobe.txt")" \
		'[30,300,50]'
	equal unnamed-threads.txt "$(json '.streams[] | [.comm, (.fps | round), .gpu_busy_ms.mean]' \
		"$cases/phones/unnamed-threads.txt")" '["(unknown)",60,null]'
	equal two-windows.txt "$(json "$summary" "$cases/answers/two-windows.txt")" '[60,60]'
	refused uptime-clock.txt "'uptime'" "$cases/damage/uptime-clock.txt"
	refused android-no-gpu.perfetto-trace "it has only sched_switch (15267)" \
		"$SHARED/recordings/android-no-gpu.perfetto-trace"
	equal android-gpu-counters.pftrace "$(json '[.devices[], .gpu_counters[].samples]' \
		"$SHARED/recordings/android-gpu-counters.pftrace")" '[5782,5782]'
fi
finish
