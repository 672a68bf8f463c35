#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The catalogue against Arm's own descriptions, which are read here with sed.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/userspace/tests/lib/counters.sh"

arm=$SHARED/counters
[ -d "$arm/gator" ] || skip_all "no counter files in ../shared"

places() {
	gpuprof-counters list "$@" | awk '{ print $1, $2 }' | sort
}

for file in "$arm"/libGPUCounters/hardwarelayout/*.xml; do
	gpu=$(basename "$file" .xml)
	awk -F'"' '/type="GPU Front/ { block = "fe" } /type="Tiler/ { block = "tiler" }
		/type="Memory/ { block = "l2" } /type="Shader/ { block = "core" }
		/<Counter name/ { print $2, block ":" $4 }' "$file" | sort >want
	at_least "$gpu: counters in Arm's layout" "$(wc -l <want)" 140
	equal "$gpu: all are at Arm's offsets" "$(places --gpu "$gpu" | comm -13 - want)" ""
	sed "s/gpu=\"$gpu\"/gpu=\"New\"/" "$file" >new.xml
	equal "$gpu: the layout alone defines a GPU" "$(places --gpu New --catalogue new.xml)" \
		"$(cat want)"
done

for gpu in T60x T62x G71; do
	file=$arm/gator/events-Mali-${gpu}_hw.xml
	sed -n "s/.*counter=\"ARM_Mali-${gpu}_\([^\"]*\)\".*/\1/p" "$file" | sort -u >want
	at_least "$gpu: counters in gator's file" "$(wc -l <want)" 70
	equal "$gpu: the catalogue has them all" \
		"$(places --gpu $gpu | cut -d' ' -f1 | sort | comm -13 - want)" ""
	mapfile -t variables < <(sed -n 's/.*title="\([^"]*\)" name="\([^"]*\)".*/\1\2/p' "$file" |
		tr -cd 'A-Za-z0-9\n')
	ok "$gpu: and Streamline's variables" gpuprof-counters explain --gpu $gpu "${variables[@]}"
done

sed -n 's/.*event="\(0x..\)" title="Mali-4xx \([VF]P\)" name="\([^"]*\)".*/\1 Mali4xx\2\3/p' \
	"$arm/gator/events-Mali-4xx.xml" >events
mapfile -t variables < <(cut -d' ' -f2- events | tr -cd 'A-Za-z0-9\n')
at_least "Mali-400: events in gator's file" "${#variables[@]}" 80
equal "Mali-400: each has gator's number" \
	"$(gpuprof-counters explain --gpu Mali-400 "${variables[@]}" | sed -n 's/^ *Offset: *//p')" \
	"$(cut -d' ' -f1 events | xargs printf '%d\n')"

while IFS= read -r file; do
	ok "${file##*/} loads as it is" gpuprof-counters gpus --catalogue "$file"
done < <(find "$arm" -name '*.xml' | sort)
equal "all of them together move no counter and add no GPU" \
	"$(gpuprof-counters list --catalogue "$arm" | awk '{ print $1, $2, $3 }' | cksum)" \
	"$(gpuprof-counters list | awk '{ print $1, $2, $3 }' | cksum)"
lacks "they explain what the catalogue does not" \
	"$(gpuprof-counters explain L2_EXT_READ_NOSNP --gpu G78 --catalogue "$arm")" "Not explained"

# Every word counts its own offset. Arm's equations come from its XML.
all=0xfffffffffffffffffffffffffffffff0
for gpu in G71:0x6000 G78:0x9002 G725:0xd000; do
	{
		marker 0 "gpu id=${gpu#*:} cores=4 l2_slices=2 bus_bytes=16 fe=$all tiler=$all l2=$all core=$all"
		for block in fe:1 tiler:2 l2:3 core:4; do
			sample 0 1000 1000 "part=${block#*:} parts=4" \
				"$(seq 4 127 | sed "s/.*/${block%:*}:&=&/" | xargs)" |
				cut -c1-1000 | sed 's/ [^ ]*$//'
		done
	} >all.txt
	mapfile -t options < <(gpuprof-counters expressions --gpu "${gpu%:*}" --catalogue "$arm" |
		awk '/^Mali/ { print "--expr=" $1 }')
	gpuprof-report --json all.txt "${options[@]}" --catalogue "$arm" >all.json
	at_least "${gpu%:*}: equations with a value" "$(jq '[.series[].total | values] | length' all.json)" 90
	equal "${gpu%:*}: bytes read from memory are beats times the bus's width" \
		"$(jq '.series[] | select(.name == "MaliExtBusRdBy").total' all.json)" $((32 * 16))
done
finish
