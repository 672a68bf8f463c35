# SPDX-License-Identifier: GPL-2.0
# However a recording ends, gpuprof-record leaves tracing as it found it, keeps
# what it can, and gives the program's status.
kernels="6.1"
more_kernels="6.12 5.10 7.3"
fixtures="sched"
clients="painter"
guest_tools=yes

. "$TOP/kmod/tests/guest/lib/pmu.sh"

tracing_state() (
	cd "$TRACEFS" || exit
	ls instances
	cat uprobe_events set_event tracing_on trace_clock current_tracer trace_options
)

# as_found WHEN
as_found() {
	equal "$1: tracing is as it was" "$(tracing_state)" "$before"
}

marked() {
	gpuprof-record --no-probes --mark painter:paint "$@"
}

has_painted() {
	[ "$(field "$TRUTH/engines" jobs)" -gt "$1" ]
}

# in_background ARGUMENT...: start a recording of a painter that never ends.
in_background() {
	local jobs

	jobs=$(field "$TRUTH/engines" jobs)
	# shellcheck disable=SC2016 # for the inner shell
	gpuprof-record --no-probes --mark painter:paint "$@" -- \
		sh -c 'echo $$ >painter.pid; exec painter 0 5000 0' 2>>background.log &
	recorder=$!
	wait_until has_painted $((jobs + 20))
}

ctrl_c_when_painting() {
	wait_until has_painted $(($1 + 20)) >&2
	printf '\003'
}

endings() {
	exits "a failing program's status" 7 gpuprof-record -o failed.dat sh -c 'painter 10 0 0; exit 7'
	as_found "after a failing program"

	in_background -o interrupted.dat --buffer-size 1M
	between "--buffer-size, in KB" "$(cat "$TRACEFS/instances/gpuprof-$recorder/buffer_size_kb")" 1024 1032
	kill -INT "$recorder"
	status=0
	wait "$recorder" || status=$?
	equal "SIGINT is passed on" "$status" 130
	as_found "after SIGINT"

	jobs=$(field "$TRUTH/engines" jobs)
	ctrl_c_when_painting "$jobs" | TERM=vt100 script -qec \
		'gpuprof-record --no-probes --mark painter:paint -o ctrl-c.dat painter 0 5000 0' ctrl-c.log >/dev/null ||
		echo "status $?" >>ctrl-c.log
	contains "Ctrl-C on a terminal ends the program" "$(cat ctrl-c.log)" "status 130"
	as_found "after Ctrl-C"
}

# paints_on: wait for 20 more jobs.
paints_on() {
	wait_until has_painted $(($(field "$TRUTH/engines" jobs) + 20))
}

disturbances() {
	local program

	painter 0 5000 0 >/dev/null &
	program=$!
	gpuprof-record --no-probes --mark painter:paint -o frozen.dat -p $program 2>frozen.log &
	recorder=$!
	wait_until sh -c 'grep -aqs "gpuprof: start" frozen.dat.parts.*/cpu*'
	paints_on
	kill -USR1 $recorder
	exits "the module cannot be removed during a recording" 1 rmmod gpuprof
	echo 0 >"$DEBUGFS/enable"
	sleep 1
	echo 1 >"$DEBUGFS/enable"
	paints_on
	kill -STOP $program
	sleep 2
	kill $recorder
	wait $recorder
	kill -KILL $program
	contains "SIGUSR1 does no harm" "$(cat frozen.log)" "only with --keep-last"
}

# killed FILE OPTION...: the guard cleans up, and --recover makes the file.
killed() {
	in_background -o "$@"
	exits "$1: a running recording cannot be recovered" 1 gpuprof-record --recover "$1".parts.*
	sleep 0.5
	kill -KILL "$recorder" "$(cat painter.pid)"
	wait "$recorder" || true
	wait_until grep -q "killed; .* --recover $1.parts" background.log
	as_found "$1: after SIGKILL"
	ok "$1: --recover" gpuprof-record --recover "$1".parts.*
	equal "$1: which leaves only the file" "$(echo "$1"*)" "$1"
}

