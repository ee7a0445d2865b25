# Fetches and builds the libraries of sources.txt, outside the checkout. Scripts source this after common.sh, and
# set `platform` to the name of the folder that keeps their builds.

dev_cache=${XDG_CACHE_HOME:-$HOME/.cache}/unbraid-dev
sources=$dev_cache/sources
jobs=${JOBS:-$(nproc)}

# apt-get with lists of its own, so that it needs no root and leaves the system's alone.
source_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$sources/apt/sources.list" -o Dir::Etc::SourceParts=/nonexistent \
    -o Dir::State::Lists="$sources/apt/lists" -o Dir::Cache="$sources/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

# use_release RELEASE points source_apt at a Debian release, on the mirror that this system uses.
use_release() {
  local mirror security='' line='deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
  [ "${release_in_use:-}" != "$1" ] || return 0
  mirror=$(debian_mirror)
  mkdir -p "$sources/apt/lists/partial"
  [ "$1" != bookworm ] || security="$line $mirror-security $1-security main"
  printf '%s\n' "$line $mirror $1 main" "$security" >"$sources/apt/sources.list"
  source_apt -o APT::Get::List-Cleanup=0 update
  release_in_use=$1
}

pin_of() { awk -v name="$1" '$1 == name { print $2, $3 }' packaging/libraries/sources.txt; }

# unpack NAME leaves a library's source, with Debian's patches, in $sources/NAME.
unpack() {
  local release version found draft=$sources/$1.draft
  read -r release version < <(pin_of "$1")
  [ "$(cat "$sources/$1/.pin" 2>/dev/null)" != "$release $version" ] || return 0
  use_release "$release"
  rm -rf "$draft" "${sources:?}/$1"
  mkdir -p "$draft"
  (cd "$draft" && source_apt source --only-source "$1" >/dev/null)
  found=$(sed -n 's/^Version: //p' "$draft"/*.dsc | head -1)
  [[ $found == "$version"[-+.~]* ]] || { echo "Debian has $1 $found, and sources.txt asks for $version." >&2; exit 1; }
  echo "$found" >"$(echo "$draft"/*/).version"
  echo "$release $version" >"$(echo "$draft"/*/).pin"
  mv "$draft"/*/ "$sources/$1"
  rm -r "$draft"
}

# library NAME [RECIPE] runs the function RECIPE, or else build_NAME, unless that has succeeded since it or the pin
# last changed. The function finds the source in $src, runs in a folder that is kept so that it can resume, and installs
# into $prefix.
library() {
  local recipe=${2:-build_$(tr - _ <<<"${1//./}")} src=$sources/$1 work key
  work=$dev_cache/$platform/${recipe#build_}
  key=$({ pin_of "$1" && declare -f "$recipe"; } | sha256sum)
  [ "$(cat "$work/built" 2>/dev/null)" != "$key" ] || return 0
  say "Building ${recipe#build_} for $platform, with its log in $work/log"
  unpack "$1"
  mkdir -p "$work"
  # Not a condition, in which the shell would carry on past a failed step.
  (
    trap '[ $? -eq 0 ] || tail -30 "$work/log" >&3' EXIT
    cd "$work"
    "$recipe"
  ) 3>&2 >"$work/log" 2>&1
  echo "$key" >"$work/built"
}

# configure_once COMMAND... skips a configure script that has run with these arguments, since a second run would
# make everything compile again.
configure_once() {
  [ "$(cat configured 2>/dev/null)" != "$*" ] || return 0
  "$@"
  echo "$*" >configured
}
