#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --target-mhz and --target-fps, from the clock and from counters.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/counters.sh"

# frames MHZ CEILING_MHZ [WIDTH]: a second at 50 FPS. js0 is busy for 65% of it, and js1, within
# that, for 13%. At 420 MHz, js0's work is 273 MHz.
frames() {
	clock 0 "$1" "$2"
	frame 0
	for ((end = 20000; end <= 1000000; end += 20000)); do
		job $((end - 2000)) js1 2600
		job $((end - 1000)) js0 13000 "${3:-1}"
		frame $end
	done
}
steps="clocks dev=mali.0 steps_khz=177000,266000,350000,420000,546000"
frames 420 546 >clock.txt
{ marker 0 "$steps" && frames 420 546; } >steps.txt
{
	marker 0 "gpu dev=mali.0 id=0x6000 cores=4 fe=0x40440"
	sample 0 1000000 1000000 fe:6=300000000 fe:10=273000000 fe:18=54600000
} >counters.txt

js0='.headroom[0].engines[] | select(.name == "js0")'
for file in clock.txt counters.txt; do
	equal "$file: 273 MHz of work is 50% at 546 MHz" \
		"$(json "$js0.target_load_pct" $file --target-mhz 546)" 50
	equal "$file: and 105% at 260" "$(json "$js0.target_load_pct" $file --target-mhz 260)" 105
done
# shellcheck disable=SC2016 # the expression's own variable
equal "an expression has an engine's cycles" \
	"$(json '.series[0].total' clock.txt --expr '$js0_cycles')" 273000000
equal "each engine of the report has its load" \
	"$(json '[.devices[0].engines[].target_load_pct] | sort' clock.txt --target-mhz 546)" "[10,50]"
equal "only when asked" \
	"$(json '[.headroom, (.devices[0].engines[0] | has("target_load_pct"))]' clock.txt)" \
	"[null,false]"
equal "the share of GPU-active cycles is another figure, whatever the target" \
	"$(json "$js0.active_share_pct" counters.txt --target-mhz 260)" 91
equal "also from the clock" \
	"$(json '[.headroom[0].engines[].active_share_pct] | sort' clock.txt --target-mhz 1)" "[20,100]"
text=$(gpuprof-report clock.txt --target-mhz 260)
contains "the text labels both" "$text" "share of GPU-active  load at 260 MHz"
contains "and says when the work does not fit" "$text" "does not fit at 260 MHz"
lacks "and only then" "$(gpuprof-report clock.txt --target-mhz 273)" "does not fit"

frames 420 546 2 >class.txt
equal "a class of two has twice the room" \
	"$(json "$js0.target_load_pct" class.txt --target-mhz 546)" 25
{ clock 0 200 546 && clock 500000 346 546 && job 1000000 js0 1000000; } >change.txt
equal "cycles follow a change of clock" \
	"$(json "$js0.target_load_pct" change.txt --target-mhz 546)" 50

equal "max is the top of the saved steps" \
	"$(json "[.headroom[0].target_mhz, ($js0.target_load_pct), .warnings]" steps.txt \
		--target-mhz max)" "[546,50,[]]"
equal "the frame budget at the target, and the clock that 60 FPS needs" \
	"$(json "[($js0 | .frame_budget_pct, .min_mhz), .headroom[0].min_step_mhz]" steps.txt \
		--target-mhz max --target-fps 60)" "[60,327.6,350]"
equal "with no target, the budget is at the recorded clock" \
	"$(json "$js0.frame_budget_pct" steps.txt --target-fps 60)" 78
contains "a rate that no step holds is said to be so" \
	"$(gpuprof-report steps.txt --target-fps 120)" "655.2 MHz, which is above the top step"

{ marker 0 "$steps" && frames 420 420; } >held.txt
{ frames 420 546 && clock 1000000 420 546; } | sed "/^.* 10.500000: gpuprof_frame/a\\
$(clock 500000 420 420)" >lowered.txt
for file in held.txt lowered.txt; do
	equal "$file: throttling is a warning, and leaves the top step as it was" \
		"$(json '[(.headroom[0] | .target_mhz, .ceiling_mhz), .warnings[].kind]' $file \
			--target-mhz max)" '[546,420,"throttled"]'
done

grep -v gpuprof_freq clock.txt >unclocked.txt
{ marker 0 "$steps khz=420000" && cat unclocked.txt; } >noted.txt
equal "a clock that was only read at the start serves, with a warning" \
	"$(json "[($js0.target_load_pct), .warnings[].kind]" noted.txt --target-mhz max)" \
	'[50,"clock-assumed"]'
equal "with no clock there is no load, and a warning" \
	"$(json '[.devices[0].engines[0].target_load_pct, .warnings[].kind]' unclocked.txt \
		--target-mhz 546)" '[null,"no-clock"]'
equal "with no top step, likewise" \
	"$(json "[($js0.target_load_pct), .warnings[].kind]" counters.txt --target-mhz max)" \
	'[null,"no-clock"]'
for bad in 0 -5 fast nan 1e999; do
	exits "--target-mhz $bad is refused" 2 gpuprof-report clock.txt --target-mhz=$bad
done
finish
