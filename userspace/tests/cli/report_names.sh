# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Whatever a process is called, its name stays text in the report, the JSON and the CSV.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/frames.sh"

has_no_controls() {
	iconv -f UTF-8 -t UTF-8 "$1" >/dev/null && ! LC_ALL=C grep -aP '[\x00-\x09\x0b-\x1f]|\xc2[\x80-\x9f]' "$1"
}

# Prints the names in a CSV file, and fails on a ragged row or a formula.
csv_names() {
	python3 - "$1" <<-'END'
		import csv, re, sys
		rows = list(csv.reader(open(sys.argv[1], encoding="utf-8", newline=""), strict=True))
		assert all(len(row) == len(rows[0]) for row in rows)
		assert not [cell for row in rows for cell in row if re.match(r"\s*([=+@]|-\D)", cell)]
		if "comm" in rows[0]:
		    print(*{row[rows[0].index("comm")] for row in rows[1:]})
		else:
		    print(*{row[2] for row in rows if row[0] == "process"})
	END
}

# stays_text NAME IN_TEXT IN_JSON IN_CSV [THROUGH_JSON]
stays_text() {
	local file

	frames 10 20000 18000 100 "$1" >trace.dat
	gpuprof-report --csv . >report.txt
	gpuprof-report --json >report.json
	gpuprof-report --compare trace.dat trace.dat >comparison.txt
	gpuprof-report --pid 7 2>error.txt
	cat report.txt report.json comparison.txt error.txt ./*.csv >all
	ok "$2: no output has a control code or a stray byte" has_no_controls all
	for file in report.txt error.txt; do
		contains "$2: in $file" "$(cat $file)" "$2 (100)"
	done
	contains "$2: in a comparison" "$(<comparison.txt)" "flip of ${5-$2}"
	equal "$2: in the JSON" "$(jq -r '[.processes[].comm, .streams[].comm] | unique[]' report.json)" "$3"
	for file in frames.csv jobs.csv; do
		equal "$2: in $file" "$(csv_names $file)" "$4"
	done
	equal "$2: in result.csv" "$(csv_names result.csv)" "${5-$4}"
}

stays_text '=1+1' '=1+1' '=1+1' "'=1+1"
stays_text '</script><b>' '</script><b>' '</script><b>' '</script><b>'
stays_text 'a,"b' 'a,"b' 'a,"b' 'a,"b'
stays_text '%s%n' '%s%n' '%s%n' '%s%n'
stays_text $'\e[2J\e]0;x\a' '\x1b[2J\x1b]0;x\x07' $'\e[2J\e]0;x\a' '\x1b[2J\x1b]0;x\x07'
stays_text $'a\xff\xc2\x9b' 'a\xff\xc2\x9b' $'a\xef\xbf\xbd\xc2\x9b' 'a\xff\xc2\x9b' \
	$'a\xef\xbf\xbd''\xc2\x9b'

{
	for pid in $(seq 4194001 4194025); do
		frames 5 2000000 1900000 "$pid" $'\1\2\3\4\5\6\1\2\3\4\5\6\1\2\3' "an-engine-named-$pid" \
			"a-device-with-a-very-long-name$((pid % 2))"
	done
	frames 6 2000000 1900000 1 日本語日本 an-engine-named-4194001
} | sort -s -k3,3 >wide.txt
exits "long names and many of them" 0 env LC_ALL=C gpuprof-report --details wide.txt
at_most "fit the width" "$(columns <<<"$output")" 100
contains "and the report says what it left out" "$output" "and 6 more processes"
at_most "so does the short report" "$(gpuprof-report wide.txt | columns)" 100
at_most "and a comparison" "$(gpuprof-report --compare wide.txt wide.txt | columns)" 100

finish
