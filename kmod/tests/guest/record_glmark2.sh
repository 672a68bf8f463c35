# SPDX-License-Identifier: GPL-2.0
# gpuprof-record on real OpenGL programs: rendered and presented frames are two
# streams, and two programs at once keep their own jobs and FPS.
kernels="6.1"
more_kernels="6.12"
vm="--gpu gl"
clients="egl_swaps"
guest_tools=yes
alone=yes

guest() {
	load gpuprof
	without_input gpuprof-record -- glmark2-es2-drm --visual-config alpha=0 \
		--swap-mode mailbox -b clear:nframes=400:duration=600 >glmark2.log 2>&1
	# Either program can take seconds to start, and kmscube's frames only a moment. So kmscube
	# starts once the other is drawing, and that one draws until kmscube has ended.
	without_input gpuprof-record -o two.dat -- sh -c "{
		until grep -q 'comm=egl_swaps jobs=[0-9][0-9]' $DEBUGFS/clients; do sleep 0.1; done
		kmscube -c 200 >kmscube.log
		echo
	} | egl_swaps 150 >egl.out" 2>two.log
	snapshot two
}

# of PID FILTER: a figure of that process's swap stream.
of() {
	jq ".streams[] | select(.source == \"swap\" and .tgid == $1) | $2" two.json
}

check() {
	local egl cube pid

	report --json >glmark2.json
	equal "glmark2: two streams, the program's first" \
		"$(jq -c '[.streams[].source]' glmark2.json)" '["swap","flip"]'
	equal "glmark2: swaps" "$(jq '.streams[0].marks' glmark2.json)" 400
	between "glmark2: fewer flips" "$(jq '.streams[1].marks' glmark2.json)" 2 399

	report --json two.dat >two.json
	egl=$(field egl.out pid)
	cube=$(jq '.processes[] | select(.comm == "kmscube") | .tgid' two.json)
	equal "swaps with and without damage count once each" "$(of "$egl" .marks)" \
		"$(field egl.out frames)"
	within "their FPS, against the program's own" "$(of "$egl" .fps)" "$(field egl.out fps)" 2
	equal "kmscube's swaps, with the one before its loop" "$(of "$cube" .marks)" 201
	trace-cmd report two.dat | awk '/gpuprof_u_swap.*_ret/ { sub(/.*-/, "", $1); print $1 }' >swappers
	equal "the other program swapped before kmscube and after it" \
		"$(sed -n '1p;$p' swappers | xargs)" "$egl $egl"
	at_least "and between its frames" "$(uniq swappers | grep -cx "$cube")" 2
	for pid in "$egl" "$cube"; do
		equal "process $pid has the jobs that debugfs gives it" \
			"$(jq ".processes[] | select(.tgid == $pid) | .jobs" two.json)" \
			"$(field two/clients jobs "tgid=$pid")"
		at_least "which is one a frame or more" "$(field two/clients jobs "tgid=$pid")" 150
	done
}
