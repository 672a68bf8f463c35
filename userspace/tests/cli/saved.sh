#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Recordings that earlier versions wrote still open whole. Each format-N.dat is
# gpuprof-record's, of the workload in kmod/tests/guest/interfaces.sh. The jobs' figures
# are those that debugfs gave for the same run, and the counters' those of the fixture.
. "$TOP/scripts/lib/tap.sh"

# holds WHAT FILTER WANT
holds() {
	equal "$1" "$(jq -c "$2" report.json)" "$3"
}

# opens FORMAT GFX_NS COMPUTE_NS COPY_NS
opens() {
	gpuprof-report --json --strict "$TOP/userspace/tests/saved/format-$1.dat" >report.json
	equal "format $1 opens with no warning" $? 0
	holds "its engines" '[.devices[].engines[] | [.name, .jobs, .errors, .busy_ns]] | sort' \
		"[[\"compute\",1,0,$3],[\"copy\",1,1,$4],[\"gfx\",21,0,$2]]"
	holds "its overlap" '[.devices[].overlap_ns] | add / 1000 | round' $((($3 + 500) / 1000))
	holds "its processes" '[.processes[] | [.comm, .jobs]]' '[["painter",20],["sh",3]]'
	holds "its frames, from a probe and from flips" '[.streams[] | [.source, .comm, .marks]]' \
		'[["mark:paint","painter",20],["flip","flips",10]]'
	holds "its clocks" '[.devices[].clock.times[]?.khz] | sort' '[200000,400000]'
	holds "its counters" '[.counters | .gpu, .samples, (.values[] | [.name, .total])]' \
		'["Mali-400",25,["GP_VS_ACTIVE",15000],["PP_ACTIVE",20030]]'
}

opens 1 23026455 2001282 1001569

opens 2 23074207 2003550 1003848
holds "its thread states: the painter sleeps 5 ms, and waits for a job of 1 ms" \
	'.streams[0].path_ms | [.sleep, .gpu, .unknown] | map(round)' '[5,1,0]'
holds "its flips were all shown" '.streams[1].unshown_frames' 0
holds "its cgroups" '[.cgroups[] | [.path, .jobs, .busy_ns]]' '[["/",23,26081605]]'
finish
