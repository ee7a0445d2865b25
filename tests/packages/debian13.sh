#!/usr/bin/env bash
# Runs the README's two commands on the last commit, in a new Debian 13 whose lists of packages are empty. It needs root.
set -euo pipefail
cd "$(dirname "$0")/../.."
for part in packaging/{common,libraries/build} tests/packages/roots; do source "$part.sh"; done
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
make_root trixie
cp -a "$root" "$work/root"
root=$work/root
git clone -q . "$work/checkout"
in_root root "$work/checkout" packaging/run.sh
ls "$work"/checkout/separated/*/demo/vocals.wav
in_root root "$work/checkout" packaging/test.sh
