#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each rule of advice, on both sides of each threshold and on each family of GPU.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/counters.sh"

declare -A ids=([T628]=0x620 [G71]=0x6000 [G76]=0x7211 [G710]=0xa862)
declare -A places

# record GPU NAME=COUNT...: two frames on four cores, with only those counters.
record() {
	local gpu=$1 line='' word place name rest
	local -A masks=() words=()

	[ -n "${places[$gpu]-}" ] || while read -r name place rest; do
		places[$gpu]=y places[$gpu$name]=$place
	done < <(gpuprof-counters list --gpu "$gpu")
	for word in "${@:2}"; do
		place=${places[$gpu${word%=*}]}
		masks[${place%:*}]=$((${masks[${place%:*}]-0} | 1 << ${place#*:}))
		words[${place%:*}]+=" $place=${word#*=}"
	done
	for name in "${!masks[@]}"; do
		line+=$(printf ' %s=0x%x' "$name" "${masks[$name]}")
	done
	frame 0
	if [ "$gpu" = 400 ]; then
		marker 0 "gpu name=Mali-400 cores=4$line"
		sample 0 5000 1000 "job=gp0${words[gp]-}"
		sample 1 7000 1000 "job=pp0${words[pp]-}"
		frame 10000
	else
		marker 0 "gpu id=${ids[$gpu]} cores=4$line"
		frame 10000
		sample 0 20000 20000 "${words[*]}"
	fi
	frame 20000
}

advice() {
	json ".advice[] | select(.rule == \"$1\") | $2" "${3:-t.txt}" --resolution 100x100
}

while read -r rule gpu verdict value counts; do
	# shellcheck disable=SC2086 # a word for each counter
	record "$gpu" $counts >t.txt
	equal "$rule on $gpu: $value is $verdict" "$(advice "$rule" '[.verdict, .value]')" \
		"[\"$verdict\",$value]"
done <<'END'
texture-cache 400 good 5 PP_TEXTURE_CACHE_HITS=500 PP_TEXTURE_CACHE_MISSES=100
texture-cache 400 bad 4.99 PP_TEXTURE_CACHE_HITS=499 PP_TEXTURE_CACHE_MISSES=100
texture-cache 400 good 500 PP_TEXTURE_CACHE_HITS=500 PP_TEXTURE_CACHE_MISSES=0
texture-cache 400 unknown null PP_TEXTURE_CACHE_HITS=0 PP_TEXTURE_CACHE_MISSES=0
texture-cache T628 good 5 TEX_WORDS=600 TEX_RECIRC_FMISS=100
texture-cache T628 bad 4.99 TEX_WORDS=599 TEX_RECIRC_FMISS=100
texture-cache G76 good 10 TEX_TFCH_NUM_OPERATIONS=1100 TEX_TFCH_NUM_LINES_FETCHED=100
texture-cache G76 bad 0 TEX_TFCH_NUM_OPERATIONS=100 TEX_TFCH_NUM_LINES_FETCHED=100
overdraw 400 good 2.5 PP_FRAGMENTS_RASTERIZED=50000
overdraw 400 fair 2.51 PP_FRAGMENTS_RASTERIZED=50200
overdraw 400 fair 5 PP_FRAGMENTS_RASTERIZED=100000
overdraw 400 bad 5.01 PP_FRAGMENTS_RASTERIZED=100200
overdraw T628 good 2.5 FRAG_QUADS_RAST=12500
overdraw G71 bad 5.01 FRAG_QUADS_RAST=25050
pipeline-bubbles 400 good 10 PP_PIPELINE_BUBBLES=100 PP_ACTIVE=1000
pipeline-bubbles 400 fair 10.1 PP_PIPELINE_BUBBLES=101 PP_ACTIVE=1000
pipeline-bubbles 400 fair 20 PP_PIPELINE_BUBBLES=200 PP_ACTIVE=1000
pipeline-bubbles 400 bad 20.1 PP_PIPELINE_BUBBLES=201 PP_ACTIVE=1000
triangle-size T628 good 10 FRAG_QUADS_RAST=250 FRAG_PRIMITIVES=150 FRAG_PRIMITIVES_DROPPED=50
triangle-size G71 bad 9.96 FRAG_QUADS_RAST=249 FRAG_PRIM_RAST=100
tiler-load 400 good 30 GP_PLBU_ACTIVE=300 GP_ACTIVE=500 PP_ACTIVE=4000
tiler-load 400 bad 50.1 GP_PLBU_ACTIVE=501 GP_ACTIVE=1000 PP_ACTIVE=2000
tiler-load T628 fair 30.1 TI_ACTIVE=301 GPU_ACTIVE=1000
tiler-load G71 fair 50 TILER_ACTIVE=500 GPU_ACTIVE=1000
tiler-load G710 bad 50.1 TILER_ACTIVE=501 GPU_ACTIVE=1000
vertex-cost 400 good 20 GP_VS_ACTIVE=2000 GP_VERTICES_PROCESSED=100
vertex-cost 400 bad 40.01 GP_VS_ACTIVE=4001 GP_VERTICES_PROCESSED=100
vertex-cost T628 fair 20.01 COMPUTE_ACTIVE=2001 COMPUTE_THREADS=100
vertex-cost G71 fair 40 COMPUTE_ACTIVE=4000 COMPUTE_WARPS=25
vertex-cost G710 good 10 COMPUTE_ACTIVE=4000 COMPUTE_WARPS=25
bound 400 good 50 GP_ACTIVE=1000 PP_ACTIVE=4000
bound 400 bad 50.5 GP_ACTIVE=1010 PP_ACTIVE=3960
bound T628 good 49 JS0_ACTIVE=51 JS1_ACTIVE=49
bound G71 bad 51 JS0_ACTIVE=49 JS1_ACTIVE=51
bound G710 bad 60 ITER_FRAG_ACTIVE=90 ITER_FRAG_READY_BLOCKED=50 ITER_TILER_ACTIVE=60 ITER_TILER_READY_BLOCKED=0
END

record 400 PP_TEXTURE_CACHE_HITS=300 PP_TEXTURE_CACHE_MISSES=100 >t.txt
text=$(gpuprof-report t.txt | tr -s ' \n' ' ')
contains "advice gives its figure and threshold" "$text" "3 hits per miss (good >= 5, bad < 5)"
contains "and what to do" "$text" "Compress them, or give them mipmaps"
contains "a rule says which counters it lacks" "$text" \
	"Pipeline bubbles. Record it with --counters PP_PIPELINE_BUBBLES,PP_ACTIVE."
contains "and that it lacks the resolution" "$text" "--resolution WxH"

# Four processors run a job each, and only the first counts fragments.
{
	marker 0 "gpu name=Mali-400 cores=4 pp=0x80000000"
	frame 0
	sample 0 5000 1000 job=pp0 pp:31=15000
	for core in 1 2 3; do
		sample $core 5000 1000 job=pp$core
	done
	frame 10000
} >one.txt
equal "one processor's fragments stand for all four, as an estimate" \
	"$(advice overdraw '[.verdict, .value, .estimated]' one.txt)" '["bad",6,true]'

cat >strict.ini <<'END'
[rule texture-cache]
bad = < 2
good = >= 2
[rule misses]
expr = $PP_TEXTURE_CACHE_MISSES / $FRAMES
bad = > 40
if_bad = Over budget.
END
equal "a user's file changes a rule's limits, and adds a rule" \
	"$(json '[.advice[0].verdict, (.advice[-1] | .verdict, .value, .message)]' t.txt \
		--catalogue strict.ini)" '["good","bad",50,"Over budget."]'

while read -r gpu ids _; do
	line="gpu id=${ids%,*}"
	[ "$ids" != - ] || line="gpu name=$gpu"
	{ marker 0 "$line cores=1" && sample 0 1000 1000; } >any.txt
	[ "$(json "[.counters.gpu, (.advice | length >= 5)]" any.txt)" = "[\"$gpu\",true]" ] ||
		broken+=" $gpu"
done < <(gpuprof-counters gpus)
equal "every GPU is found by its id, and has its rules' counters" "${broken-}" ""
finish
