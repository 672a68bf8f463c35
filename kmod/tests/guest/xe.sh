# SPDX-License-Identifier: GPL-2.0
# xe's queues fold into classes. The sched fixture takes the driver's name, and names
# its schedulers as xe does: by class and GuC id.
kernels="6.12"
more_kernels="7.3"
vm="--icount --cpus 1"
fixtures="sched"

. "$TOP/kmod/tests/guest/lib/sched.sh"

# transcodes DIR: two processes keep a video engine each busy, and one renders too.
transcodes() {
	mkdir "$1"
	trace-cmd record -e gpuprof -o "$1/trace.dat" sh -c '
		printf "%s\n" "flood 0 0 30000 10" "flood 0 2 5000 4" wait >/dev/gpuprof_fx &
		echo $! >"$1/0.pid"
		printf "%s\n" "flood 0 1 20000 12" wait >/dev/gpuprof_fx &
		echo $! >"$1/1.pid"
		wait' sh "$1" >>record.log 2>&1
	snapshot "$1"
	cat "$TRUTH/engines" >"$1/truth"
}

load_as_xe() {
	load sched driver=xe names=vcs3,vcs17,rcs5 'queue_name=ccs#'
}

guest() {
	load gpuprof
	load_as_xe
	transcodes unknown
	fx 'queues 0 2 100 200'
	equal "200 short-lived queues are one class" \
		"$(field "$DEBUGFS/engines" jobs engine=ccs) $(wc -l <"$DEBUGFS/engines")" "200 3"
	equal "no job is lost" "$(total dropped) $(total unmatched) $(total in_flight)" "0 0 0"
	unload sched
	unload gpuprof

	load gpuprof xe_vcs_width=2
	load_as_xe
	transcodes two
}

# class DIR FILTER: from the report.
class() {
	report --json "$1/trace.dat" 2>>warnings | jq -c ".devices[].engines[] | select(.name == \"vcs\") | $2"
}

check() {
	local first second

	equal "queues appear under their class, never as instances" \
		"$(grep -o 'engine=[a-z0-9]*' unknown/engines | sort | xargs)" "engine=rcs engine=vcs"
	equal "a class has all its queues' jobs" "$(field unknown/engines jobs engine=vcs)" 22
	equal "its width is unknown, and its split an estimate" \
		"$(field unknown/engines width engine=vcs) $(field unknown/engines estimated engine=vcs)" "0 1"
	equal "the report says the same" "$(class unknown '[.jobs, .width_known, .estimated]')" "[22,false,true]"
	within "it is busy while either engine is" "$(field unknown/engines busy_ns engine=vcs)" \
		"$(field unknown/truth busy_ns dev=xe.0 engine=vcs3)" 5

	first=$(($(field two/truth busy_ns dev=xe.0 engine=vcs3) + $(field two/truth busy_ns dev=xe.0 engine=rcs5)))
	second=$(field two/truth busy_ns dev=xe.0 engine=vcs17)
	contains "given its width, the summary says so" "$(cat two/summary)" "video  class of 2  estimate"
	equal "and the report" "$(class two '[.jobs, .width, .estimated]')" "[22,2,true]"
	within "the first transcode has its whole time" \
		"$(field two/clients busy_ns "tgid=$(cat two/0.pid)")" $first 3
	within "and so has the second" "$(field two/clients busy_ns "tgid=$(cat two/1.pid)")" "$second" 3
}
