# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Makes small recordings, and puts a report's main figures into lines that a test can state.
. "$TOP/scripts/lib/tap.sh"
. "$TOP/scripts/lib/common.sh"
. "$TOP/scripts/lib/build.sh"
. "$TOP/userspace/tests/lib/frames.sh"

SAMPLES=$TOP/userspace/tests/samples

# make_dat FILE <SCRIPT: see helpers/make_dat.c.
make_dat() {
	[ -n "${has_make_dat-}" ] || make_tools "$BUILD" "$BUILD/helpers/make_dat" || exit
	has_make_dat=y
	cat "$SAMPLES/common" - | "$BUILD/helpers/make_dat" "$1"
}

# limit NAME: the value of GP_MAX_NAME.
limit() {
	echo $(($(sed -n "s|^#define GP_MAX_$1 \([^/]*\).*|\1|p" "$TOP"/userspace/{timeline,import/files}/limits.h)))
}

# convert FROM TO VERSION [COMPRESSION]
convert() {
	quietly trace-cmd convert -i "$1" -o "$2" --file-version "$3" --compression "${4-none}"
}

# figures ARGUMENT...: what the "#=" lines of a sample state. Guessed frames are left out.
figures() {
	# shellcheck disable=SC2016 # jq's variables
	json '
	def us: "\(.jobs) jobs, \(.busy_ns / 1000) us";
	def when(condition; text): if condition then text else "" end;
	(.devices | sort_by(.name)[] | .name as $dev |
		(.engines | sort_by(.name)[] | "\($dev)/\(.name): \(us)" +
			when(.estimated; ", estimated") +
			when(.preemptions > 0; ", \(.preemptions) preempted")),
		(select(.overlap_ns > 0) | "\($dev): \(.overlap_ns / 1000) us overlap"),
		(select(.unfinished + .unmatched + .lost > 0) |
			"\($dev): \(.unfinished) unfinished, \(.unmatched) unmatched, \(.lost) lost"),
		(select(.clock) | "\($dev): \(.clock.mean_khz) kHz")),
	(.processes | sort_by(.comm)[] | "\(.comm) \(.tgid): \(us)"),
	(.streams | sort_by(.source)[] | select(.estimated | not) |
		"\(.source) #\(.stream) of \(.tgid): \(.marks) marks, \(.fps) FPS"),
	(.warnings[].kind | select(. != "estimated-fps") | "warning: \(.)")' "$@"
}

# refused WHAT MESSAGE ARGUMENT...: the report fails as for bad input, with this in its message.
refused() {
	local status=0 message

	message=$(gpuprof-report "${@:3}" 2>&1 >/dev/null) || status=$?
	if [[ $status = 1 && $message = *"$2"* ]]; then
		pass "$1"
	else
		fail "$1" "exit status $status, and not '$2':" "$message"
	fi
}

# same_report WHAT FILE OTHER_FILE
same_report() {
	local want

	want=$(json . "$2")
	equal "$1" "$(json . "$3")" "${want:-a report}"
}
