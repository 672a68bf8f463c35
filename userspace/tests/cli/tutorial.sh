#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tutorial's commands print what it shows. Its recordings are of "stutter -n 5 -g 40 -m 60 -s 3"
# with "lock" and "no-lock", under "scripts/vm --gpu intel-skl --icount".
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/manual.sh"

cp "$TOP"/userspace/tests/saved/tutorial/*.dat .
follow tutorial.md 4
equal "the frames blamed on the loader are those in which the program waited for it" \
	"$(gpuprof-report --json before.dat | jq -c '[.streams[0].slowest[] |
		select(.cause == "thread" and .culprit == "asset-loader").frame] | sort')" \
	'[74,116,157,218,285]'
exits "the checks fail before the fix" 3 gpuprof-report before.dat --check 'late_frames<=2'
finish
