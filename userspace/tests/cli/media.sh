# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# linux_perf_out.bin in each of its forms, and --media-csv.
. "$TOP/userspace/tests/lib/reader.sh"

RENDER=0 VIDEO=1 BLT=2 VEBOX=3 VIDEO2=4
DECODE_P=0x3042 MBENC=0x6001 PAK=0x6021 SCALE=0x9001

words() {
	local word bytes

	for word; do
		printf -v bytes '\\x%02x' $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) \
			$((word >> 24 & 255))
		printf %b "$bytes"
	done
}

# profile [TICK_HZ [PID [FIRST_TICK]]] <"ENGINE FUNCTION FRAME BEGIN_US END_US"...; an end of 0 is none.
profile() {
	local hz=${1-12000000} first=${3-1000} engine function frame begin end=0 from to

	words $((8 << 6 | 4 << 3))
	while read -r engine function frame from to; do
		words $((end >> 32)) "${2-0}" 0 "$engine" $((frame % 256 << 16 | function)) "$hz"
		words 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
		begin=$((first + from * (hz ? hz : 12000000) / 1000000))
		end=$((to ? first + to * (hz ? hz : 12000000) / 1000000 : 0))
		words "$begin" $((begin >> 32)) "$end"
	done
}

# repeat COUNT PERIOD_US ENGINE FUNCTION BEGIN_US END_US
repeat() {
	for ((i = 0; i < $1; i++)); do
		echo "$3 $4 $i $((i * $2 + $5)) $((i * $2 + $6))"
	done
}

# Report.csv with no padding.
csv() {
	gpuprof-report --media-csv csv "$@" >/dev/null 2>&1 && sed 's/ *,/,/g' csv/Report.csv
}

repeat 4 10000 $VIDEO $DECODE_P 0 2000 >decode
profile <decode >decode.bin
decoded="media/video: 4 jobs, 8000 us
(unknown) -1: 4 jobs, 8000 us"
equal "a decode" "$(figures decode.bin | head -n 2)" "$decoded"
within "its FPS is frames over total time" "$(json '.streams[].fps' decode.bin)" 125 0.001
equal "its Report.csv" "$(csv decode.bin)" "\
PerfReport_decode.bin,TimeStamp: 0.000083ms,Platform: SKL,
Detailed Report:,
Engine,Perf Tag,Pipe Tag,Type,Engine Instance,Total Time,Num of Tasks,Utilization,Avg Time,Max Time,Min Time,Dev Time,Perf Value,
video,DECODE,LEGACY,H264VLD_MODE_P_TYPE,0,8.000,4,25.000,2.000,2.000,2.000,0.000,,
Overall Report:,
,Total Time (Seconds),0.032,
,GPU Utilization(%),25.000,
,Render Utilization(%),0.000,
,MFX Utilization(%),25.000,
,Decode FPS(frame/s),125.000,
,Encode FPS(frame/s),0.000,
,Concurrency(%),0.000,"
equal "its RawPerfData.csv" "$(tail -n +4 csv/RawPerfData.csv | tr -d ' ' | cut -d, -f1-7,14,15)" "\
0,video,DECODE,H264VLD_MODE_P_TYPE,0,0,2.000,1000,25000
1,video,DECODE,H264VLD_MODE_P_TYPE,0,1,2.000,121000,145000
2,video,DECODE,H264VLD_MODE_P_TYPE,0,2,2.000,241000,265000
3,video,DECODE,H264VLD_MODE_P_TYPE,0,3,2.000,361000,385000"
equal "from a pipe" "$(figures - < <(cat decode.bin) | head -n 2)" "$decoded"

profile 19200000 <decode >fast.bin
equal "the tick rate is used" "$(figures fast.bin | head -n 2)" "$decoded"
profile 0 <decode >no_rate.bin
equal "or assumed, with a warning" "$(figures no_rate.bin | sed 3d)" "$decoded
warning: tick-rate"
profile 12000000 0 $((5 * 2 ** 32 - 370000)) <decode >high.bin
equal "the last end lacks its top half" "$(figures high.bin | head -n 2)" "$decoded"
{ cat decode.bin && head -c 1000 /dev/zero; } >padded.bin
same_report "the rest of the driver's buffer is empty" decode.bin padded.bin
sed '2s/[0-9]*$/0/' decode | profile >unfinished.bin
equal "a task with no end is shown" "$(figures unfinished.bin | sed '3,4d')" "\
media/video: 3 jobs, 6000 us
media: 1 unfinished, 0 unmatched, 0 lost
warning: unfinished"

