#!/bin/sh
# setup.sh STATE POLICY... makes keys in the folder STATE, one variable a file,
# unless they are there, and joins the POLICY files into STATE/policy.yaml.
set -eu
state=$1
shift

# keygen prints the index key last, so a run that was cut short is repeated.
if [ ! -s "$state/HUSHPROC_INDEX_KEY" ]; then
	keys=$(hushproc keygen)
	for line in $keys; do
		(umask 077 && printf '%s' "${line#*=}" >"$state/${line%%=*}")
	done
fi

# awk ends each file with a line break. Only a policy that loads replaces the last one.
awk 1 "$@" >"$state/policy.new.yaml"
hushproc check "$state/policy.new.yaml"
mv "$state/policy.new.yaml" "$state/policy.yaml"
