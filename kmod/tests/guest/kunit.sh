# SPDX-License-Identifier: GPL-2.0
# The KUnit suites. KUNIT_FILTER=GLOB runs only those suites that match.
kernels="test"
fixtures="kunit"
vm="${KUNIT_FILTER:+--append kunit.filter_glob=$KUNIT_FILTER}"

guest() {
	load gpuprof_kunit
	cat /sys/kernel/debug/kunit/*/results >results
	unload gpuprof_kunit
}

# Loading succeeds even when a case fails. KTAP indents cases under their suite,
# whose own verdict matters only when it failed.
check() {
	sed -nE 's/^ +((not )?ok |#)/\1/p; /^not ok/p' results
	at_least "suites ran" "$(grep -cE '^(not )?ok' results)" 1
}
