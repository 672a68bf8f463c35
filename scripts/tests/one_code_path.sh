#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The sanitizers vouch for the module only if it is the same code under them as without.
. "$TOP/scripts/lib/tap.sh"

asked=$(grep -rnE --include='*.[ch]' --exclude-dir=tests 'CONFIG_[A-Z]' "$TOP/kmod" "$TOP/tracepoints")
contains "the module asks about the kernel's options" "$asked" CONFIG_KPROBES
equal "but never whether the kernel checks locks or memory" \
	"$(grep -E 'CONFIG_(LOCKDEP|PROVE_|DEBUG_(LOCK|SPINLOCK|ATOMIC|KMEMLEAK)|K[ACM]SAN|UBSAN)' <<<"$asked")" ""
finish
