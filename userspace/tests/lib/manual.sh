# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests of the examples in Documentation/.

# blocks LANGUAGE PAGE
blocks() {
	sed -n "/^\`\`\`$1/,/^\`\`\`/{/^\`\`\`/!p}" "$TOP/Documentation/$2"
}

# follow PAGE COMMANDS: it has that many commands or more, and each prints what it shows.
# shellcheck disable=SC2154 # exits sets $output
follow() {
	local line

	blocks console "$1" >shown
	at_least "commands in $1" "$(grep -c '^\$ ' shown)" "$2"
	while IFS= read -r line; do
		case $line in
		'$ '*) exits "${line#$ }" 0 sh -c "${line#$ }" ;;
		...) ;;
		*) contains "prints: $line" "$output" "$line" ;;
		esac
	done <shown
}
