# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What only Perfetto's own format holds: FrameTimeline, render stages, counters, clocks and losses.
. "$TOP/userspace/tests/lib/phone.sh"
export LC_ALL=C

MS=1000000

# packet MS TEXT
packet() {
	echo "packet{timestamp:$(($1 * MS)) $2}"
}

# span FROM_MS TO_MS COOKIE KIND FIELDS
span() {
	packet "$1" "frame_timeline_event{$4_frame_start{cookie:$3 $5}}"
	packet "$2" "frame_timeline_event{frame_end{cookie:$3}}"
}

# Ten frames at 50 FPS, each shown 30 ms after it began. The sixth is dropped.
timeline() {
	local app='pid:700 layer_name:"TX - com.example.fun/Main#0"'

	for i in {0..9}; do
		ms=$((1000 + 20 * i))
		span $ms $((ms + 16)) $((100 + i)) expected_surface "token:$((5000 + i)) $app"
		span $ms $((ms + 5)) $((200 + i)) actual_surface \
			"token:$((5000 + i)) display_frame_token:$((i + 1)) $app present_type:$((i == 5 ? 4 : 1))"
		span $((ms + 1)) $((ms + 2)) $((300 + i)) actual_surface \
			'pid:800 layer_name:"TX - Dim#0" is_buffer:false'
		span $((ms + 20)) $((ms + 30)) $((400 + i)) actual_display "token:$((i + 1)) pid:400"
	done
}

streams() {
	json '.streams[] | "\(.source) \(.surface) of \(.comm): \(.marks) at \(.fps)"' "$@" | sort
}

timeline | encode >timeline.pftrace
both="flip null of surfaceflinger: 10 at 50
swap com.example.fun/Main#0 of com.example.fun: 10 at 50"
equal "FrameTimeline gives a stream for each layer with buffers" "$(streams timeline.pftrace)" "$both"
equal "and tells which were never shown" \
	"$(json '.streams[] | select(.surface).unshown_frames' timeline.pftrace)" 1

# event MS PID TEXT: in a bundle of its own, on CPU $cpu.
event() {
	echo "packet{ftrace_events{cpu:${cpu-0} ${bundle-} event{timestamp:$(($1 * MS)) pid:$2 $3}}}"
}

# swaps FIRST LAST
swaps() {
	for ((i = $1; i <= $2; i++)); do
		event $((1003 + 20 * i)) 710 'print{buf:"B|700|eglSwapBuffers"}'
		event $((1004 + 20 * i)) 710 'print{buf:"E|700"}'
	done
}

equal "the swaps of the same frames make no second stream" \
	"$({ timeline && swaps 0 9; } | encode | streams -)" "$both"
equal "the time from a frame's start to the screen" "$({ timeline && swaps 0 9; } | encode |
	json '.streams[] | select(.surface).display_latency_ms.p50 | . > 26 and . < 50' -)" true

# stage MS LENGTH_MS FIELDS
stage() {
	packet "$1" "${clock-} gpu_render_stage_event{duration:$(($2 * MS)) context:9 $3}"
}

stages() {
	stage 1000 0 'specifications{context_spec{context:9 pid:700} hw_queue{name:"vertex"} hw_queue{name:"fragment"}}'
	stage 1001 1 hw_queue_id:1
	stage 1000 2 hw_queue_id:0
	stage 1001 4 hw_queue_id:1
	stage 1010 3 hw_queue_id:1
}

staged="gpu0/fragment: 2 jobs, 7000 us
gpu0/vertex: 1 jobs, 2000 us
gpu0: 1000 us overlap
(unknown) 700: 3 jobs, 9000 us"
equal "the outermost render stages are jobs" "$(stages | encode | figures -)" "$staged"
equal "a queue's name may be interned" "$({
	packet 0 'interned_data{gpu_specifications{iid:3 name:"compute"} graphics_contexts{iid:9 pid:700}}'
	stage 1000 2 hw_queue_iid:3
} | encode | figures -)" "gpu0/compute: 1 jobs, 2000 us
(unknown) 700: 1 jobs, 2000 us"

