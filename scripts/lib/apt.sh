# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Unpack Debian packages of any suite and architecture without installing them.
# The package lists are private, so the machine's own apt state is untouched.

# Print the address from which this machine gets its own release plus SUFFIX.
apt_mirror() {
	local release

	release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)$1
	# shellcheck disable=SC2016 # apt's own placeholders
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk -v release="$release" '$1 == release && !found++ { print $2 }'
}

# apt_open DIR SUITE ARCH: make DIR the state that apt_* commands use.
apt_open() {
	local suite=$2 base=${2%-backports} mirror security

	apt_state=$1
	mirror=$(apt_mirror '')
	security=$(apt_mirror -security)
	[ -n "$mirror" ] || die "apt's sources name no Debian mirror"

	mkdir -p "$apt_state"/{lists/partial,archives/partial,none}
	: >"$apt_state/status"
	{
		echo "deb $mirror $base main"
		[ "$suite" = "$base" ] || echo "deb $mirror $suite main"
		[ -z "$security" ] || echo "deb $security $base-security main"
	} >"$apt_state/sources.list"
	cat >"$apt_state/apt.conf" <<-END
		#clear APT::Update;
		#clear APT::Architectures;
		APT::Architecture "$3";
		APT::Architectures { "$3"; };
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::State "$apt_state";
		Dir::State::status "$apt_state/status";
		Dir::Cache "$apt_state";
		Dir::Cache::pkgcache "pkgcache.bin";
		Dir::Etc::sourcelist "$apt_state/sources.list";
		Dir::Etc::sourceparts "$apt_state/none";
		Dir::Etc::preferencesparts "$apt_state/none";
	END
	[ "$suite" = "$base" ] || echo "APT::Default-Release \"$suite\";" >>"$apt_state/apt.conf"
	apt_get update
}

apt_get() {
	apt-get -qq -c "$apt_state/apt.conf" "$@"
}

# Print the packages given and all that they depend on.
apt_closure() {
	apt_get --simulate install "$@" | awk '$1 == "Inst" { print $2 }'
}

# apt_unpack ROOT PACKAGE...
apt_unpack() {
	local root=$1 dir deb

	# Packages expect /bin, /lib and /sbin to lead into /usr.
	for dir in bin lib sbin; do
		mkdir -p "$root/usr/$dir"
		ln -sfn "usr/$dir" "$root/$dir"
	done
	(cd "$apt_state/archives" && apt_get download "${@:2}")
	for deb in "$apt_state"/archives/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$root"
		rm "$deb"
	done
}