# killed_with_guard OPTION...: the next run cleans up.
killed_with_guard() {
	in_background -o lost.dat "$@"
	# shellcheck disable=SC2046 # the guard and the painter
	kill -KILL $(cat "/proc/$recorder/task/$recorder/children") "$recorder"
	wait "$recorder" || true
	exits "the next run starts, and --duration ends its program" 0 marked -o timed.txt --text -d 0.5 "$@" sleep 600
	as_found "one run after SIGKILL of the guard too $*"
	rm -r lost.dat.*
}

# shellcheck disable=SC2154 # exits sets $output
refusals() {
	echo earlier >kept.dat
	exits "a program that is not there" 127 marked -o kept.dat no-such-program
	exits "a symbol that is not there" 1 gpuprof-record -o kept.dat --mark painter:pain touch ran
	contains "is named" "$output" "defines no function 'pain'"
	exits "a buffer larger than memory" 1 marked -o kept.dat --buffer-size 2G touch ran
	exits "counters with no Mali GPU" 1 marked -o kept.dat --counters all touch ran
	exits "the main buffer, while it is in use" 1 marked -o kept.dat --markers touch ran
	equal "none of them runs the program or touches the earlier file" \
		"$(echo ran* kept*; cat kept.dat)" "$(printf 'ran* kept.dat\nearlier')"
	as_found "after those"
}

# full_disk KB NAME OPTION...
full_disk() {
	local size="$1" name="$2"

	shift 2
	mount -t tmpfs -o "size=${size}k" tmpfs small
	echo earlier >small/trace
	exits "$name: a disk of $size KB" 1 gpuprof-record --no-probes -o small/trace "$@" \
		sh -c "printf 'sync 0 0 0 2000\n' >/dev/gpuprof_fx"
	contains "$name: is said to be full" "$output" "small/trace: No space left on device"
	equal "$name: the earlier recording stays" "$(cat small/trace)" earlier
	ok "$name: the command that is advised works" gpuprof-record --recover "$(echo "$output" | sed -n "s/.* --recover //p")" -o "$name"
	umount small
}

under_sudo() {
	echo 'tester:x:4321:4321::/home/tester:/bin/sh' >>/etc/passwd
	echo 'testgpu:x:4322:tester' >>/etc/group
	# shellcheck disable=SC2016 # for the inner shell
	equal "under sudo, the program runs as the caller" \
		"$(SUDO_UID=4321 SUDO_GID=4321 gpuprof-record --no-probes -o /run/sudo.dat \
			sh -c 'echo $(id -u) $(id -G) $HOME' 2>sudo.log)" "4321 4321 4322 /home/tester"
	equal "who owns the recording" "$(stat -c %u:%g /run/sudo.dat)" 4321:4321
	cp "$BIN/gpuprof-record" /run/
	exits "with no root" 1 setpriv --reuid 4321 /run/gpuprof-record true
	contains "it asks for sudo" "$output" sudo
}

settings_and_pmu() {
	fake_pmu gfx
	printf '[config]\nPerf Profiler Enable=1\nPerf Profiler Output File Name="intel.bin"\n' >/etc/gpuprof.conf
	gpuprof-record --no-probes painter 20 20000 0 >/dev/null 2>pmu.log
	rm /etc/gpuprof.conf
	umount /sys/bus/event_source/devices
}

# Software event 9 never counts, and 99 cannot be opened.
two_pmus() {
	local pmus=/sys/bus/event_source/devices

	fake_pmu bcs0 rcs0 vcs0
	cp -R $pmus/i915_fxgpu.0 $pmus/i915
	echo config=99 >$pmus/i915/events/bcs0-busy
	echo config=9 >$pmus/i915/events/rcs0-busy
	echo config=9 >$pmus/i915_fxgpu.0/events/vcs0-busy
	gpuprof-record --no-probes -o pmus.dat sleep 1 2>pmus.log
	umount $pmus
}

main_buffer() {
	echo >"$TRACEFS/set_event"
	before=$(tracing_state)
	marked --markers -o markers.dat sh -c "for i in 1 2 3; do painter 2 0 0; echo beat >$TRACEFS/trace_marker; done" \
		>markers.log 2>&1
	as_found "after --markers"
	killed killed.txt --markers --text
	killed_with_guard --markers
}

