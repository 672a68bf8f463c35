#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The Mali tutorial's commands print what it shows, and the manual's catalogue file works.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/counters.sh"
. "$TOP/userspace/tests/lib/manual.sh"

"$TOP/userspace/tests/lib/tutorial-recordings"
follow mali-tutorial.md 7

blocks ini counters.md >mine.ini
equal "the manual's catalogue file adds an expression and moves a limit" \
	"$(json '[.series[0].frame_mean, (.advice[] | select(.rule == "overdraw").threshold)]' \
		before.txt --catalogue mine.ini)" '[501120,"good <= 2.5, bad > 4"]'

gpuprof-report --json before.txt --catalogue mine.ini --target-mhz max --target-fps 60 |
	jq -r '{series, counters, headroom, advice}[] | .. | objects | keys[]' | sort -u >keys
equal "the manual has each JSON key" \
	"$(grep -o '`[a-z_]*' "$TOP/Documentation/counters.md" | tr -d '`' | sort -u | comm -13 - keys)" ""
finish
