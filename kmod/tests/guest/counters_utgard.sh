# SPDX-License-Identifier: GPL-2.0
# Utgard's two counters per core, from gpuprof-record to the report.
kernels="6.1"
fixtures="utgard_profiling"
guest_tools=yes

mali=/sys/kernel/debug/mali

# record NAME FRAMES OPTION...
record() {
	local name="$1" frames="$2"

	shift 2
	gpuprof-record --no-probes -o "$name" "$@" -- sh -c \
		"for i in \$(seq $frames); do echo 1 >$mali/fx_frame; sleep 0.01; done" 2>"$name.log"
}

# shellcheck disable=SC2154 # exits sets $output
guest() {
	exits "with no Mali, --counters is refused" 1 gpuprof-record --counters all -- true
	contains "by where it looked" "$output" "found no Mali GPU"

	load utgard_profiling
	echo 7 >$mali/profiling/pp/counter_src1
	record exact.txt 10 --text --counters GP_VS_ACTIVE,pp:0,Mali4xxFPPipelineBubblesCycleCount
	record rotated.dat 40 --counters advice --interval 5
	equal "the driver's own choice is put back" \
		"$(cat $mali/profiling/gp/counter_src* $mali/profiling/pp/counter_src* | xargs)" \
		"-1 -1 -1 7"
	exits "a misspelt counter is refused" 2 gpuprof-record --counters PP_ACTIV -- true
	contains "with a suggestion" "$output" "did you mean PP_ACTIVE"
	exits "so is another GPU's" 2 gpuprof-record --counters core:11 -- true
}

check() {
	contains "the recorder says what it sampled" "$(cat exact.txt.log)" \
		"Mali-400 with 4 cores, through utgard: 50 samples, 0 dropped"
	equal "each sample gives its end on the recording's clock, in case its line is held up" \
		"$(sed -nE 's/.* ([0-9.]+): .* age_ns=([0-9]+) end_ns=([0-9]+) .*/\1 \2 \3/p' exact.txt |
			awk '{ delay = $1 - ($2 + $3) / 1e9 } delay > -2e-6 && delay < 1' | wc -l)" 50
	report --json exact.txt >exact.json
	equal "up to two counters a core are exact, and summed over the PPs" \
		"$(jq -c '[.counters.values[] | [.name, .total, .estimated]]' exact.json)" \
		'[["GP_VS_ACTIVE",30000,false],["PP_ACTIVE",40060,false],["PP_PIPELINE_BUBBLES",1840060,false]]'
	equal "the driver's jobs are in the same recording" \
		"$(jq -c '[.devices[].engines[].jobs]' exact.json)" "[10,10,10,10,10]"

	report --json rotated.dat --frames engine:gp --resolution 100x100 >rotated.json
	equal "of more, each is a flagged estimate of the whole" \
		"$(jq -c '[.counters.values[] | [.estimated, .total / 40 - 1000 * (.offset + 1) *
			(if .block == "pp" then 4 else 1 end)]] | unique' rotated.json)" \
		'[[true,0],[true,6]]'
	ok "with a warning" jq -e 'any(.warnings[]; .kind == "estimated-counters")' rotated.json
	equal "'advice' records what every rule needs" \
		"$(jq -c '[.advice[] | select(.verdict == "unknown")]' rotated.json)" "[]"
	within "overdraw counts all four PPs" \
		"$(jq '.advice[] | select(.rule == "overdraw").value' rotated.json)" 12.8006 0.01
}
