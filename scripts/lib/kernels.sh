# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The cache of kernels. Each kernel's folder holds vmlinuz, config, release,
# build/ (the KDIR for modules) and root/lib/modules/.

kernel_names() {
	entries "$TOP/scripts/kernels/table" | cut -f1
}

# Print a kernel's architecture, suite and flavour.
kernel_row() {
	entries "$TOP/scripts/kernels/table" |
		awk -v name="$1" '$1 "" == name { print $2, $3, $4; found = 1 } END { exit !found }' ||
		die "no kernel is called '$1'; there are: $(kernel_names | xargs)"
}

kernel_arch() {
	local row

	row=$(kernel_row "$1") && echo "${row%% *}"
}

# Print the CROSS_COMPILE prefix for a Debian architecture.
cross_prefix() {
	case $1 in
	arm64) echo aarch64-linux-gnu- ;;
	armhf) echo arm-linux-gnueabihf- ;;
	esac
}

# Install what it takes to fetch or build a kernel, and to boot it.
install_for_kernel() {
	kernel_row "$1" >/dev/null
	case $1 in
	test | lean | soak) install_packages guests harness ;;
	arm* | 7.*) install_packages guests all-kernels ;;
	*) install_packages guests ;;
	esac
}

short_hash() {
	sha256sum | cut -c1-12
}

# fill_cache DIR NOTICE COMMAND...: the mark is made last, so a folder left by
# an interrupted run is never taken for whole.
fill_cache() {
	[ ! -e "$1/ready" ] || return 0
	say "$2, into $1"
	"${@:3}" >&2 && touch "$1/ready"
}

# cached DIR NOTICE COMMAND...: print DIR, once the command has filled it.
cached() {
	[ -e "$1/ready" ] || locked "$1.lock" fill_cache "$@" || die "failed while $2"
	echo "$1"
}

# Print the options of a kernel that is built here.
kernel_options() {
	local changes=$TOP/scripts/kernels/$1

	grep ^CONFIG "$TOP/scripts/kernels/test.config" |
		grep -vFf <([ ! -e "$changes.without" ] || entries "$changes.without")
	[ ! -e "$changes.with" ] || entries "$changes.with"
}

# Print a kernel's folder, fetching or building the kernel first if need be.
kernel_dir() {
	local row dir options scripts=$TOP/scripts/kernels

	if [[ $1 =~ ^(test|lean|soak)$ ]]; then
		options=$(kernel_options "$1")
		dir=$CACHE/kernels/$1-$(short_hash <<<"$options")
		cached "$dir" "building the $1 kernel (up to 25 CPU-minutes, once)" \
			"$scripts/build-test-kernel" "$dir" "$options"
	else
		row=$(kernel_row "$1") || return
		dir=$CACHE/kernels/$1-$(short_hash <<<"$row")
		# shellcheck disable=SC2086 # the row is three arguments
		cached "$dir" "fetching Debian's $1 kernel" "$scripts/fetch-kernel" "$dir" $row
	fi
}

# Print the root file system for guests of a Debian architecture.
guest_root() {
	local dir scripts=$TOP/scripts/kernels

	if [ "$1" = amd64 ]; then
		echo /
	else
		dir=$CACHE/roots/$1-$(entries "$scripts/root-packages" | short_hash)
		cached "$dir" "fetching a root file system for $1" "$scripts/fetch-root" "$dir" "$1"
	fi
}
