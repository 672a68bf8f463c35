# SPDX-License-Identifier: GPL-2.0
# Counts that are planted in the no-hardware model of Arm's kbase come out of the report.
# KBASE_KO is a job manager build that probes as a G71, KBASE_CSF_KO a CSF one for a G710.
kernels="6.1"
clients="kbase_plant"
guest_tools=yes
module=no

# shellcheck source=kmod/tests/guest/lib/kbase.sh
. "$TOP/kmod/tests/guest/lib/kbase.sh"

prepare() {
	[ -z "$KBASE_KO" ] || needs_no_hardware "$KBASE_KO" || KBASE_KO=
	[ -n "$KBASE_KO$KBASE_CSF_KO" ] ||
		skip_all "neither KBASE_KO nor KBASE_CSF_KO is a build for no hardware"
}

# record NAME WORDS OPTION...
record() {
	local name="$1" words="$2"

	shift 2
	ok "$name is recorded" gpuprof-record --no-probes -o "$name" "$@" -- kbase_plant "$words"
}

# shellcheck disable=SC2154 # exits sets $output
guest() {
	if [ -n "$KBASE_KO" ]; then
		load_kbase "$KBASE_KO"
		record jm-kinstr.dat 60 --counters all
		record jm-vinstr.txt 60 --counters all --counter-interface vinstr --text
		printf '[counters]\r\nMINE = tiler:60\r\n' >mine.ini
		record jm-some.dat 60 --counters GPU_ACTIVE,core:11,MaliTilerActiveCy,mine \
			--catalogue mine.ini --interval 2
		unload_kbase "$KBASE_KO"
	fi
	if [ -n "$KBASE_CSF_KO" ]; then
		load_kbase "$KBASE_CSF_KO"
		record csf-kinstr.dat 65 --counters all
		exits "a kbase with no vinstr" 1 \
			gpuprof-record --counters all --counter-interface vinstr -- true
		contains "is said to have none" "$output" "cannot start vinstr"
	fi
}

# planted FILE GPU_CORES_INTERFACE "NAME=COUNT..."
planted() {
	local word

	report --json "$1" | jq .counters >"$1.json"
	equal "$1: the GPU" "$(jq -r '"\(.gpu) \(.cores) \(.interface)"' "$1.json")" "$2"
	equal "$1: no sample is dropped" "$(jq .dropped "$1.json")" 0
	equal "$1: all $(jq '.values | length' "$1.json") counters have what was planted" "$(jq -c '
		.cores as $cores | [.values[] | . as $counter |
			([range(if .block == "core" then $cores else 1 end) | 1000 * . + $counter.offset +
			100000 * {fe: 1, tiler: 2, l2: 3, core: 4}[$counter.block]] | add) as $want |
			select(.total != $want) | [.name, .total, $want]]' "$1.json")" "[]"
	for word in $3; do
		equal "$1: ${word%=*}" \
			"$(jq ".values[] | select(.name == \"${word%=*}\").total" "$1.json")" "${word#*=}"
	done
}

check() {
	local g71="GPU_ACTIVE=100006 TILER_ACTIVE=200004 FRAG_QUADS_RAST=1606044"

	if [ -n "$KBASE_KO" ]; then
		planted jm-kinstr.dat "Mali-G71 4 kinstr_prfcnt" "$g71 L2_READ_LOOKUP=300026"
		planted jm-vinstr.txt "Mali-G71 4 vinstr" "$g71 L2_READ_LOOKUP=300026"
		planted jm-some.dat "Mali-G71 4 kinstr_prfcnt" "$g71"
		equal "a word keeps the name that the user's file gave it" \
			"$(jq '.values[] | select(.recorded_as == "MINE").total' jm-some.dat.json)" 200060
		equal "only the counters asked for" "$(jq '.values | length' jm-some.dat.json)" 4
	else
		skip "the job manager" "KBASE_KO is not a build for no hardware"
	fi
	if [ -n "$KBASE_CSF_KO" ]; then
		planted csf-kinstr.dat "Mali-G710 10 kinstr_prfcnt" \
			"GPU_ACTIVE=100004 TILER_ACTIVE=200004 L2_READ_LOOKUP=300026 FRAG_QUADS_RAST=4045110"
	else
		skip "CSF" "KBASE_CSF_KO is not given"
	fi
}
