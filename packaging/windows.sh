#!/usr/bin/env bash
# Usage: packaging/windows.sh
# On Debian 12, cross-builds the command line, the editor and the VST3 for Windows, and writes an archive and an
# installer to dist/. The libraries are built once, under ~/.cache/unbraid-dev, and an interrupted run resumes.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/common.sh
[ $# -eq 0 ] || { print_usage packaging/windows.sh >&2; exit 2; }
for part in libraries/{build,ffmpeg,licences} windows/{toolchain,libraries,qt}; do source "packaging/$part.sh"; done

install_packages cli plugin wine windows
prepare_toolchain
link_header_libraries
for name in "${windows_libraries[@]}"; do library "$name"; done
library qt6-base build_qt_host
library mingw-w64 build_ui_automation
library qt6-base
library qt6-svg
share_picture_libraries
build windows build-windows

say "Packaging"
version=$(project_version)
name=unbraid-$version-windows-x86_64
stage=$PWD/build-windows/package/$name
rm -rf "${stage%/*}"
cmake --install build-windows --prefix "$stage" --strip >/dev/null
start_licences "$stage/licences"
add_fonts "$stage"
add_header_licences
add_built_licences "${windows_libraries[@]}" qt6-base qt6-svg
add_installed_licences gcc-mingw-w64-base libutfcpp-dev libz-mingw-w64 mingw-w64-common nsis-common

mkdir -p dist
rm -f "dist/$name.zip"
(cd "${stage%/*}" && zip -qr -X "$OLDPWD/dist/$name.zip" "$name")

# The uninstaller removes these by name, and a folder only once it is empty, so that it never takes a user's file.
(cd "$stage" && find . -mindepth 1 -depth ! -path './Unbraid.vst3*' \
  \( -type d -printf 'RMDir "$INSTDIR/%P"\n' -o -printf 'Delete "$INSTDIR/%P"\n' \)) | tr / '\\' >"$stage.nsh"
makensis -V2 -WX -DVERSION="$version" -DSTAGE="$stage" -DICON="$PWD/build-windows/packaging/unbraid.ico" \
  -DOUTPUT="$PWD/dist/unbraid-$version-setup.exe" packaging/windows/installer.nsi
say "Done"
ls -sh dist/*windows*.zip dist/*setup*.exe >&2
