# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Recordings of real GPUs and drivers, against the answers in their README.
. "$TOP/userspace/tests/lib/reader.sh"

recordings=$SHARED/recordings
[ -d "$recordings" ] || skip_all "no recordings in ../shared"

# read_recording FILE [ARGUMENT...]
read_recording() {
	name=${*#media-profiler/}
	report=$(json . "$recordings/$1" "${@:2}")
}

get() {
	jq -rc "$1" <<<"$report"
}

# engine NAME JOBS [BUSY_MS [PERCENT]]: - for a figure that has no answer.
engine() {
	local engine=".devices[].engines[] | select(.name == \"$1\")"

	[ "$2" = - ] || equal "$name: $1 has $2 jobs" "$(get "$engine.jobs")" "$2"
	[ $# = 2 ] || within "$name: $1's ms" "$(get "$engine.busy_ns / 1e6")" "$3" "${4-1}"
}

# overlap ENGINE ENGINE MS
overlap() {
	within "$name: overlap in ms" "$(get ".devices[].pairs[] |
		select([.a, .b] - [\"$1\", \"$2\"] == []).overlap_ns / 1e6")" "$3" 1
}

# stream SOURCE MARKS [FPS]
stream() {
	local stream=".streams[] | select(.source == \"$1\")"

	equal "$name: $1 has $2 marks" "$(get "$stream.marks")" "$2"
	[ $# = 2 ] || within "$name: FPS" "$(get "$stream.fps")" "$3" 0.5
}

losses() {
	get '[.warnings[].kind | select(startswith("lost"))] | join(" ")'
}

sound() {
	equal "$name: nothing is lost" "$(get .version)$(losses)" 1
}

read_recording amdgpu-steamvr.dat
equal "$name: the wrap is noticed" "$(losses)" lost-events
equal "$name: only the whole part counts" "$(get '.window.start_ns / 1000 | floor')" 904057028
engine gfx 2756 1394.3
engine sdma1 7
read_recording amdgpu-steamvr.dat --frames 'marker:[Compositor] End Present'
stream 'marker:[Compositor] End Present' 145 88.91

read_recording i915-h264encode.txt
sound
engine rcs0 958 472.2
engine vcs0 60 3.91
overlap rcs0 vcs0 3.55
read_recording i915-h264encode.txt --comm h264encode
engine rcs0 120 26.86
engine vcs0 60 3.91
overlap rcs0 vcs0 3.54
stream engine:vcs0 60 1518.5

read_recording i915-h264encode-stock.txt
sound
equal "$name: 198 jobs are queued" "$(get '.devices[] | .jobs + .unfinished')" 198
equal "$name: busy time is an estimate" "$(get '[.devices[].engines[].estimated]')" '[true,true]'
read_recording i915-h264encode-stock.txt --comm h264encode
engine rcs0 120
engine vcs0 60

read_recording virtio-kmscube.dat
sound
engine 3d 301
stream flip 300 57.26

read_recording virtio-glmark2.dat
sound
engine 3d 403
stream swap 400
stream flip 334

read_recording drm-sched-6.12.dat
sound
engine vertex 200 468.8
engine fragment 200 1098.9

read_recording kbase-preemption.txt
sound
equal "$name: each process has a third of 300 jobs" "$(get '[.processes[].jobs]')" '[100,100,100]'
engine js0 - 788.7 4
engine js1 - 825.9 4
engine js2 - 737.6 4

# print_text FILE ARGUMENT...: for an old recording, trace-cmd 3.1.6 prints counts in place of
# seconds about once in 200 runs.
print_text() {
	for _ in 1 2 3 4; do
		trace-cmd report "${@:2}" >"$1"
		! head -n 100 "$1" | grep -aqE '\] +[0-9]+\.[0-9]+:' || return 0
	done
}

for file in virtio-glmark2 drm-sched-6.12 amdgpu-steamvr; do
	convert "$recordings/$file.dat" "$file.v6" 6
	convert "$recordings/$file.dat" "$file.v7" 7 zstd
	print_text "$file.ns" -t -i "$file.v6"
	print_text "$file.us" -i "$file.v6"
	same_report "$file: versions 6 and 7 agree" "$file".{v6,v7}
	same_report "$file: so does text in nanoseconds" "$file".{v6,ns}
	# Each job's two ends may be rounded by half a microsecond.
	equal "$file: and in microseconds, to those" "$(jq -s '
		def counts: [(.devices[].engines[], .processes[]).jobs, .streams[].marks, .warnings[].kind];
		(.[0] | counts) == (.[1] | counts) and
		([map([.devices[].engines[]]) | transpose[] |
			(.[0].busy_ns - .[1].busy_ns | fabs) <= .[0].jobs * 1000] | all) and
		([map([.window[]]) | transpose[] | (.[0] - .[1] | fabs) <= 1000] | all)' \
		<(json . "$file.v6") <(json . "$file.us"))" true
done

read_media() {
	read_recording "media-profiler/$1/linux_perf_out.bin" --media-csv "$1"
	name=$1
	theirs=$recordings/media-profiler/$1
	equal "$name: Report.csv has the lines and columns of Intel's" \
		"$(tail -n +2 "$1/Report.csv" | sed 's/,[0-9.]\+ */,N/g')" \
		"$(tail -n +2 "$theirs/Report.csv" | sed 's/,[0-9.]\+ */,N/g')"
	[[ $1 = *kHz* ]] || ok "$name: RawPerfData.csv is Intel's" cmp {"$1","$theirs"}/RawPerfData.csv
}

overall() {
	awk -F, -v name="$1" 'index($2, name) == 1 { print $3 + 0 }' "$name/Report.csv"
}

for folder in decode10 decode10_19200kHz_gen12; do
	read_media "$folder"
	engine video 10 40
	within "$name: FPS" "$(get '.streams[].fps')" 106.4 0.5
	within "$name: FPS in Report.csv" "$(overall "Decode FPS")" 106.4 0.5
done

read_media decode10_unfinished
engine video 9 36
equal "$name: the tenth is shown" "$(get '[.devices[].unfinished, .warnings[].kind]')" '[1,"unfinished"]'

read_media encode_2engines
engine 3d 10 60
engine video 10 50
overlap 3d video 20
equal "$name: 10 frames" "$(get '.streams[] | [.label, .marks - 1]')" '["encode",10]'
within "$name: concurrency is 20 ms of 90" "$(overall Concurrency)" 22.22 0.1

read_media decode_vpp_3engines
engine video 10 40
engine 3d 10 50
engine vebox 10 15
overlap video 3d 10

read_media two_vdbox
engine video 10 40
engine video2 10 40
overlap video video2 20
within "$name: concurrency is 20 ms of 60" "$(overall Concurrency)" 33.33 0.1
finish
