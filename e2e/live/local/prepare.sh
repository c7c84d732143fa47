#!/bin/sh
# Prints the paths of llama-server and of the model's GGUF file, and first installs or converts what is missing.
# LIVE_LOCAL_MODEL is a GGUF file, a folder, or a name on Hugging Face.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
tools=$(cd "$here/../../.." && pwd)/.tools
source=${LIVE_LOCAL_MODEL:-HuggingFaceTB/SmolLM2-135M-Instruct}

server=$(command -v llama-server || echo "$tools/llama/bin/llama-server")
if [ ! -x "$server" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "Put llama.cpp's llama-server on PATH, or micromamba to install it with, or set LIVE_BASE_URL." >&2
		exit 1
	fi
	echo "Installing llama.cpp" >&2
	micromamba create --quiet --yes --prefix "$tools/llama" --channel conda-forge 'llama.cpp=*=cpu*' >&2
fi

case $source in
*.gguf) weights=$source ;;
*)
	weights=$tools/models/$(basename "$source").gguf
	if [ ! -f "$weights" ]; then
		echo "Converting $source" >&2
		mkdir -p "$tools/models"
		python3 -m venv "$tools/gguf"
		"$tools/gguf/bin/pip" install --quiet --requirement "$here/requirements.txt" >&2
		"$tools/gguf/bin/python" "$here/convert.py" "$source" "$weights" >&2
	fi
	;;
esac
printf '%s\n' "$server" "$weights"
