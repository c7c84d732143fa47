#!/bin/sh
# Installs Presidio and its English model in .tools/presidio.
set -eu
prefix=$(cd "$(dirname "$0")/../.." && pwd)/.tools/presidio
[ -e "$prefix/installed" ] && exit
if ! command -v micromamba >/dev/null; then
	echo "Install micromamba, which fetches Presidio's language model, or run without Presidio: make eval PRESIDIO= CORPUS=..." >&2
	exit 1
fi
echo "Installing Presidio into .tools" >&2
micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge python=3.12 pip spacy-model-en_core_web_lg
PIP_ROOT_USER_ACTION=ignore "$prefix/bin/python" -m pip install --quiet --disable-pip-version-check presidio-analyzer==2.2.366
touch "$prefix/installed"
