#!/usr/bin/env bash
# Usage: packaging/run.sh [--gui] [SONG] [OPTION...]
# Installs what is missing, builds the command line, and splits SONG or the demo clip into ./separated.
# With --gui, it builds the desktop app and opens SONG there instead.
# packaging/run.sh --install builds everything and installs it for you, under ~/.local. --uninstall removes that.
set -euo pipefail
start=$PWD
cd "$(dirname "$0")/.."
root=$PWD
source packaging/common.sh
source packaging/user_install.sh

case ${1:-} in
  -h | --help)
    print_usage packaging/run.sh
    exit
    ;;
  --install)
    install_packages cli desktop plugin
    build product build-product
    install_for_user build-product
    say "Installed in $prefix, with the plugin in ~/.vst3 and ~/.lv2"
    [[ :$PATH: == *":$prefix/bin:"* ]] || echo "To run it from this terminal: export PATH=\"$prefix/bin:\$PATH\"" >&2
    exit
    ;;
  --uninstall)
    uninstall_for_user
    say "Unbraid is not in $prefix now. Your projects, captures, settings and models are where they were"
    exit
    ;;
  --gui)
    shift
    install_packages cli desktop
    build desktop build-desktop
    cd "$start"
    exec "$root/build-desktop/bin/unbraid-gui" "$@"
    ;;
esac

install_packages cli
build cli build-cli
[ $# -gt 0 ] || set -- "$root/resources/demo.ogg"
say "Splitting $1"
cd "$start"
"$root/build-cli/bin/unbraid" "$@"
say "Done"
[ ! -d separated ] || echo "The stems are under $start/separated" >&2
echo "The program is $root/build-cli/bin/unbraid" >&2
