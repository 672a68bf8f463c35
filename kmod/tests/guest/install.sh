# SPDX-License-Identifier: GPL-2.0
# The Debian packages, and "make install" from a fresh copy, each run the four
# main commands in a guest that cannot see the checkout.
#
# Compiling in an emulated guest takes many minutes, so DKMS itself runs only
# with --soak. Otherwise the host builds the packaged source as DKMS would.
kernels="6.1"
vm="--gpu gl --hide-checkout"
module=no

# Copy what a clone would hold, with the changes that are not committed yet.
copy_checkout() {
	mkdir -p "$1" && git -C "$TOP" ls-files -coz --exclude-standard |
		tar -C "$TOP" --null --ignore-failed-read -T - -c | tar -x -C "$1"
}

make_packages() {
	(cd src/gpuprof && quietly dpkg-buildpackage -b --no-sign) || return
	ok "the packages are clean under lintian" \
		lintian --allow-root --fail-on error,warning src/*.changes
	mv src/*.deb . &&
		dpkg-deb -x gpuprof-dkms_*.deb src/dkms &&
		kbuild "$KERNEL_DIR" "$(echo "$OUT"/src/dkms/usr/src/gpuprof-*)" &&
		cp src/dkms/usr/src/gpuprof-*/gpuprof.ko packaged.ko
}

# The packages have shown the optimised build, which takes three times as long.
make_in_copy() {
	quietly make -C src/gpuprof CFLAGS=-O0 KDIR="$KERNEL_DIR/build" "$@"
}

make_installation() {
	make_in_copy install DESTDIR="$OUT/src/stage" &&
		(cd src/stage && find . -type f | tar -cf "$OUT/installed.tar" -T -) &&
		make_in_copy uninstall DESTDIR="$OUT/src/stage" || return
	equal "make uninstall leaves no file" "$(find src/stage -type f)" ""
}

prepare() {
	copy_checkout src/gpuprof && make_packages && make_installation && rm -r src
}

# main_commands NAME
main_commands() {
	mkdir "$1" && cd "$1" || return
	modprobe gpuprof
	without_input trace-cmd record -e gpuprof kmscube -c 30 >log 2>&1
	cat /sys/kernel/debug/gpuprof/summary >summary
	gpuprof-report trace.dat >report
	gpuprof-counters explain FRAG_CYCLES_RAST --gpu T628 >counter
	gpuprof-report --version >version
	modinfo -F version gpuprof >module-version
	rmmod gpuprof
	cd ..
	hash -r
}

guest() {
	local modules

	ok "the checkout is out of sight" test ! -e "$TOP/userspace"
	# The kernel's own modules are read-only, and depmod would read them all.
	modules=/lib/modules/$(uname -r)
	mount -t tmpfs tmpfs /lib/modules
	mkdir -p "$modules/updates"
	touch "$modules/modules.order" "$modules/modules.builtin" "$modules/modules.builtin.modinfo"
	ln -s "$KERNEL_DIR/build" "$modules/build"

	if [ -n "$GPUPROF_SOAK" ]; then
		dpkg --no-triggers -i "$OUT"/gpuprof-dkms_*.deb "$OUT"/gpuprof-tools_*.deb >dpkg.log
		contains "DKMS installed the module" "$(dkms status gpuprof)" installed
	else
		dpkg --no-triggers -i "$OUT"/gpuprof-tools_*.deb >dpkg.log
		cp "$OUT/packaged.ko" "$modules/updates/gpuprof.ko"
		depmod
	fi
	main_commands packages
	dpkg --no-triggers --purge gpuprof-tools gpuprof-dkms >>dpkg.log 2>&1
	rm -f "$modules/updates/gpuprof.ko"
	equal "purging removes the programs and the module" \
		"$(command -v gpuprof-report; find "$modules/" -name 'gpuprof*')" ""

	tar -xf "$OUT/installed.tar" -C /
	depmod
	main_commands make
}

check() {
	local way version

	version=$(dpkg-deb -f gpuprof-tools_*.deb Version)
	for way in packages make; do
		contains "$way: the summary names the program" "$(cat $way/summary)" kmscube
		contains "$way: so does the report" "$(cat $way/report)" kmscube
		contains "$way: the catalogue is found" "$(cat $way/counter)" FRAG_CYCLES_RAST
		contains "$way: the programs have the packages' version" "$(cat $way/version)" "$version"
		equal "$way: so has the module" "$(cat $way/module-version)" "$version"
	done
	ok "so has dkms.conf" grep -qx "PACKAGE_VERSION=\"$version\"" "$TOP/dkms.conf"
}
