#!/usr/bin/env bash
# Usage: packaging/run.sh [--gui] [SONG] [OPTION...]
# Installs what is missing, builds the command line, and splits SONG or the demo clip into ./separated.
# With --gui, it builds the desktop app and opens SONG there instead.
set -euo pipefail
start=$PWD
cd "$(dirname "$0")/.."
root=$PWD
source packaging/common.sh

case ${1:-} in
  -h | --help)
    sed -n '2,4s/^# //p' packaging/run.sh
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