{ repeat 260 5000 $RENDER $MBENC 0 3000 && repeat 260 5000 $VIDEO $PAK 2000 5000; } |
	sort -k4n | profile >encode.bin
equal "an encode's frames take two tasks, and their ids wrap" "$(csv encode.bin | tail -n 2)" "\
,Encode FPS(frame/s),200.000,
,Concurrency(%),20.000,"
gpuprof-report --csv own encode.bin >/dev/null
equal "each job has its frame" "$(awk -F, '$NF >= 258 && NR > 1 { print $2, $NF }' own/jobs.csv | xargs)" \
	"3d 258 video 258 3d 259 video 259"
{ repeat 3 5000 $RENDER $MBENC 0 3000 && repeat 3 5000 $VIDEO $PAK 2000 5000; } |
	sort -k4n | awk '{ $3 = 0 } 1' | profile >no_ids.bin
contains "with no ids, the first call starts a frame" "$(csv no_ids.bin)" "Encode FPS(frame/s),200.000"

profile >engines.bin <<END
$VIDEO $DECODE_P 0 0 4000
$VIDEO2 $DECODE_P 1 1000 5000
$VEBOX $SCALE 0 4000 6000
$RENDER $SCALE 0 4500 8000
$BLT $SCALE 0 9000 10000
END
equal "the engines' names" "$(json '[.devices[].engines[].name] | sort | join(" ")' engines.bin)" \
	"3d blt vebox video video2"
equal "concurrency of three kinds" "$(csv engines.bin | tail -n 4)" "\
,MFX & Render Concurrency(%),6.250,
,MFX & VEBOX Concurrency(%),16.667,
,Render & VEBOX Concurrency(%),37.500,
,Render & VEBOX & MFX Concurrency(%),6.250,"

profile 12000000 71 <decode >first.bin
repeat 4 10000 $VIDEO2 $DECODE_P 1000 2000 | profile 12000000 72 >second.bin
equal "the files of two processes" \
	"$(json '[(.processes[] | .tgid, .jobs), .devices[].overlap_ns, (.streams | length)]' first.bin second.bin)" \
	'[71,4,72,4,4000000,2]'
contains "have one Report.csv" "$(csv first.bin second.bin)" "Decode FPS(frame/s),250.000"
{ words 0x8086 0 0 2 && head -c 80 /dev/zero && words 676 676 && cat first.bin second.bin; } >single.bin
equal "the single binary form holds the same" "$(json . single.bin)" "$(json . first.bin second.bin)"

head -c 600 decode.bin >cut.bin
equal "a cut entry gives a warning" "$(json '[.devices[].jobs, .warnings[].kind]' cut.bin)" \
	'[3,"lost-events"]'
head -c 100 decode.bin >cut.bin
refused "or an error, if it is the first" "cut short within its first entry" cut.bin
head -c 1000 single.bin >cut.bin
refused "as does a cut single binary" "cut short or damaged" cut.bin
profile </dev/null >empty.bin
refused "no entries" "with no entries" empty.bin
profile <<<"9 $DECODE_P 0 0 1000" >junk.bin
refused "an engine that does not exist" "cut short or damaged" junk.bin

frames 3 10000 1000 >trace.txt
refused "--media-csv takes no trace" "needs a linux_perf_out.bin" --media-csv csv trace.txt
exits "nor is a trace read with other files" 2 gpuprof-report decode.bin trace.txt
cp -r csv before
refused "a bad file among several is named" "junk.bin: " --media-csv csv decode.bin junk.bin
ok "and earlier CSV files stay" diff -r before csv
refused "a folder that cannot be made" "cannot make" --media-csv decode.bin/csv decode.bin
cp decode.bin 'a,"b".bin'
contains "a file's name stays one field" "$(csv 'a,"b".bin')" '"PerfReport_a,""b"".bin  ",Time'
finish
