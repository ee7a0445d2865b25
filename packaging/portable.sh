#!/usr/bin/env bash
# Usage: packaging/portable.sh
# On Debian 12, builds the command line, the editor and the VST3, and writes an archive to dist/ that runs from any
# folder on a Linux whose glibc is as new. Its FFmpeg and a tool are built once, under ~/.cache/unbraid-dev.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/common.sh
[ $# -eq 0 ] || { print_usage packaging/portable.sh >&2; exit 2; }
for part in libraries/{build,ffmpeg,licences} linux/bundle; do source "packaging/$part.sh"; done
platform=linux
prefix=$dev_cache/linux/prefix

# It has the version and the interface of Debian's, which we link against, without the 200 MB that that one loads.
build_ffmpeg() {
  local options
  mapfile -t options < <(ffmpeg_options)
  configure_once "$src/configure" "${options[@]}" --prefix="$prefix" --enable-shared --disable-static
  make -j"$jobs" install-libs
}

# Debian 12's cannot rename symbols.
build_patchelf() {
  g++ -std=c++17 -O1 -DPACKAGE_STRING='"patchelf"' "$src/src/patchelf.cc" -o patchelf
  install -D -t "$prefix/bin" patchelf
}

install_packages cli desktop plugin portable
library ffmpeg
library patchelf
PATH=$prefix/bin:$PATH
# UNBRAID_BUILD names a finished build to pack instead.
[ -n "${UNBRAID_BUILD:-}" ] || build product build-product
built=${UNBRAID_BUILD:-build-product}

say "Packaging"
name=unbraid-$(project_version)-linux-$(uname -m)
stage=$PWD/build-portable/$name
rm -rf "$stage"
mkdir -p "$stage"/{bin,share}
cp "$built"/bin/unbraid{,-gui} "$stage/bin/"
cp -r "$built/plugin/Unbraid.vst3" README.md CONTRIBUTING.md LICENSE docs "$stage/"
cp packaging/linux/unbraid.bash resources/icons/unbraid.svg "$stage/share/"
strip "$stage"/bin/* "$stage"/Unbraid.vst3/Contents/*/Unbraid.so
start_licences "$stage/licences"
add_fonts "$stage"
add_header_licences
add_built_licences ffmpeg
add_installed_licences libfftw3-dev libhwy-dev
LD_LIBRARY_PATH=$prefix/lib bundle_programs "$stage"
bundle_plugin "$stage"/Unbraid.vst3/Contents/*/Unbraid.so

mkdir -p dist
tar -C "${stage%/*}" --sort=name --owner=0 --group=0 -c "$name" | xz -T"$jobs" >"dist/$name.tar.xz"
say "Done"
ls -sh "dist/$name.tar.xz" >&2
