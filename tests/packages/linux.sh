#!/usr/bin/env bash
# Tries what packaging/portable.sh made, as a user without root in bare Debian 12 and 13, and leaves screenshots in
# build-portable/. It needs root, the build in build/ or UNBRAID_BUILD, and tests/requirements.txt in UNBRAID_PYTHON.
set -euo pipefail
cd "$(dirname "$0")/../.."
for part in packaging/{common,libraries/build} tests/packages/{roots,screen}; do source "$part.sh"; done
built=${UNBRAID_BUILD:-build}
export UNBRAID_OFFLINE=1
home=$(mktemp -d)
start_screen
trap 'kill "$screen_server"; rm -rf "$home"' EXIT

mkdir "$home/unbraid"
tar -xf dist/*linux*.tar.xz -C "$home/unbraid" --strip-components=1
cp "$built/bin/vst3_host" resources/demo.ogg "$home/"
XDG_CACHE_HOME=$home/cache XDG_DATA_HOME=$home/data \
  "$built/bin/unbraid" -q -n builtin --float32 -o "$home/native" resources/demo.ogg
chown -R nobody "$home"
plugin=unbraid/Unbraid.vst3/Contents/$(uname -m)-linux/Unbraid.so

say "Looking for names that the plugin could share with a host"
clashes=$(nm -D --defined-only "$home/${plugin%/*}"/unbraid-* | awk 'NF == 3 && $2 != "A" && $3 !~ /^unbraid_/')
[ -z "$clashes" ] || { echo "$clashes" >&2; exit 1; }

has_stems() { [ -n "$(find "$home/.cache/unbraid" -type f -size +1M 2>/dev/null)" ]; }

try_x11() {
  local window
  in_root nobody "$home" DISPLAY="$DISPLAY" unbraid/bin/unbraid-gui demo.ogg &
  window=$(window_named demo)
  eventually has_stems
  sleep 10  # for them to be drawn
  screenshot "build-portable/$release-x11.png"
  kill "$(xdotool getwindowpid "$window")"
  wait $! || true
}

# Weston shows its desktop in a window of the virtual screen, which the editor is not told of. A system with a
# compositor of its own would have a folder of keyboard layouts; any folder serves, since Weston sends the layout.
try_wayland() {
  local compositor log=build-portable/$release-wayland.log
  XDG_RUNTIME_DIR=$home weston --backend=x11-backend.so --use-pixman --fullscreen --socket=wayland \
    --width=1280 --height=800 --no-config --log=/dev/null >/dev/null 2>&1 &
  compositor=$!
  eventually chown -f nobody "$home/wayland"
  in_root nobody "$home" XDG_RUNTIME_DIR="$home_in_root" WAYLAND_DISPLAY=wayland WAYLAND_DEBUG=client \
    XKB_CONFIG_ROOT="$home_in_root" unbraid/bin/unbraid-gui demo.ogg 2>"$log" &
  eventually grep -q 'set_title("demo' "$log"
  eventually grep -q 'wl_surface.*\.attach(wl_buffer' "$log"
  eventually has_stems
  sleep 10
  screenshot "build-portable/$release-wayland.png"
  kill -0 $!
  kill "$compositor"  # and the editor ends with it
  wait "$compositor" $! || true
}

for release in bookworm trixie; do
  make_root "$release"
  say "In Debian $release"
  in_root nobody "$home" unbraid/bin/unbraid -q -n builtin --float32 -o "$release" demo.ogg
  "$UNBRAID_PYTHON" tests/packages/agreement.py "$home/native" "$home/$release"
  in_root nobody "$home" ./vst3_host "$plugin"
  for try in try_x11 try_wayland; do
    rm -rf "$home"/.{cache,config,local}
    "$try"
  done
done
say "The Linux archive works"
