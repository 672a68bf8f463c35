# SPDX-License-Identifier: GPL-2.0
# What the tests on the Utgard fixture share.

UTGARD_TRUTH=/sys/kernel/debug/gpuprof_fx_utgard

# utgard COMMAND...: give the fixture these commands.
utgard() {
	printf '%s\n' "$@" >/dev/gpuprof_fx_utgard
}

# measure DIR: copy gpuprof's files, and beside them the fixture's.
measure() {
	snapshot "$1"
	cat "$UTGARD_TRUTH/engines" >"$1/true-engines"
	cat "$UTGARD_TRUTH/clients" >"$1/true-clients"
}
