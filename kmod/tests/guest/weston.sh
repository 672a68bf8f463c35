# SPDX-License-Identifier: GPL-2.0
# Under a real compositor, a client's display latency and unshown frames agree with the feedback
# that the compositor gives it, and a client that the compositor paces is not bound by the CPU.
kernels="6.12"
more_kernels="7.3"
vm="--gpu gl --icount"
guest_tools=yes

frames=150

prepare() {
	local protocol name

	for protocol in presentation-time xdg-shell; do
		name=/usr/share/wayland-protocols/stable/$protocol/$protocol.xml
		wayland-scanner client-header "$name" "$BIN/$protocol.h" &&
			wayland-scanner private-code "$name" "$BIN/$protocol.c" || return
	done
	gcc -O2 -Wall -Werror -I"$BIN" -o "$BIN/feedback" "$TOP/kmod/tests/clients/feedback/main.c" \
		"$BIN"/*.c -lwayland-client -lwayland-egl -lEGL -lGLESv2
}

guest() {
	local pace weston

	load gpuprof
	export XDG_RUNTIME_DIR=/run/weston WAYLAND_DISPLAY=test
	mkdir -m 700 $XDG_RUNTIME_DIR
	printf '[shell]\npanel-position=none\nstartup-animation=none\nbackground-color=0xff000000\n' >weston.ini
	printf '[input-method]\npath=\n' >>weston.ini
	weston --backend=drm-backend.so --socket=test --tty=1 --config="$PWD/weston.ini" \
		--continue-without-input --idle-time=0 --log=weston.log &
	weston=$!
	wait_until sh -c "test -S $XDG_RUNTIME_DIR/test || ! kill -0 $weston"
	# Reading the libraries from the host is slow, and need not be recorded.
	feedback 10 paced >/dev/null
	for pace in paced free; do
		gpuprof-record -o $pace.dat -- sh -c "exec feedback $frames $pace >$pace.csv" 2>$pace.log
	done
	kill $weston
	wait $weston || true
}

# of PACE FILTER: a figure of the client's stream.
of() {
	jq -r ".streams[] | select(.source == \"swap\" and .comm == \"feedback\") | $2" "$1.json"
}

# agreeing PACE: the share of frames whose fate, and latency to 0.5 ms, are those of the feedback.
agreeing() {
	awk -F, 'NR == FNR { shown[$1] = $3; ms[$1] = $4; next }
		FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		$at["comm"] == "feedback" {
			n = $at["frame"] + 1
			all++
			same += $at["shown"] == shown[n] && ($at["display_latency_ms"] - ms[n]) ^ 2 < 0.25
		}
		END { print same / all }' "$1.csv" "$1/frames.csv"
}

check() {
	local pace unshown

	for pace in paced free; do
		report --json --csv $pace $pace.dat >$pace.json
		equal "$pace: the client leads the report" "$(jq -r '.streams[0].comm' $pace.json)" feedback
		at_least "$pace: the share of frames that agree with the feedback" "$(agreeing $pace)" 0.9
		unshown=$(awk -F, '$3 == "0"' $pace.csv | wc -l)
		between "$pace: unshown frames, against the feedback's $unshown" \
			"$(of $pace .unshown_frames)" $((unshown - 3)) $((unshown + 3))
	done
	at_least "the free client has many unshown frames" "$unshown" $((frames / 4))
	equal "the paced client is bound by the display" "$(jq -r .verdict.bound paced.json)" display
}
