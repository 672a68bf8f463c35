#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# gpuprof-counters, and catalogue files as users write them.
# shellcheck disable=SC2016 # the expressions' own variables
. "$TOP/scripts/lib/tap.sh"

counters() {
	gpuprof-counters "$@" | tr -s ' \n' ' '
}

equal "T62x has the driver's 186 counters" "$(gpuprof-counters list --gpu Mali-T62x | wc -l)" 186
for name in T628 t62x 'ARM Mali-T628 MP6'; do
	equal "'$name' is the same GPU" "$(counters list --gpu "$name")" \
		"$(counters list --gpu Mali-T62x)"
done
contains "explain gives the block and the offset" "$(counters explain frag_quads_rast --gpu T628)" \
	"Block: core (shader core) Offset: 14 Unit: quads"
contains "which differ by GPU" "$(counters explain FRAG_QUADS_RAST --gpu G71)" "Offset: 11"
contains "an offset is decimal" "$(counters explain pp:0x2d --gpu Mali-400)" \
	"PP_PIPELINE_BUBBLES on Mali-400 Block: pp (pixel processor) Offset: 45"
text=$(counters explain FRAG_CYCLES_RAST --gpu T628)
contains "FRAG_CYCLES_RAST is word 11 of a T628" "$text" "Offset: 11"
contains "with a note on its two names" "$text" "two names: FRAG_CYCLES_RAST"
contains "of a hidden counter only the name is known" "$text" "Only the name is public"
for name in '$MaliJobManagerCyclesJS0Cycles' T62x_JS0_ACTIVE ARM_Mali-T62x_JS0_ACTIVE jm:10; do
	contains "$name is JS0_ACTIVE" "$(counters explain "$name" --gpu T628)" "JS0_ACTIVE on"
done
contains "with no --gpu, all GPUs that have it are shown" "$(counters explain FRAG_CYCLES_RAST)" \
	"FRAG_CYCLES_RAST on Mali-T60x"

equal "every counter has a unit" "$(gpuprof-counters list | awk '$4 == "-"')" ""
mapfile -t names < <(gpuprof-counters list | awk '{ print $2 }' | sort -u)
gpuprof-counters explain "${names[@]}" >all.txt
explained=$(awk '/^[A-Z0-9_]* on / { name = $1 } /^  Normal:/ { normal = name }
	/^  To do:/ && normal == name { print name }' all.txt | sort -u)
at_least "counters with what is normal and what to do" "$(wc -l <<<"$explained")" 60
for name in GP_ACTIVE GP_VS_ACTIVE GP_PLBU_ACTIVE PP_ACTIVE PP_POLYGON_LIST_STALL \
	PP_PIPELINE_BUBBLES; do
	ok "$name is among them" grep -qx $name <<<"$explained"
done
equal "every explanation is of a counter that exists" \
	"$(sed -n 's/^\[counter \(.*\)\]/\1/p' "$TOP"/userspace/catalogue/data/*.ini | sort -u |
		comm -23 - <(printf '%s\n' "${names[@]}"))" ""

exits "a misspelt counter" 2 gpuprof-counters explain FRAG_ACTVE --gpu G71
contains "gets suggestions" "$output" "did you mean FRAG_ACTIVE"
exits "one of Arm's derived counters" 2 gpuprof-counters explain MaliFragOverdraw --gpu G71
contains "is said to need Arm's XML" "$output" "--catalogue"
exits "an unknown GPU is refused" 2 gpuprof-counters list --gpu T999
exits "so is no command" 2 gpuprof-counters

cat >clean.ini <<'END'
# Mine.
[counter MY_WORD]
gpus = T628
block = core
offset = 47
unit = things
counts = What I think \
  that it counts.

[counters]
gpus = T628
MY_OTHER = l2:9 cycles

[expression my_ratio]
expr = $MY_WORD / $MY_OTHER
END
explain() {
	gpuprof-counters explain MY_WORD MY_OTHER my_ratio --gpu T628 --catalogue "$1" 2>&1
}
clean=$(explain clean.ini)
contains "a user's file names a counter" "$clean" "Offset:    47"
contains "adds one" "$clean" "MY_OTHER on Mali-T62x"
contains "with its words" "$clean" "What I think that it counts."
contains "and an expression" "$clean" "Needs:     MY_OTHER, TEX_RECIRC_CONF"

