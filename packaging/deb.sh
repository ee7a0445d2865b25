#!/usr/bin/env bash
# Usage: packaging/deb.sh
# Installs what is missing, and builds the Debian packages unbraid, unbraid-desktop and unbraid-plugin.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/common.sh
[ $# -eq 0 ] || { print_usage packaging/deb.sh >&2; exit 2; }

install_packages cli desktop plugin deb
build product build-product
say "Packaging"
cpack --config build-product/CPackConfig.cmake -B build-product/packages >/dev/null
say "Done"
echo "To install them: sudo apt install $PWD/build-product/packages/*.deb" >&2
