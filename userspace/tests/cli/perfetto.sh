#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# gpuprof-report --perfetto, read as Perfetto reads it: times are multiplied by 1000 and truncated.
. "$TOP/scripts/lib/tap.sh"

LC_ALL=C awk -v frames=50 -v draws=7 -v game="</script>\"\\\\" \
	-f "$TOP/userspace/tests/page/workload.awk" >work.txt
gpuprof-report --json --perfetto trace.json --bin 0.1 --expr "jobs=\$gfx_jobs" work.txt >report.json

# trace FILTER: $all is a list of {name, slices}, and $tracks those that are not of a path. $slices
# each have their track's name. $report is what --json printed.
trace() {
	jq -ac --slurpfile reports report.json '$reports[0] as $report | .traceEvents as $events |
		[$events[] | select(.name == "thread_name" and .ph == "M") | .tid as $tid |
			{name: .args.name, slices: [$events[] | select(.ph == "X" and .tid == $tid) |
				.ts |= (. * 1000 | floor) | .dur |= (. * 1000 | floor)]}] as $all |
		[$all[] | select(.slices[0].cat != "path")] as $tracks |
		[$all[] | .name as $track | .slices[] | .track = $track] as $slices |'"$1" trace.json
}

# shellcheck disable=SC2016 # jq's own variables
{
	equal "a track for the stream and each engine, and two for a class of two" \
		"$(trace '[$tracks[].name] | sort')" \
		'["copy","gfx","swap of </script>\"\\ (100)","vcs","vcs #2"]'
	equal "no slice overlaps the one before it" \
		"$(trace '[$all[].slices | range(1; length) as $i | select(.[$i].ts < .[$i - 1].ts + .[$i - 1].dur)]')" '[]'
	equal "each engine's slices are its jobs and its busy time, to the nanosecond" \
		"$(trace '[$report.devices[0].engines[].name as $name |
			[$tracks[] | select(.name | startswith($name)).slices[].dur] | [length, add]]')" \
		"$(trace '[$report.devices[0].engines[] | [.jobs, .busy_ns]]')"
	equal "a slice for each frame" "$(trace '$tracks[0].slices | length')" 50
	equal "the slowest has its length and verdict" \
		"$(trace '$tracks[0].slices | max_by(.dur) | [.args.frame, .dur, .args.bound]')" '[20,30000000,"gpu"]'
	equal "the clock is a counter" \
		"$(trace '[$events[] | select(.ph == "C" and .name == "clock").args.MHz]')" '[800,600,800,600,800]'
	equal "and so is an expression, per second if it is an amount" \
		"$(trace '[$events[] | select(.ph == "C" and .name == "jobs").args[]]')" "$(trace '$report.series[0].per_second')"
	equal "names stay text" "$(trace '[$tracks[] | select(.name == "copy").slices[:5][].name]')" \
		'["=1+1","</script><b>","a,\"b","\u001b[2J\u001b]0;x\u0007","<!--@LANES@\ufffd"]'
	equal "the file has no control character" "$(LC_ALL=C grep -c '[^ -~]' trace.json)" 0

	gpuprof-report --json --perfetto trace.json --from +0.1015 --to +0.2015 work.txt >report.json
	equal "slices are cut to the window" \
		"$(trace '[$tracks[].slices[] | .ts, .ts + .dur] | [min, max]')" '[0,100000000]'
	equal "and a job that is cut keeps its run time" \
		"$(trace '$slices[] | select(.name == "hog") | [.dur, .args.run_ns]')" '[1400000,20000000]'

	awk -f "$TOP/userspace/tests/page/stutters.awk" | sort -s -k4,4n >stutters.txt
	gpuprof-report --json --perfetto trace.json stutters.txt >report.json 2>/dev/null
	equal "late frames are named with their cause" \
		"$(trace '[$slices[] | select(.args.late) | .name]')" \
		'["late frame (cpu)","late frame (thread)","late frame (gpu_other)","late frame (io)"]'
	equal "a flow leads from a frame across threads, the engine and the display" \
		"$(trace '[$slices[] | select(.args.frame == 20)] | [(map(.bind_id) | unique | length),
			(sort_by(.ts, -.dur)[] | select(.dur > 2e6) | "\(.track): \(.name)")] | join("; ")')" \
		"\"1; swap of game (100): late frame (thread); thread game (100): cpu: update; \
thread loader (101): thread: loader (101); gfx: gpu: gfx; display: display\""
	equal "each frame has a flow of its own, whose steps cover it without a hole" \
		"$(trace '[$slices[] | select(.bind_id)] | group_by(.bind_id) | map(sort_by(.ts, .flow_in) |
			.[0] as $frame | .[1:] as $steps | $frame.cat == "frame" and
			map(.flow_in) == [false] + ($steps | map(true)) and
			map(.flow_out) == ($steps | map(true)) + [false] and
			($steps | map(.ts)) + [$frame.ts + $frame.dur] == [$frame.ts] + ($steps | map(.ts + .dur))) |
			[length, all]')" '[60,true]'
	equal "regions, stalls and gaps are slices" \
		"$(trace '[$slices[] | select((.cat | IN("region", "stall", "gap")) and .name != "update") |
			[.track, .name]]')" \
		'[["copy stalled","player (400)"],["thread game (100)","<b>physics"],["gaps","lost-events"]]'
}
finish