guest() {
	load sched
	exits "--doctor with no module" 0 gpuprof-record --doctor
	contains "says how to load it" "$output" "modprobe gpuprof"
	load gpuprof
	exits "--doctor with the module" 0 gpuprof-record --doctor
	contains "names the backend" "$output" "yes  backend   drm_sched: attached"
	for symbol in eglSwapBuffers glXSwapBuffers vkQueuePresentKHR vaEndPicture; do
		contains "and where $symbol is" "$output" "yes  frames    $symbol in"
	done

	# Someone else's trace, with settings that would spoil ours.
	echo counter >"$TRACEFS/trace_clock"
	echo hex >"$TRACEFS/trace_options"
	echo sched:sched_process_hang >"$TRACEFS/set_event"
	echo "p:theirs $BIN/painter:0x0" >"$TRACEFS/uprobe_events"
	echo "their line" >"$TRACEFS/trace_marker"
	before=$(tracing_state)

	endings
	disturbances
	killed killed.dat
	killed_with_guard
	refusals
	mkdir small
	full_disk 400 full.dat
	full_disk 400 full.txt --text
	under_sudo
	settings_and_pmu
	two_pmus
	echo nohex >"$TRACEFS/trace_options"
	contains "the other trace has lost nothing" "$(cat "$TRACEFS/trace")" "their line"
	main_buffer
}

check() {
	equal "a failing program's jobs are kept" "$(report --json failed.dat | jq '.processes[0].jobs')" 10
	at_least "so are an interrupted one's frames" \
		"$(report --json interrupted.dat | jq '.streams[0].marks')" 19
	at_least "and those before Ctrl-C" "$(report --json ctrl-c.dat | jq '.streams[0].marks')" 19
	report --json frozen.dat >frozen.json
	at_least "a freeze at the end is a frame, in ms" "$(jq '.streams[0].frame_ms.max' frozen.json)" 1900
	exits "which fails a check" 3 report --check 'frame_ms.max<1500' frozen.dat
	equal "the time with accounting off is a gap" \
		"$(jq -c '[.gaps[] | [.reason, .end_ns - .start_ns >= 1e9]]' frozen.json)" '[["accounting-off",true]]'
	for file in killed.dat killed.txt full.dat full.txt; do
		contains "$file does not pass for whole" "$(report --json $file | jq -c '[.warnings[].kind]')" cut-short
	done
	for file in killed.dat killed.txt; do
		at_least "$file has the frames from before SIGKILL" "$(report --json $file | jq '.streams[0].marks')" 19
	done
	for file in full.dat full.txt; do
		at_least "$file has the jobs that fitted" "$(report --json $file | jq '.processes[0].jobs')" 100
	done
	equal "--markers keeps a program's own" \
		"$(report --json --frames marker:beat markers.dat | jq '[.streams[].marks] | add')" 3
	equal "/etc/gpuprof.conf named the file" "$(report --json intel.bin | jq '.processes[0].jobs')" 20
	within "the PMU's busy time is shown, in %" \
		"$(sed -n 's/.*fxgpu.0 gfx busy: i915 PMU \(.*\)%, .*/\1/p' pmu.log)" 100 10
	# On 5.10 a scheduler does not know its device, so nothing ties it to the PMU.
	if [ "$KERNEL" = 5.10 ]; then
		contains "and gpuprof's is not guessed" "$(cat pmu.log)" "gpuprof unknown"
	else
		between "beside gpuprof's" "$(sed -n 's/.*, gpuprof \(.*\)%$/\1/p' pmu.log)" 0.1 30
	fi
	at_least "and is in the recording" "$(trace-cmd report intel.bin | grep -c 'gpuprof: pmu dev=fxgpu.0 engine=gfx')" 3
	equal "each engine of two GPUs has its own PMU figure" \
		"$(awk '/ busy: / { print $2, $3, ($7 + 0 > 50 ? "busy" : "idle") }' pmus.log | paste -sd,)" \
		"0000:00:02.0 rcs0 idle,0000:00:02.0 vcs0 busy,fxgpu.0 bcs0 busy,fxgpu.0 rcs0 busy,fxgpu.0 vcs0 idle"
}
