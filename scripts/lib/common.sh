# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Where things are, and how scripts talk and install what they lack.

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
CACHE=$(realpath -m "${GPUPROF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gpuprof}")
SHARED=${TOP%/*}/shared
# depmod and modprobe are not on an ordinary user's path.
PATH=$PATH:/usr/sbin:/sbin
export TOP CACHE SHARED

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# Print the calling script's opening comment, which is its manual.
usage() {
	sed -n '3,/^[^#]/s/^# \?//p' "$0"
}

bad_usage() {
	say "$*; see --help"
	exit 2
}

# Print a file's lines without comments and blank lines.
entries() {
	sed 's/[[:space:]]*#.*//; /^$/d' "$@"
}

# setting FILE NAME: print a one-line setting from the top of a guest test.
setting() {
	sed -n "s/^$2=[\"']\?\([^\"'#]*\).*/\1/p" "$1" | xargs
}

# Quote a word for a POSIX shell, which may not know bash's $'...'.
quoted() {
	printf "'%s'" "${1//\'/\'\\\'\'}"
}

# locked FILE COMMAND...: run the command with FILE locked. A failure inside a
# function does not stop it here, so such functions check each step.
locked() {
	mkdir -p "${1%/*}"
	(flock 9 && "${@:2}") 9>>"$1"
}

# install_packages LIST...: install what is missing of scripts/packages/LIST.
install_packages() {
	local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)

	command -v dpkg-query >/dev/null ||
		die "this needs Debian 12, for its kernels and packages"
	mapfile -t missing < <(
		cd "$TOP/scripts/packages" && entries "$@" | sort -u | grep -vxFf <(
			dpkg-query -Wf '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'
		)
	)
	((${#missing[@]})) || return 0

	say "installing with apt-get: ${missing[*]}"
	((EUID == 0)) || apt=(sudo "${apt[@]}")
	"${apt[@]}" update >&2 || say "some package lists could not be updated"
	"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
		die "apt-get could not install them"
}
