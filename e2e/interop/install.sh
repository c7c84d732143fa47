#!/bin/sh
# Installs what the interoperability tests run: Node in .tools/node, the pinned
# npm packages beside their scripts, the Python SDK in .tools/interop-python,
# and Envoy 1.39.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
node_home=$root/.tools/node
python_packages=$root/.tools/interop-python

fail() {
	echo "$*" >&2
	exit 1
}

# From 22.18 on, Node runs TypeScript as it is.
runs_typescript() {
	"$1" -e 'process.exit(process.features.typescript ? 0 : 1)' 2>/dev/null
}

install_node() {
	runs_typescript "$node_home/bin/node" && return
	rm -rf "$node_home"
	if runs_typescript node; then
		mkdir -p "$node_home/bin"
		ln -s "$(command -v node)" "$node_home/bin/node"
	else
		command -v micromamba >/dev/null || fail "Install Node 22.18 or later, or micromamba to fetch it, and run this again."
		echo "Installing Node 22 into .tools" >&2
		micromamba create --quiet --yes --prefix "$node_home" --channel conda-forge 'nodejs>=22.18,<23'
	fi
}

install_npm_packages() {
	cd "$here/typescript"
	cmp -s package-lock.json node_modules/installed.json && return
	npm ci --loglevel=error
	cp package-lock.json node_modules/installed.json
}

install_python_packages() {
	cd "$here/python"
	cmp -s requirements.txt "$python_packages/installed.txt" && return
	rm -rf "$python_packages"
	pip="python3 -m pip"
	$pip --version >/dev/null 2>&1 || { "$root/scripts/install.sh" pip3 && pip=pip3; }
	PIP_ROOT_USER_ACTION=ignore $pip install --quiet --disable-pip-version-check --no-deps --no-compile \
		--target "$python_packages" --requirement requirements.txt ||
		fail "Could not install the Python SDK, whose pinned packages need Python 3.11 or later."
	cp requirements.txt "$python_packages/installed.txt"
}

PATH=$node_home/bin:$root/.tools/bin:$PATH

# Installing is mostly waiting, so the two halves run side by side.
(
	install_node
	install_npm_packages
) &
typescript=$!
install_python_packages
ENVOY_VERSION=1.39 "$root/scripts/envoy.sh" >/dev/null
wait "$typescript"
