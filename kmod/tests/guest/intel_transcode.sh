# SPDX-License-Identifier: GPL-2.0
# ffmpeg with Intel's media driver, on Debian's own i915 and the software GPU: gpuprof-record's
# frames and times against the model's log, and its check against the driver's PMU.
kernels="6.12"
gpus="intel-adl intel-adl-guc"
vm="--icount"
guest_tools=yes

. "$TOP/kmod/tests/guest/lib/intel.sh"

frames=60

prepare() {
	ffmpeg -nostdin -v error -f lavfi -i testsrc=s=320x240 -frames:v $frames -pix_fmt yuv420p \
		-c:v libx264 -preset ultrafast "$BIN/in.mp4"
}

# record FFMPEG_OPTION...
record() {
	echo 0 >"$TRACEFS/events/gpuprof/enable"
	gpuprof-record -- ffmpeg -nostdin -v error -hwaccel vaapi -hwaccel_output_format vaapi \
		-i /run/in.mp4 "$@" -f null - >record.log 2>&1
}

transcode() {
	record -vf scale_vaapi=160:128 -c:v h264_vaapi -low_power 1 -qp 25 "$@"
	mv record.log transcode.log
}

guest() {
	cp "$BIN/in.mp4" /run/
	echo 5000,10000,4000,1000 >/sys/module/gpuprof_model/parameters/batch_us
	load gpuprof
	# Time leaps while the guest reads programs from the host, so read them first.
	transcode -frames:v 1
	scene transcode
	# ffmpeg queues frames far ahead of the decoder.
	scene decode record
}

# true_fps SCENE: the rate at which the jobs of the context that ended last finished.
true_fps() {
	grep " $(tail -n 1 "$1/model/jobs" | grep -o 'ctx=[0-9a-f]*') " "$1/model/jobs" |
		sed 's/.* end_ns=//' | awk 'NR == 1 { first = $1 } END { print (NR - 1) * 1e9 / ($1 - first) }'
}

# stream SCENE LABEL KEY
stream() {
	reported "$1" ".streams[] | select(.label == \"$2\") | .$3"
}

check_pmu() {
	local engine pmu ours

	sed -n 's/.* \([a-z0-9]*\) busy: i915 PMU \([0-9.]*\)%, gpuprof \([^% ]*\).*/\1 \2 \3/p' transcode.log |
		awk '$2 > 0' >busy
	at_least "$GPU: the PMU saw the render and the video engines busy" "$(wc -l <busy)" 2
	while read -r engine pmu ours; do
		within "$GPU: $engine is as busy as the PMU says" "$ours" "$pmu" 3
	done <busy
}

check() {
	name_engines
	compare transcode
	holds transcode engine
	within "$GPU: ffmpeg's time" \
		"$(reported transcode '.processes[] | select(.comm == "ffmpeg") | .busy_ns')" \
		"$(field transcode/model/clients busy_ns)" 2
	under_guc || within "$GPU: the overlap" "$(reported transcode '.devices[0].overlap_ns')" \
		"$(field transcode/model/device overlap_ns)" 2
	equal "$GPU: each stage has every frame" \
		"$(reported transcode '.streams[] | select(.source == "va") | .marks' | xargs)" \
		"$frames $frames $frames"
	within "$GPU: the encoder's FPS" "$(stream transcode encode fps)" "$(true_fps transcode)" 2
	within "$GPU: the FPS of decoding alone" "$(stream decode decode fps)" "$(true_fps decode)" 2
	check_pmu
}
