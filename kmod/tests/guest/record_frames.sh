# SPDX-License-Identifier: GPL-2.0
# gpuprof-record finds frames in Debian's libva and Vulkan loader, and by --mark,
# and ties them and their jobs to the right processes.
kernels="6.12"
more_kernels="6.1 5.10 7.3"
vm="--gpu kms --icount"
fixtures="sched uretprobe"
clients="painter transcode stub_va presents stub_vulkan swapper presents32"
guest_tools=yes

odd_name='a,"b</script>'

media() {
	ln -s "$BIN/stub_va" stub_drv_video.so
	printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s", "api_version": "1.0.0"}}' \
		"$BIN/stub_vulkan" >icd.json
	export LIBVA_DRIVERS_PATH="$PWD" LIBVA_DRIVER_NAME=stub VK_ICD_FILENAMES="$PWD/icd.json"
	gpuprof-record -o media.dat -- sh -ec 'transcode 60; presents 40; presents 60 direct'
	gpuprof-record -o media.txt --text transcode 60
	rm stub_drv_video.so
}

# Sets $vulkan to the pid of "presents", and says whether that has looked its function up.
has_device() {
	vulkan=$(pidof presents) && grep -qs stub_vulkan "/proc/$vulkan/maps" &&
		grep -q '^State:.S' "/proc/$vulkan/status"
}

# attach FILE OPTION...: start $recorder, and keep "presents" from its first frame until that records.
attach() {
	kill -STOP "$vulkan"
	gpuprof-record -o "$@" &
	recorder=$!
	wait_until sh -c "grep -aqs 'gpuprof: start' $1.parts.*/cpu*"
	kill -CONT "$vulkan"
}

# "presents direct" has looked its function up before the recording, and waits for a probe on it.
running_vulkan() {
	local program recorder vulkan

	presents 60 direct &
	program=$!
	wait_until has_device
	attach running.dat --duration 3600
	wait $program
	kill "$recorder"
	wait "$recorder"

	unshare --pid --fork --mount sh -ec 'mount -t tmpfs none /mnt
		cp /usr/lib/x86_64-linux-gnu/libvulkan.so.1 /mnt
		LD_LIBRARY_PATH=/mnt presents 60 direct; true' &
	program=$!
	wait_until has_device
	attach container.dat -p "$(xargs <"/proc/$program/task/$program/children")"
	wait $program
	wait "$recorder"

	gpuprof-record -o i386.dat presents32
}

# shellcheck disable=SC2154 # exits sets $output
harmless() {
	local offset

	exits "a marked function can be unwound" 0 gpuprof-record --mark swapper:draw -o sound.dat swapper 20 2000 100
	lacks "a sound kernel passes the check of return probes" "$output" seccomp
	grep -q __x64_sys_uretprobe /proc/kallsyms || return 0
	load uretprobe
	offset=$(($(nm "$BIN/swapper" | sed -n 's/^\(.*\) T eglSwapBuffers/0x\1/p') - 0x400000))
	echo "r:bare $BIN/swapper:$offset" >"$TRACEFS/uprobe_events"
	echo 1 >"$TRACEFS/events/uprobes/bare/enable"
	exits "with the fault, a return probe kills a sandboxed program" 159 swapper 20 2000 100
	echo 0 >"$TRACEFS/events/uprobes/bare/enable"
	: >"$TRACEFS/uprobe_events"
	exits "but a recording does not" 0 gpuprof-record -o faulty.dat --library "$BIN/swapper" \
		sh -ec "swapper 20 2000 100; presents 60 direct"
	contains "and says why it has no return probes" "$output" seccomp
	unload uretprobe
}

# marked FILE OPTION...
marked() {
	gpuprof-record --no-probes --mark painter:paint -o "$@"
}

has_two_threads() {
	grep -q '^Threads:.2' "/proc/$1/status"
}

