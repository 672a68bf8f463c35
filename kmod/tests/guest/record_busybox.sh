# SPDX-License-Identifier: GPL-2.0
# The static gpuprof-record, with no module, no trace-cmd and no C library, writes
# text that gpuprof-report reads on the host.
kernels="6.1"
more_kernels="arm64 armhf"
vm="--busybox --icount"
fixtures="sched"
clients="painter"

prepare() {
	local tools="$BUILD/static"

	if [ "$GUEST_ARCH" = amd64 ]; then
		make_tools "$tools" STATIC=1 "$tools/gpuprof-record"
	else
		tools=$(build_guest_tools "$GUEST_ARCH")
	fi && cp "$tools/gpuprof-record" "$BIN/"
}

guest() {
	equal "the guest has no trace-cmd and no shared library" \
		"$(command -v trace-cmd; find /lib /usr -name '*.so' -o -name '*.so.*' 2>/dev/null)" ""
	modprobe gpu-sched
	insmod "$MODULES/gpuprof_fx_sched.ko"
	umount "$TRACEFS"
	gpuprof-record --mark painter:paint -- painter 50 5000 0 >painter.out 2>record.log
	cp "$TRUTH/engines" truth
}

check() {
	local pid

	pid=$(field painter.out pid)
	contains "it says that the recording is text" "$(cat record.log)" "trace-cmd is not installed"
	contains "and what the driver's events lack" "$(cat record.log)" "drm_sched: errors"
	report --json trace.txt >report.json
	equal "the jobs" "$(jq '[.devices[].engines[].jobs] | add' report.json)" "$(field truth jobs)"
	equal "their engine" "$(jq -r '.devices[].engines[].name' report.json)" gfx
	equal "they are the process's, not its thread's" \
		"$(jq -c '[.processes[] | [.tgid, .comm, .jobs]]' report.json)" "[[$pid,\"painter\",50]]"
	equal "so are the frames" "$(jq -c '[.streams[] | [.tgid, .marks]]' report.json)" "[[$pid,50]]"
	within "FPS, against the program's own" "$(jq '.streams[0].fps' report.json)" \
		"$(field painter.out fps)" 3
}
