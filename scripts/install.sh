#!/bin/sh
# Makes sure that each named program is on PATH or in .tools/bin. Root gets
# Debian's package; an ordinary user gets the same package unpacked in .tools.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
PATH=$tools/bin:$PATH

install_as_root() {
	apt-get -qq -o DPkg::Lock::Timeout=300 update &&
		DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "$package" >/dev/null
}

unpack_as_user() {
	home=$tools/debian/$package
	mkdir -p "$home/lists/partial" "$home/cache/archives/partial" "$tools/bin"
	# Without the machine's own configuration of hooks, which write outside $home.
	printf '#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n' >"$home/apt.conf"
	set -- -qq -c "$home/apt.conf" -o "Dir::State::Lists=$home/lists" -o "Dir::Cache=$home/cache" -o Debug::NoLocking=1
	apt-get "$@" update && apt-get "$@" install --download-only --no-install-recommends "$package" || return
	for archive in "$home"/cache/archives/*.deb; do
		dpkg-deb --extract "$archive" "$home" || return
	done
	rm -rf "$home/lists" "$home/cache"
	libraries=$home/usr/lib/$(uname -m)-linux-gnu
	cat >"$tools/bin/$program" <<-WRAPPER
		#!/bin/sh
		LD_LIBRARY_PATH="$libraries:$libraries/pulseaudio" PYTHONPATH="$home/usr/lib/python3/dist-packages" exec "$home/$binary" "\$@"
	WRAPPER
	chmod +x "$tools/bin/$program"
}

install() {
	if command -v apt-get >/dev/null; then
		if [ "$(id -u)" = 0 ]; then install_as_root; else unpack_as_user; fi
	elif [ "$program" = redis-server ] && command -v micromamba >/dev/null; then
		micromamba create --quiet --yes --prefix "$tools/redis" --channel conda-forge redis-server &&
			mkdir -p "$tools/bin" && ln -sf "$tools/redis/bin/redis-server" "$tools/bin/"
	else
		false
	fi
}

for program; do
	command -v "$program" >/dev/null && continue
	case $program in
	chromium) package=chromium binary=usr/lib/chromium/chromium ;;
	pip3) package=python3-pip binary=usr/bin/pip3 ;;
	*) package=$program binary=usr/bin/$program ;;
	esac
	echo "Installing $package" >&2
	if ! install || ! "$program" --version >/dev/null; then
		rm -f "$tools/bin/$program"
		echo "Could not install $program. Install it with your package manager, so that it is on PATH, and run this again." >&2
		exit 1
	fi
done