# same WHAT SED_SCRIPT
same() {
	sed "$2" clean.ini >variant.ini
	equal "the same with $1" "$(explain variant.ini)" "$clean"
}
same "CRLF" 's/$/\r/'
same "a byte-order mark" '1s/^/\xef\xbb\xbf/'
same "one before the first section" '1d; 2s/^/\xef\xbb\xbf/'
same "other letter case" 's/^\[counter/[COUNTER/; s/^[a-z]* =/\U&/; s/= core/= Core/; s/T628/t628/'
same "stray spaces" 's/\[/[ /; s/\]/ ]/; s/ = /\t=  /; s/l2:9/l2 : 9/; s/^/  /; s/$/ \t/'
same "no spaces" 's/ = /=/'
same "no-break spaces" 's/ = /\xc2\xa0=\xc2\xa0/'
same "empty lines" 's/$/\n/'
same "comments, quotes and hexadecimal" 's/= 47/= 0x2F # hidden/; s/things/"things"/'
tr '\n' '\r' <clean.ini | head -c -1 >variant.ini
equal "the same with CR and no last newline" "$(explain variant.ini)" "$clean"

# broken LINE CAUSE TEXT
broken() {
	printf '%b' "$3" >broken.ini
	exits "refused: $2" 1 gpuprof-counters list --catalogue broken.ini
	contains "by file and line" "$output" "broken.ini:$1: "
	contains "and cause" "$output" "$2"
}
broken 1 "expected a section" 'My counters\n[counter A]\n'
broken 3 "must end with ]" '\r\n\r\n[counter A\r\n'
broken 1 "a section is" '[countr A]\n'
broken 2 "no key 'ofset'" '[counter A]\nofset = 4\n'
broken 3 "not an offset" '[counter A]\nblock = core\noffset = 128\n'
broken 2 "is not fe, tiler" '[counter A]\nblock = gpu\noffset = 8\n'
broken 1 "header" '[counter A]\nblock = core\noffset = 2\n'
broken 1 "both a block and an offset" '[counter A]\nblock = core\n[counter B]\n'
broken 3 "given twice" '[counter GPU_ACTIVE]\nunit = a\nUNIT = b\n'
broken 1 "did you mean GPU_ACTIVE" '[counter GPU_ACTIV]\nunit = a\n'
broken 1 "no GPU is called 'T999'" '[counter GPU_ACTIVE]\ngpus = T999\n'
broken 2 "is not a place" '[counters]\nA = 17\n'
broken 3 "a ) is missing" '[expression a]\nunit = b\nexpr = (1\n'
broken 3 "is not a limit" '[rule a]\nexpr = 1\nbad = > 2,5\n'
broken 1 "needs an expr and a limit" '[rule a]\nexpr = 1\n'
broken 1 "UTF-16" '\xff\xfe[\0c\0'
broken 2 "not a counter's offset" \
	'<HardwareLayout gpu="G71"><CounterBlock type="Tiler">\n<Counter name="A" index="x"/>\n'
broken 2 "line 2" '<category>\n<event title=x/>\n'
broken 1 "neither gator's nor" '<html></html>'
broken 2 "more than 30000 names" "[counters]\nA = core:9 cycles $(seq -s ' ' 30000)"
exits "a file with no end is refused" 1 gpuprof-counters list --catalogue /dev/zero
exits "so is a missing one" 1 gpuprof-counters list --catalogue none.ini

printf '[counter GPU_ACTIVE]\ncounts = \033[2Jx\n' >escape.ini
lacks "a file's text cannot drive the terminal" \
	"$(counters list --catalogue escape.ini)$(counters explain GPU_ACTIVE --catalogue escape.ini)" \
	$'\033'

cat >events.xml <<'END'
<category name="Mine">
  <event counter="ARM_Mali-T62x_FRAG_CYCLES_RAST" title="Mali Core" name="Raster cycles"
         description="Mine &amp; no more."/>
</category>
END
contains "gator's XML shows a hidden counter" \
	"$(counters explain MaliCoreRasterCycles --gpu T628 --catalogue events.xml)" \
	"Offset: 11 Unit: cycles Aliases: FRAG_CYCLES_RAST, MaliCoreRasterCycles Counts: Mine & no more."

mkdir -p alone prefix/bin prefix/share/gpuprof/catalogue
cp "$(command -v gpuprof-counters)" alone
cp "$(command -v gpuprof-counters)" prefix/bin
printf '[gpu Installed]\n' >prefix/share/gpuprof/catalogue/gpus.ini
equal "an installed program reads its prefix's catalogue at run time" \
	"$(prefix/bin/gpuprof-counters gpus | xargs)" "Installed -"
equal "a program that was copied alone has its own" \
	"$(alone/gpuprof-counters list | cksum)" "$(gpuprof-counters list | cksum)"
finish
