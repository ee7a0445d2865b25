# A virtual screen for the editor. Scripts source this.

# start_screen names a new one in DISPLAY, and its server in $screen_server, which the caller ends.
start_screen() {
  local number
  read -r number < <(exec Xvfb -displayfd 1 -screen 0 1280x800x24 -ac -noreset 2>/dev/null)
  screen_server=$!
  export DISPLAY=:$number
  openbox >/dev/null 2>&1 &
}

screenshot() { ffmpeg -nostdin -v error -y -f x11grab -i "$DISPLAY" -frames:v 1 "$1"; }

# window_named PATTERN waits for such a window, and prints its id.
window_named() { timeout 180 xdotool search --sync --onlyvisible --limit 1 --name "$1"; }

# eventually COMMAND... waits for the command to succeed.
eventually() {
  for _ in {1..180}; do
    "$@" && return
    sleep 1
  done
  echo "This never came true: $*" >&2
  return 1
}