guest() {
	local other

	load gpuprof
	load sched
	media 2>media.log
	running_vulkan 2>vulkan.log
	harmless

	painter 0 5000 2 other >/dev/null &
	other=$!
	echo "$other" >other.pid
	wait_until has_two_threads "$other"
	# shellcheck disable=SC2016 # for the inner shell
	marked two.dat --scope process -- \
		sh -c 'painter 100 5000 0 >fast.out & painter 30 30000 1 "$0" >slow.out; wait' "$odd_name"
	marked attached.txt --text --scope process -p "$other" --duration 1
	ok "-p leaves the process running" kill "$other"
}

# stream FILE CONDITION EXPRESSION
stream() {
	jq -c "[.streams[] | select($2) | $3] | sort" "$1"
}

swaps() {
	report --json "$1" | jq -c '[.streams[] | select(.source == "swap") | .marks] | sort'
}

check_va() {
	local file="$1.json" row

	report --json "$1" >"$file"
	equal "$1: a stream per VA context, labelled" \
		"$(stream "$file" '.source == "va"' '[.label, .marks]')" \
		'[["decode",60],["encode",20],["processing",30]]'
	# The first mark opens a stream's first frame, so its job is in none.
	for row in decode:gfx:59 processing:compute:29 encode:copy:19; do
		equal "$1: ${row%%:*} owns its own jobs and no others" \
			"$(stream "$file" ".label == \"${row%%:*}\"" \
				'.label + ":" + (.engines[] | select(.jobs > 0) | "\(.name):\(.jobs)")')" \
			"[\"$row\"]"
	done
	equal "$1: no label is a guess" "$(jq '[.warnings[].kind] | index("va-label")' "$file")" null
}

# check_painter NAME FRAMES
check_painter() {
	local pid

	pid=$(field "$1.out" pid)
	equal "$1: a thread's marks are its process's" \
		"$(stream two.json ".tgid == $pid" '[.source, .marks]')" "[[\"mark:paint\",$2]]"
	equal "$1: its jobs" "$(jq ".processes[] | select(.tgid == $pid) | .jobs" two.json)" "$2"
	within "$1: FPS, against its own" "$(stream two.json ".tgid == $pid" .fps | jq '.[0]')" \
		"$(field "$1.out" fps)" 3
}

check() {
	local other

	other=$(cat other.pid)
	check_va media.dat
	check_va media.txt
	equal "each present counts once, per swapchain, also past the loader" \
		"$(jq -c '[.streams[] | select(.source == "swap")] | group_by(.tgid) |
			map(map(.marks) | sort)' media.dat.json)" '[[20,40],[30,60]]'
	equal "the module's events stand in for the scheduler's" \
		"$(trace-cmd dump --events media.dat | sed -n 's/^name: //p' |
			grep -xE 'sched_switch|gpuprof_(thread|job_queue|job_complete)' | sort | xargs)" \
		"gpuprof_job_complete gpuprof_thread"
	equal "a Vulkan program that was running" "$(swaps running.dat)" '[30,60]'
	equal "one with a loader of its own, under a container's first process" "$(swaps container.dat)" '[30,60]'
	equal "a 32-bit one" "$(swaps i386.dat)" '[20]'
	equal "a swap linked into the program" "$(swaps sound.dat)" '[20]'
	[ ! -e faulty.dat ] || equal "with no return probes" "$(swaps faulty.dat)" '[20,30,60]'

	report --json two.dat >two.json
	check_painter fast 100
	check_painter slow 30
	equal "--scope process covers the program's children, and no other" \
		"$(jq -c '[.processes[].comm] | sort' two.json)" \
		"$(jq -nc --arg odd "$odd_name" '[$odd, "painter"]')"
	at_least "the other's jobs were recorded all the same" \
		"$(report --json --pid "$other" two.dat | jq '.processes[0].jobs')" 10

	report --json attached.txt >attached.json
	equal "-p: a thread that was there before is tied to its process" \
		"$(stream attached.json true '[.source, .tgid]')" "[[\"mark:paint\",$other]]"
	between "--duration 1: the window, in ms" \
		"$(jq '(.window.end_ns - .window.start_ns) / 1e6' attached.json)" 500 3000
}
