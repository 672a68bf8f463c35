#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every other test trusts that the assertions can fail, and that failures count.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/scripts/lib/results.sh"

# verdict WANT ASSERTION ARGUMENT...
verdict() {
	local line

	line=$("$2" it "${@:3}")
	equal "${*:2} is $1" "${line%% - *}" "$1"
}

verdict "ok" within 102 100 2
verdict "not ok" within 102.1 100 2
verdict "not ok" within 97.9 100 2
verdict "not ok" within null 0 2
verdict "not ok" within "" "" 2
verdict "ok" between 300 298 302
verdict "not ok" between 30 298 302
verdict "ok" at_least 10 9
verdict "not ok" at_most "" 9
verdict "not ok" equal 1 1.0
verdict "not ok" contains abc "a*"
verdict "ok" lacks abc d
verdict "not ok" lacks abc b
verdict "not ok" lacks "" b
verdict "not ok" ok false
verdict "not ok" exits 1 true

printf '%s\n' 'engine=vcs0 jobs=2 busy_ns=9000000000' 'engine=vcs01 jobs=3 busy_ns=1' >records
equal "field matches whole pairs" "$(field records jobs engine=vcs0)" 2
equal "field sums past 32 bits" "$(field records busy_ns)" 9000000001
equal "field gives nothing for no record" "$(field records jobs engine=rcs0)" ""

printf '%s\n' 'ok 1 - a' 'not ok 2 - b' 'ok 3 # SKIP why' '# ok' 'okay' >mixed
equal "TAP is counted" "$(count_tap mixed 1)" "1 1 1"
echo ok >passing
equal "a test that dies has failed" "$(count_tap passing 139)" "1 1 0"
equal "a test that asserts nothing has failed" "$(count_tap /dev/null 0)" "0 1 0"
finish
