#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On a machine with nothing installed, each script that compiles the programs first asks
# for their libraries, and for those of its guests' clients. The stand-in for apt-get refuses,
# which ends the script there.
. "$TOP/scripts/lib/common.sh"
. "$TOP/scripts/lib/tap.sh"

# stand_in PROGRAM COMMANDS
stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
}

# clients_of SCRIPT: the sources of the clients that it builds.
clients_of() {
	local file name

	case $1 in
	demo) echo stutter ;;
	bench) for file in "$TOP"/scripts/benchmarks/*; do
		[ ! -f "$file" ] || setting "$file" clients
	done ;;
	test) for file in "$TOP"/kmod/tests/guest/*.sh; do setting "$file" clients; done ;;
	esac | xargs -n 1 | while read -r name; do
		find "$TOP/kmod/tests/clients" -path "*/clients/${name}[./]*"
	done
}

# packages_for FILE...: those that hold their headers, but for what comes with gcc and libc.
packages_for() {
	sed -n 's|^#include <\(.*\)>|/usr/include/\1 /usr/include/libdrm/\1|p' "$@" |
		xargs dpkg-query -S 2>/dev/null | cut -d : -f 1 | sort -u | grep -vx linux-libc-dev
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
	[ $script != lint ] || continue
	mapfile -t sources < <(clients_of $script)
	packages_for "${sources[@]}" >needed
	contains "$script builds a client of OpenGL" "$(<needed)" libegl-dev
	equal "$script asks for all that its clients need" "$(grep -vxFf asked needed)" ""
done
finish
