#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Counters and --expr: per bin, per frame and overall, in every output.
# shellcheck disable=SC2016 # the expressions' own variables
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/counters.sh"

# GPU_ACTIVE, JS0_ACTIVE and JS1_ACTIVE; core words 11 and 14.
t628='gpu dev=mali.0 id=0x620 cores=6 l2_slices=2 bus_bytes=16 interface=vinstr'
t628+=' fe=0x40440 core=0x4800'
{
	marker 0 "$t628"
	marker 0 "counter-name core:11=FRAG_CYCLES_RAST"
	frame 0
	sample 0 500000 500000 fe:6=200000000 fe:10=100000000 fe:18=4 core:11=7 core:14=600
	frame 500000
	sample 1 1000000 500000 fe:6=200000000 fe:10=100000000 fe:18=4 core:14=1200
	sample 2 2000000 1000000 fe:6=400000000 fe:10=400000000 core:14=1800
	frame 2000000
	sample 3 2500000 500000 fe:6=100000000 fe:10=50000000 fe:18=2 core:14=300
	frame 2500000
} >t628.txt

series() {
	json ".series[0].$1" t628.txt --expr "${@:2}"
}

load='$MaliJobManagerCyclesFragmentCycles / (400000000 * $ZOOM) * 100'
equal "Streamline's expression, with a last bin of half the length" \
	"$(series values "$load")" "[50,100,25]"
equal "and overall" "$(series total "$load")" 65
equal "and per frame" "$(series 'per_frame | map(round)' "$load")" "[50,83,25]"
contains "which few samples a frame only smooth" "$(json .notes t628.txt --expr "$load")" \
	"smoothed over frames by samples of 625 ms"
equal "an expression is its own name" "$(series name "$load")" "\"$load\""
equal "or has the one given" "$(series name " my load = $load")" '"my load"'
equal "a sample is shared among the bins that it spans" \
	"$(series values '$FRAG_QUADS_RAST' --bin 0.5)" "[600,1200,900,900,300]"
equal "a counter is also a rate, which a shorter bin does not lower" \
	"$(json '.counters.values[0] | [.values, .per_second]' t628.txt --to +1.3)" \
	"[[400000000,120000000],[400000000,400000000]]"
equal "so is an expression that adds up" "$(series per_second '$GPU_ACTIVE / 1e6' --to +1.3)" "[400,400]"
equal "but not a share" "$(series per_second "$load")" null
equal "nor a ratio that only one bin has" "$(series per_second '8 / $JS1_ACTIVE' --to +2)" null
equal "--from and --to cut samples by time" \
	"$(series total '$FRAG_QUADS_RAST' --from 10.25 --to 11.5)" 2400
equal "names take any case, a place, and no \$" \
	"$(series total '$frag_quads_rast + $core_14 + MaliFragmentQuadsQuadsRasterized')" 11700
equal "the core count, the resolution and the frames" \
	"$(series total '$CORES * $WIDTH + $HEIGHT + $FRAMES + $PIXELS' --resolution 10x20)" 283

equal "division by zero gives no value" "$(series values '8 / $JS1_ACTIVE')" "[1,null,4]"
equal "nor does it inside min()" "$(series values 'min(8 / $JS1_ACTIVE, 2)')" "[1,null,2]"
equal "nor inside a comparison" "$(series values '8 / $JS1_ACTIVE > 2')" "[0,null,1]"
equal "if() can guard against it" \
	"$(series values 'if($JS1_ACTIVE > 0, 8 / $JS1_ACTIVE, -1)')" "[1,-1,4]"

arithmetic=('6/-2/3' '8/2*2' '2*6/4' '2+6/3' '2*7%4' '-2^2' '2^3/4' '1e3/.5' 'ceil(1.2)+floor(1.8)'
	'round(2.5)+abs(-1)' 'MAX(1,5,2)' '1<=2&&2!=3' '2==2?7:8')
