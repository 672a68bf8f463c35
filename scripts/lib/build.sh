# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Incremental builds for tests, all under build/, so that the tree stays clean.

BUILD=$TOP/build

# The programs that run on the host are sanitized, unless scripts/test was given --quick.
HOST_BUILD=$BUILD/sanitize HOST_FLAG=SANITIZE=1
[ -z "${GPUPROF_QUICK-}" ] || HOST_BUILD=$BUILD/quick HOST_FLAG=CFLAGS=-O0

# Run a command, and show what it printed only if it fails.
quietly() {
	local output

	output=$("$@" 2>&1) && return
	echo "$output" >&2
	return 1
}

# make_tools FOLDER MAKE_ARGUMENT...
make_tools() {
	locked "$1/.lock" quietly make -s -j"$(nproc)" -C "$TOP/userspace" O="$1" "${@:2}"
}

# Build the programs that checks on the host run.
build_host_tools() {
	make_tools "$HOST_BUILD" "$HOST_FLAG" tools
}

# build_guest_tools ARCH: build the programs for a guest, and print their folder.
# An Arm guest only records.
build_guest_tools() {
	local root out=$BUILD/$1

	if [ "$1" = amd64 ]; then
		make_tools "$BUILD" tools && echo "$BUILD"
		return
	fi
	root=$(guest_root "$1") || return
	PKG_CONFIG_SYSROOT_DIR=$root \
		PKG_CONFIG_LIBDIR=$(echo "$root"/usr/lib/*/pkgconfig):$root/usr/share/pkgconfig \
		make_tools "$out" CROSS_COMPILE="$(cross_prefix "$1")" PKG_CONFIG=pkg-config \
		STATIC=1 "$out/gpuprof-record" && echo "$out"
}

# build_client ARCH NAME FOLDER, from NAME.c or NAME/*.c. A line
# "/* build: FLAGS */" in the source adds to the compiler's command.
build_client() {
	local client=$TOP/kmod/tests/clients/$2 sources flags

	sources=("$client.c")
	[ ! -d "$client" ] || sources=("$client"/*.c)
	read -ra flags < <(sed -n 's|^/\* build: \(.*\) \*/$|\1|p' "${sources[@]}")
	"$(cross_prefix "$1")gcc" -O2 -Wall -Werror -D_GNU_SOURCE -pthread -I"$TOP" \
		-I/usr/include/libdrm -o "$3/$2" "${sources[@]}" "${flags[@]}"
}

# link_sources FARM FIXTURE...: mirror the module's sources as symbolic links.
# Kbuild finds fixtures and suites by wildcard, so those not asked for are left out.
link_sources() (
	farm=$1 wanted=" ${*:2} "

	set -e
	mkdir -p "$farm"
	find "$farm" -type l -lname "$TOP/*" -delete
	cd "$TOP"
	find common kmod tracepoints -type d -printf "$farm/%p\0" | xargs -0 mkdir -p
	find Kbuild dkms.conf common kmod tracepoints -type f ! -name '.*' ! -name '*.*o' ! -name '*.mod' \
		! -name '*.mod.c' ! -name '*.order' | while read -r file; do
		name=${file##*/}
		case $file in
		kmod/tests/guest/* | kmod/tests/clients/* | kmod/tests/gpu/*) continue ;;
		kmod/tests/kunit/*.c) [[ $wanted = *" kunit "* ]] || continue ;;
		kmod/tests/fixtures/*.c) [[ $wanted = *" ${name%.c} "* ]] || continue ;;
		esac
		ln -sf "$TOP/$file" "$farm/$file"
	done
)

# kbuild KERNEL_DIR FARM MAKE_ARGUMENT...: a warning is an error. Debug
# information and BTF take time and serve no test, and KASAN doubles stack frames.
kbuild() {
	local output

	output=$(make -s -C "$1/build" M="$2" KCFLAGS=-Werror CONFIG_DEBUG_INFO= \
		CONFIG_DEBUG_INFO_BTF_MODULES= CONFIG_FRAME_WARN=2048 "${@:3}" modules 2>&1) &&
		! grep -vE '^warning: (the compiler|pahole version) differs' <<<"$output" |
		grep -qi 'warning:' && return
	echo "$output" >&2
	return 1
}

build_in_farm() {
	local farm=$1 kernel=$2 out=$3 name
	local -a names

	read -ra names <<<"$4"
	link_sources "$farm" "${names[@]}" &&
		kbuild "$kernel" "$farm" ${4:+GPUPROF_TESTS=y} "${@:5}" &&
		cp "$farm/gpuprof.ko" "$out/" || return
	for name in "${names[@]}"; do
		[ "$name" = kunit ] || name=fx_$name
		cp "$farm/kmod/tests/gpuprof_$name.ko" "$out/" || return
	done
}

# build_modules KERNEL FOLDER FIXTURES [VARIABLE=VALUE...]: build gpuprof.ko and
# the fixtures named in one string, and copy them to the folder.
build_modules() {
	local kernel farm variant=${*:4}

	kernel=$(kernel_dir "$1") || return
	farm=$BUILD/modules/${kernel##*/}${variant:+-${variant//[^A-Za-z0-9_]/-}}
	mkdir -p "$2"
	locked "$farm.lock" build_in_farm "$farm" "$kernel" "${@:2}"
}

build_model_in_farm() {
	local farm=$1 kernel=$2 model=$3 out=$4 models=$TOP/kmod/tests/gpu client

	client=$(find "$TOP/kmod/tests/clients" -name "${model}_load" -o -name "${model}_load.c")
	# Kbuild takes seconds to find that it has nothing to do.
	if [ ! -e "$farm/built" ] ||
		[ -n "$(find "$models" ${client:+"$client"} -newer "$farm/built")" ]; then
		mkdir -p "$farm/bin" && touch "$farm/begun" && cp -rsf "$models/." "$farm/" &&
			kbuild "$kernel" "$farm" TOP="$TOP" MODEL="$model" || return
		[ -z "$client" ] || build_client amd64 "${model}_load" "$farm/bin" || return
		mv "$farm/begun" "$farm/built"
	fi
	mkdir -p "$out" && cp -r "$farm"/{gpuprof_model.ko,bin} "$models/$model"/{start,gpus} "$out/" ||
		return
	# A model brings its driver to a kernel that lacks it.
	[ ! -x "$models/$model/add-drivers" ] || "$models/$model/add-drivers" "$kernel" "$out"
}

# build_model KERNEL MODEL FOLDER: put in the folder what a guest needs in order to
# start the software GPU in kmod/tests/gpu/MODEL, and its client MODEL_load.
build_model() {
	local kernel farm

	kernel=$(kernel_dir "$1") || return
	farm=$BUILD/models/${kernel##*/}-$2
	locked "$farm.lock" build_model_in_farm "$farm" "$kernel" "${@:2}"
}
