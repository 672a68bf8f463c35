# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each sample gives the figures at its top, and the same report as version 6, version 7 and text.
# A line "#! WHY" in a sample says why its text holds less.
. "$TOP/userspace/tests/lib/reader.sh"

for sample in "$SAMPLES"/*.events; do
	name=$(basename "$sample" .events)
	make_dat "$name.dat" <"$sample"
	convert "$name.dat" "$name.v7" 7 zstd
	trace-cmd report -i "$name.dat" >"$name.txt"

	equal "$name" "$(figures "$name.dat")" "$(sed -n 's/^#= //p' "$sample")"
	same_report "$name, version 7" "$name.dat" "$name.v7"
	grep -q '^#!' "$sample" || same_report "$name, text" "$name.dat" "$name.txt"
done

equal "utgard's text has the engines' figures" "$(json .devices utgard.txt)" \
	"$(json .devices utgard.dat)"
refused "trace-cmd's text of raw markers says what it lacks" "raw_data (8, lacking fields)" \
	libva_markers.txt

for name in android_markers gpuprof_and_driver; do
	same_report "$name, with spaces at the lines' ends" "$name.dat" - < <(sed 's/$/  /' "$name.txt")
done

for step in 1 2 1 2; do
	echo "ffmpeg-200 [000] ..... 1.$((++count))00000: # 45544156 buf: 10 00 0b 00 0$step 00 00 00 07 00 00 00"
done >raw.txt
equal "tracefs prints them whole" "$(figures raw.txt)" "va #7 of 200: 2 marks, 5 FPS"

for file in android_markers.{dat,txt}; do
	equal "marker text in $file" "$(figures --frames 'marker:|eglSwap' "$file")" \
		"marker:|eglSwap #0 of 100: 2 marks, 125 FPS"
done

printf 'a-1 [0] 1.%s: tracing_mark_write: %s\n' 1 tick 2 'gpuprof: process start_ticks=5' 3 tick >ticks.txt
equal "the recorder's notes are no marker text" "$(json '.streams[].marks' --frames marker:tick ticks.txt)" 2

grep -v drm_sched_job "$SAMPLES/amdgpu_and_drm_sched.events" | make_dat amdgpu_new.dat
trace-cmd report -i amdgpu_new.dat >amdgpu_new.txt
for file in amdgpu_new.{dat,txt}; do
	equal "amdgpu's new fields alone, in $file" "$(figures "$file" | head -n 1)" \
		"amdgpu/gfx_0.0.0: 1 jobs, 1000 us"
done

equal "the module's runs are placed on the trace's clock" \
	"$(gpuprof-report --csv csv gpuprof_and_driver.dat >/dev/null && cut -d, -f8-11 csv/jobs.csv)" \
	"queued_ns,start_ns,end_ns,run_ns
1001000000,1001100000,1002100000,1000000
1002400000,1002500000,1006000000,2000000"
equal "and a failed one is counted" "$(json '.devices[0].engines[0].errors' gpuprof_and_driver.dat)" 1

{ frames 3 10000 1000 -1 '' && frames 3 10000 1000 -7 ''; } | grep complete | sed 's/^task--/task-/' >pids.txt
equal "any negative pid is an unknown one" "$(json '[.processes[] | .tgid, .jobs] | [min, max]' pids.txt)" \
	'[-1,6]'
finish