snapshot="packet{clock_snapshot{clocks{clock_id:3 timestamp:$MS} clocks{clock_id:6 timestamp:$((5001 * MS))}}}"
equal "a snapshot moves times to the boot clock, though it comes last" \
	"$({ clock=timestamp_clock_id:3 stages && echo "$snapshot"; } | encode | json .window.start_ns -)" \
	$((6000 * MS))
equal "times on a clock with no snapshot are left out, and told of" \
	"$({ stages && clock=timestamp_clock_id:200 stage 1020 5 hw_queue_id:0; } | encode | figures -)" \
	"$staged
warning: unreadable-events"
equal "a virtual machine's packets are left out" \
	"$({ stages && clock=machine_id:7 stage 1020 5 hw_queue_id:0; } | encode | figures -)" "$staged"

equal "counters have the phone's names and units" "$({
	packet 0 'gpu_counter_event{counter_descriptor{specs{counter_id:1 name:"Reads" numerator_units:7
		denominator_units:22} specs{counter_id:2 name:"Busy" numerator_units:37}}}'
	packet 1000 'gpu_counter_event{counters{counter_id:1 int_value:10} counters{counter_id:2 double_value:0.5}}'
	packet 1001 'gpu_counter_event{counters{counter_id:1 int_value:30} counters{counter_id:2 double_value:nan}}'
} | encode | json '[.gpu_counters[] | [.name, .unit, .samples, .mean]]' -)" \
	'[["Reads","B/s",2,20],["Busy","%",1,0.5]]'

equal "a work period's user is named by the list of packages" "$({
	event 1000 50 'gpu_frequency{gpu_id:0 state:500000}'
	event 1100 50 "gpu_work_period{gpu_id:0 uid:10100 start_time_ns:$((1000 * MS))
		end_time_ns:$((1100 * MS)) total_active_duration_ns:$((40 * MS))}"
	echo 'packet{packages_list{packages{name:"com.example.fun" uid:10100}}}'
} | encode | json '[(.processes[] | .comm, .busy_ns / 1e6), .devices[].clock.mean_khz]' -)" \
	'["com.example.fun",40,500000]'

equal "an event that the trace describes for itself" "$({
	bundle='generic_event_descriptors{field_id:65536 event_descriptor{name:"core_run"
		field{name:"ip" number:1}}}' event 1000 500 'described{first:1}'
	event 1020 500 'described{first:1}'
} | encode | figures --frames mark:core_run -)" "mark:core_run #0 of 500: 2 marks, 50 FPS"

# rate FILE: the swaps' FPS, and the kinds of warning.
rate() {
	json '[.streams[].fps, .warnings[].kind]' "$@"
}

equal "a frame with lost events is left out" "$({
	swaps 0 4 && bundle=lost_events:true event 1200 9 'print{buf:"hello"}' && swaps 10 14
} | encode | rate -)" '[50,"lost-events"]'
{ swaps 0 4 | encode && printf '\n\3\n\1\377' && swaps 10 14 | encode; } >damaged.pftrace
equal "so is one with a damaged packet" "$(rate damaged.pftrace)" '[50,"unreadable-events","lost-events"]'
equal "a file that is cut short keeps its whole packets" \
	"$(swaps 0 9 | encode | head -c -5 | json '[.streams[].marks, .warnings[0].kind]' -)" '[9,"cut-short"]'

# Long enough for its thread states and regions to be pruned.
make_tools "$BUILD" "$BUILD/helpers/make_perfetto" || exit
equal "a long trace's late frames keep their cause" "$("$BUILD/helpers/make_perfetto" 5000 |
	json '.streams[] | [.marks, (.late[] | .frames, .cause, .worst.culprit)]' -)" \
	'[5000,50,"thread","decoder"]'

refused "too many counters" "more than $(limit GAUGES) GPU counters" - < <(packet 1 \
	"gpu_counter_event{$(seq -f 'counters{counter_id:%g int_value:1}' 0 "$(limit GAUGES)")}" | encode)
refused "too many CPUs" "more than 4096 CPUs" - < <(cpu=4096 swaps 0 1 | encode)
refused "too many ids" "more than $(limit PERFETTO_IDS) ids" - < <(
	seq -f 'packet{interned_data{graphics_contexts{iid:%.0f pid:1}}}' "$(limit PERFETTO_IDS)" | encode)
finish