equal "arithmetic" "$(json '[.series[].total]' t628.txt "${arithmetic[@]/#/--expr=}")" \
	"[-1,8,3,4,2,-4,2,2000,3,4,5,1,7]"

# refused EXPRESSION COLUMN CAUSE
refused() {
	exits "'$1' is refused" 2 gpuprof-report t628.txt --expr "x=$1"
	contains "with its cause" "$output" "$3"
	contains "and its place" "$output" "$(printf '\n    %s\n    %*s' "$1" "$2" ^)"
}
refused '1 +* 2' 4 "cannot stand here"
refused '(1 + 2' 7 "a ) is missing"
refused '2 * $GPU_ACTIV' 5 "did you mean GPU_ACTIVE"
refused '$GPU_ACTIVE = 3' 13 "write =="
refused '1,5 * 2' 2 "write numbers as"
refused 'sqr(2)' 1 "no operator, function or number"
exits "a counter that was not recorded" 2 gpuprof-report t628.txt --expr '$TI_ACTIVE/$JS2_JOBS'
contains "is named" "$output" "--counters TI_ACTIVE,JS2_JOBS"
exits "so is a missing resolution" 2 gpuprof-report t628.txt --expr '$PIXELS'
contains "by its option" "$output" "--resolution"
exits "too many bins are refused" 2 gpuprof-report t628.txt --bin 0.000000001

text=$(gpuprof-report t628.txt --expr "load=$load" --csv csv --html page.html)
contains "the text has the bins" "$text" "load, by bin: 50 100 25"
contains "and the name that a counter was recorded by" "$text" "(FRAG_CYCLES_RAST)"
contains "with the note on its two names" "$text" "two names"
equal "series.csv has the bins" "$(cut -d, -f3-5 csv/series.csv | sed -n '1p;$p' | xargs)" \
	"end_ns,load,GPU_ACTIVE 12500000000,25,100000000"
equal "series_frames.csv has the frames" "$(sed -n 2p csv/series_frames.csv)" \
	"0,10000000000,10500000000,50"
ok "result.csv has the total" grep -qx 'series,,load,,,total,65' csv/result.csv
ok "the page has the series" grep -q '"load"' page.html
exits "--check can test it" 3 gpuprof-report t628.txt --expr "load=$load" --check 'expr.load<60'

cat >mine.ini <<'END'
[expression quads_per_core]
unit = quads
expr = $FRAG_QUADS_RAST / $CORES
[expressions]
tiler = $TI_ACTIVE
END
equal "a saved expression needs no option" \
	"$(json '[.series[] | .name, .total, .unit]' t628.txt --catalogue mine.ini)" \
	'["quads_per_core",650,"quads"]'
ok "one that cannot be worked out is a warning" grep -q 'tiler needs.*TI_ACTIVE' warnings.log
printf '[expressions]\na = $b\nb = $a + 1\n' >circle.ini
exits "a circle of expressions is refused" 1 gpuprof-report t628.txt --catalogue circle.ini
contains "by file and line" "$output" "circle.ini:2:"

{
	frame 0
	job 300000 vcs0 300000 1 intel
	job 400000 gfx_0.0.0 100000 1 amd
	job 1200000 vcs0 400000 1 intel
	frame 1200000
	job 1500000 copy 1 1 intel
	job 1500000 copy 2 1 amd
	frame 1500000
} >engines.txt
equal "engines have variables on any GPU" \
	"$(json '[.series[].values]' engines.txt --expr '$vcs0_busy_ns/1e6' --expr '$vcs0_jobs' \
		--expr '$gfx_0_0_0_jobs' --expr '$amd_copy_busy_ns' --expr '$vcs0_cycles')" \
	"[[500,200],[1,1],[1,0],[0,2000],[null,null]]"
equal "a job that ends on a mark is in that frame" \
	"$(json '.series[0].per_frame' engines.txt --expr '$vcs0_jobs')" "[2,0]"
exits "an engine that two devices have is refused" 2 gpuprof-report engines.txt --expr '$copy_jobs'

# Lost: a sample that the driver flagged, one that the ring buffer dropped, and half of another.
{
	marker 0 "$t628"
	sample 0 1000000 1000000 fe:6=100
	marker 2000000 "counters seq=1 dropped=1"
	sample 3 4000000 1000000 part=1 parts=2 fe:6=999
	sample 4 5000000 1000000 part=1 parts=2 fe:6=300
	sample 4 5000000 1000000 part=2 parts=2 core:14=8
} >lossy.txt
equal "dropped samples are counted, leave holes, and make the total an estimate" \
	"$(json '[.counters | .samples, .dropped, (.values[0] | .values, .total, .estimated)]' \
		lossy.txt)" "[2,3,[100,null,null,null,300],1000,true]"
equal "with a warning" "$(json '[.warnings[].kind]' lossy.txt)" '["dropped-samples"]'

{
	marker 0 "$t628"
	job 6000 js0 2000
	sample 0 10000 10000 fe:10=1000
} >short.txt
equal "a sample longer than the work is not cut by the window" \
	"$(json '[.counters.values[1].total, .devices[0].engines[0].cycles]' short.txt)" "[1000,1000]"

{
	marker 0 "$t628"
	sample 0 1000 1000 fe:6=5
	marker 1001 "counters seq=1 span_ns=1000 age_ns=50000 fe:6=7"
} >late.txt
equal "a sample is kept when the one before was written late" \
	"$(json '.counters.values[0].total' late.txt)" 12

# held_up END_NS: three frames. The lines of the first and last jobs were held up for 8 ms.
held_up() {
	marker 0 "gpu name=Mali-400 cores=1 pp=0x1"
	frame 0
	frame 10000
	marker 13000 "counters seq=0 span_ns=2000000 age_ns=1000000 end_ns=$(($1 + 4000000)) job=pp0 pp:0=1"
	marker 15000 "counters seq=1 span_ns=2000000 age_ns=1000000 end_ns=$(($1 + 14000400)) job=pp0 pp:0=20"
	frame 20000
	frame 30000
	marker 33000 "counters seq=2 span_ns=2000000 age_ns=1000000 end_ns=$(($1 + 24000000)) job=pp0 pp:0=300"
}

by_frame() {
	held_up "$1" >held.txt
	json '.series[0] | [.per_frame, .total]' held.txt --expr '$PP_ACTIVE'
}

equal "a sample stays in its frame, however late its line was written" \
	"$(by_frame 10000000000)" "[[1,20,300],321]"
for start_ns in 5000000000 15000000000 9223372036000000000; do
	equal "where a tool has moved the recording's times from $start_ns, a sample goes by its age" \
		"$(by_frame $start_ns)" "[[0,21,0],21]"
done

{
	marker 0 "gpu id=0xf00f cores=2 core=0x300"
	marker 0 "counter-name core:9=MINE"
	sample 0 1000 1000 core:8=1 core:9=2
} >future.txt
equal "an unknown GPU's counters go by place, or by the name that was recorded" \
	"$(json '[.counters.values[].name, .warnings[].kind]' future.txt)" \
	'["core:8","MINE","unknown-gpu"]'
finish
