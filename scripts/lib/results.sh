# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Count TAP output, and print the results. The file $results has a line for each
# run of a test: its name, and how many assertions passed, failed and were skipped.

# open_results VERBOSE
open_results() {
	show_all=$1
	results=$(mktemp)
	trap 'rm -f "$results"' EXIT
}

# count_tap FILE STATUS. A test that dies, or asserts nothing, has failed.
count_tap() {
	awk -v status="$2" '
		/^not ok( |$)/ { failed++ }
		/^ok( |$)/ { if (toupper($0) ~ /# SKIP/) skipped++; else passed++ }
		END {
			if (!failed && (status || !(passed + skipped)))
				failed = 1
			print passed + 0, failed + 0, skipped + 0
		}' "$1"
}

# record_result NAME FILE STATUS SECONDS
record_result() {
	local passed failed skipped verdict=ok

	read -r passed failed skipped < <(count_tap "$2" "$3")
	((passed)) || verdict=skip
	((failed == 0)) || verdict=FAIL
	{
		flock 9
		echo "$1 $passed $failed $skipped" >&9
		if [ -n "$show_all" ]; then
			sed 's/^/    /' "$2"
		elif ((failed)); then
			grep -av '^ok ' "$2" | tail -n 150 | sed 's/^/    /'
		fi
		printf '%-4s  %-44s %4d of %-4d %4d s\n' "$verdict" "$1" "$passed" \
			$((passed + failed + skipped)) "$4"
		((failed == 0)) || echo "      exit status $3; the whole output is in ${2#"$PWD"/}"
	} 9>>"$results"
}

print_kernel_table() {
	local kernel format='%-8s %-28s %-6s %6s %7s %7s %8s\n'

	# shellcheck disable=SC2059 # the rows share their format
	printf "\n$format" kernel release arch tests passed failed skipped
	for kernel in $(kernel_names); do
		grep -qF "@$kernel " "$results" || continue
		grep -F "@$kernel " "$results" | awk -v format="$format" -v kernel="$kernel" \
			-v release="$(<"$(kernel_dir "$kernel")/release")" -v arch="$(kernel_arch "$kernel")" '
			{ passed += $2; failed += $3; skipped += $4 }
			END { printf format, kernel, release, arch, NR, passed, failed, skipped }'
	done
	echo
}

# Print the last line, and fail if a test did.
print_totals() {
	awk '
		{ passed += $2; failed += $3; skipped += $4 }
		$3 { names = names " " $1 }
		END {
			if (failed)
				print "Failures in:" names
			printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
			exit failed > 0
		}' "$results"
}
