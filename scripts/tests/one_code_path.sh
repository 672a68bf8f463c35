#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tests run under lockdep and KASAN, so those kernels must get the code that ships.
. "$TOP/scripts/lib/tap.sh"

equal "the module has no code of its own for a debugging kernel" \
	"$(grep -rnE 'CONFIG_(LOCKDEP|PROVE_|KASAN|DEBUG_(LOCK|SPIN|ATOMIC))' "$TOP/common" "$TOP/kmod" \
		"$TOP/tracepoints" --include='*.[ch]' --exclude-dir=tests)" ""
finish
