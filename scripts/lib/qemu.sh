# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The parts of a guest. The qemu_* functions add to the command in $qemu.

# make_initramfs KERNEL_DIR GUEST_ROOT FILE: busybox, our init, and the modules
# that reach the host's files, numbered in the order of loading.
make_initramfs() {
	local tree=$3.tree module n=10

	mkdir -p "$tree"/{bin,modules}
	cp "$2/bin/busybox" "$tree/bin/"
	cp "$TOP/scripts/guest/init" "$tree/"
	for module in $(modprobe -C /dev/null -d "$1/root" -S "$(<"$1/release")" --show-depends \
		-a virtio_pci 9pnet_virtio 9p overlay | awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
		xz -dcf "$module" >"$tree/modules/$n.ko"
		n=$((n + 1))
	done
	(cd "$tree" && find . | cpio --quiet -o -H newc -R 0:0) >"$3"
}

have_kvm() {
	[ -w /dev/kvm ] && grep -qwE 'vmx|svm' /proc/cpuinfo
}

# qemu_machine ARCH ICOUNT single|multi: start the command, and name the guest's $console.
# shellcheck disable=SC2034 # $console is for the caller
qemu_machine() {
	# With a thread for each CPU, QEMU 7.2 can run stale code after the kernel has
	# patched itself, as it does for any tracepoint, and the guest dies of an int3.
	local threads=$3

	console=ttyAMA0
	case $1 in
	amd64)
		console=ttyS0
		# A kernel with no randomness prints (ptrval) for every address in a trace.
		qemu=(qemu-system-x86_64 -cpu 'qemu64,+rdrand')
		if [ -z "$2" ] && have_kvm; then
			qemu+=(-accel kvm)
		fi
		;;
	arm64) qemu=(qemu-system-aarch64 -M virt -cpu cortex-a53) ;;
	armhf)
		# With high memory a 32-bit kernel cannot reach the PCI bus.
		qemu=(qemu-system-arm -M 'virt,highmem=off' -cpu cortex-a15)
		# This kernel stops its other CPUs to patch itself. They spin without
		# yielding, and in one thread that stalls the boot for minutes.
		[ -n "$2" ] || threads=multi
		;;
	esac
	qemu+=(-accel "tcg,thread=$threads")
	[ -z "$2" ] || qemu+=(-icount 'shift=0,sleep=off')
}

# qemu_gpu KIND SCRATCH_DIR. OpenGL is drawn by llvmpipe in a private X server,
# so a guest behaves the same on every machine.
qemu_gpu() {
	local display

	case $1 in
	gl)
		mkfifo "$2/display"
		Xvfb -displayfd 3 -nolisten tcp -screen 0 1024x768x24 3>"$2/display" 2>"$2/xvfb" &
		read -r display <"$2/display" || die "Xvfb did not start: $(<"$2/xvfb")"
		qemu=(env "DISPLAY=:$display" SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1 "${qemu[@]}"
			-device 'virtio-gpu-gl-pci,xres=640,yres=480' -display 'sdl,gl=on')
		;;
	kms) qemu+=(-device 'virtio-gpu-pci,xres=640,yres=480' -display none) ;;
	intel-*)
		# The model takes over slot 2, where i915 expects an integrated GPU. Intel's
		# media driver needs SSE4.
		qemu+=(-device 'pci-testdev,addr=2' -cpu 'Nehalem,+rdrand' -display none)
		;;
	*) qemu+=(-display none) ;;
	esac
}

# qemu_share TAG DIR [OPTION]
qemu_share() {
	qemu+=(-virtfs "local,mount_tag=$1,path=${2//,/,,},security_model=none,multidevs=remap${3:+,$3}")
}
