# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each option is in its man page and completion, and each key of the report in the manual.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/frames.sh"

# absent TEXT PREFIX <WORDS: those that TEXT lacks as whole words after PREFIX.
absent() {
	local word count=0

	while read -r word; do
		count=$((count + 1))
		grep -qE -- "$2$word([^a-z0-9_-]|$)" <<<"$1" || printf '%s ' "$word"
	done
	((count)) || echo "nothing was looked for"
}

# completes PROGRAM WORD...: what bash offers for the last word.
completes() (
	# shellcheck source=/dev/null
	. /usr/share/bash-completion/bash_completion && . "$TOP/userspace/completion/$1"
	COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
	COMP_POINT=${#COMP_LINE}
	"_${1/-/_}" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" 2>/dev/null
	echo "${COMPREPLY[*]}"
)

options() {
	"$1" --help-all | grep -oE '^  (-., )?--[a-z-]+' | grep -oE -- '--.*' | grep -v -- --help-
}

version=$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$TOP/dkms.conf")
for program in gpuprof-{counters,record,report,top}; do
	equal "$program --version" "$("$program" --version)" "$program $version"
	exits "$program --help" 0 "$program" --help
	at_most "fits the width" "$(columns <<<"$output")" 100
	equal "its man page renders with no warning" \
		"$(groff -man -ww -Tascii -P-cbou -rHY=0 "$TOP/userspace/man/$program.1" 2>&1 >page.txt)" ""
	equal "and has each option" "$(options "$program" | absent "$(<page.txt)" '')" ""
	equal "bash completes each" "$(options "$program" | absent "$(completes "$program" --)" '')" ""
done
equal "a source is completed" "$(completes gpuprof-report --frames sw)" swap
equal "and a figure" "$(completes gpuprof-report --check low_1)" low_1pct_fps
equal "a scope" "$(completes gpuprof-record --scope p)" process
contains "and the program to record" "$(completes gpuprof-record -o x.dat -- gpuprof-to)" gpuprof-top
equal "a command" "$(completes gpuprof-counters exp)" "explain expressions"
equal "a GPU" "$(completes gpuprof-counters list --gpu T62)" "T620 T622 T624 T628 T62x"
equal "its counters" "$(completes gpuprof-counters explain --gpu G71 FRAG_QUADS_R)" FRAG_QUADS_RAST
equal "or any GPU's" "$(completes gpuprof-counters explain PP_PIPE)" PP_PIPELINE_BUBBLES

reference=$(cat "$TOP"/Documentation/{report,comparing,damage}.md)
equal "the reference has each option" "$(options gpuprof-report | absent "$reference" '`')" ""

LC_ALL=C awk -v frames=30 -v draws=2 -f "$TOP/userspace/tests/page/workload.awk" >work.txt
frames 5 20000 100 | grep -v gpuprof_frame >headless.txt
keys() {
	json '[paths[] | strings] | unique[]' "$@"
}
equal "and each key of the JSON" \
	"$(keys --compare --any-program headless.txt work.txt --check 'fps>0' | absent "$reference" '`')" ""

gpuprof-report --csv . work.txt >/dev/null
for file in frames.csv jobs.csv result.csv; do
	equal "and each column of $file" "$(head -n 1 $file | tr , '\n' |
		sed -E 's/^(gfx|vcs|copy)_/ENGINE_/; s/^path_.*/path_CAUSE_ms/' | absent "$(grep -F "| \`$file\`" <<<"$reference")" '`')" ""
done
finish
