# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Assertions that print TAP, in POSIX sh, for hosts and guests alike. The first
# argument says what should hold. A failed assertion does not end the test.

tap_count=0
tap_failed=0

pass() {
	tap_count=$((tap_count + 1))
	printf 'ok - %s\n' "$1"
}

# fail WHAT [DETAIL...]
fail() {
	tap_count=$((tap_count + 1))
	tap_failed=1
	printf 'not ok - %s\n' "$1"
	shift
	[ $# = 0 ] || note "$@"
}

# skip WHAT WHY
skip() {
	pass "$1 # SKIP $2"
}

# skip_all WHY: end the test here.
skip_all() {
	skip all "$1"
	exit 0
}

note() {
	printf '%s\n' "$@" | sed 's/^/# /'
}

# ok WHAT COMMAND...: the command succeeds. It runs in a subshell.
ok() {
	local what="$1" output

	shift
	if output=$("$@" 2>&1); then
		pass "$what"
	else
		fail "$what" "failed: $*" "$output"
	fi
}

# exits WHAT STATUS COMMAND...: leaves what the command printed in $output.
exits() {
	local what="$1" want="$2" got=0

	shift 2
	output=$("$@" 2>&1) || got=$?
	if [ "$got" = "$want" ]; then
		pass "$what"
	else
		fail "$what" "exit status $got, not $want: $*" "$output"
	fi
}

# equal WHAT GOT WANT
equal() {
	if [ "$2" = "$3" ]; then
		pass "$1"
	else
		fail "$1" "got:  $2" "want: $3"
	fi
}

# contains WHAT TEXT PART
contains() {
	case $2 in
	*"$3"*) pass "$1" ;;
	*) fail "$1" "no '$3' in:" "$2" ;;
	esac
}

# lacks WHAT TEXT PART. Empty text fails: a command that died lacks everything.
lacks() {
	case $2 in
	'') fail "$1" "there is no text to search for '$3'" ;;
	*"$3"*) fail "$1" "'$3' in:" "$2" ;;
	*) pass "$1" ;;
	esac
}

# tap_compare WHAT CONDITION A B [C]: an awk condition on numbers a, b and c.
# An empty or null figure fails, where awk alone would take it for 0.
tap_compare() {
	if awk -v a="$3" -v b="$4" -v c="${5-0}" "BEGIN {
		number = \"^-?[0-9]+([.][0-9]*)?([eE][-+]?[0-9]+)?\$\"
		exit !(a ~ number && b ~ number && c ~ number && ($2)) }"; then
		pass "$1"
	else
		fail "$1"
	fi
}

# within WHAT GOT WANT PERCENT
within() {
	tap_compare "$1: $2 is within $4% of $3" \
		'(a - b) * (a - b) * 10000 <= b * b * c * c' "$2" "$3" "$4"
}

# between WHAT GOT LOW HIGH
between() {
	tap_compare "$1: $2 is from $3 to $4" 'a >= b && a <= c' "$2" "$3" "$4"
}

# at_least WHAT GOT LOW
at_least() {
	tap_compare "$1: $2 is at least $3" 'a >= b' "$2" "$3"
}

# at_most WHAT GOT HIGH
at_most() {
	tap_compare "$1: $2 is at most $3" 'a <= b' "$2" "$3"
}

# field FILE KEY [KEY=VALUE...]: the sum of KEY over those lines of a file of
# key=value records that hold all the pairs given. Nothing if there is none.
field() {
	local file="$1" key="$2"

	shift 2
	awk -v key="$key=" -v pairs="$*" '
		BEGIN { n = split(pairs, pair, " ") }
		{
			for (i = 1; i <= n; i++)
				if (!index(" " $0 " ", " " pair[i] " "))
					next
			for (i = 1; i <= NF; i++)
				if (index($i, key) == 1) {
					value = substr($i, length(key) + 1)
					sum += value
					found++
				}
		}
		END { if (found == 1) print value; else if (found) printf "%.0f\n", sum }' "$file"
}

# Print the plan, and exit with 1 if an assertion failed.
finish() {
	echo "1..$tap_count"
	exit "$tap_failed"
}
