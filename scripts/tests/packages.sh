#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On a machine with nothing installed, each script that compiles the programs first asks
# for their libraries. The stand-in for apt-get refuses, which ends the script there.
. "$TOP/scripts/lib/common.sh"
. "$TOP/scripts/lib/tap.sh"

# stand_in PROGRAM COMMANDS
stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

mkdir bin
stand_in dpkg-query 'echo installed dpkg'
stand_in sudo 'exec "$@"'
stand_in apt-get "printf '%s\\n' \"\$@\" >$(quoted "$PWD/asked"); exit 100"

for script in lint test demo bench; do
	: >asked
	PATH=$PWD/bin:$PATH exits "$script stops if it cannot install" 1 "$TOP/scripts/$script"
	equal "$script asks for all that the programs need" \
		"$(entries "$TOP/scripts/packages/build" | grep -vxFf asked)" ""
done
finish
