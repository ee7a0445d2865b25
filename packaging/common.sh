# Shared by the scripts beside it and by .ci/run, which source it from the top of the checkout.

say() { printf '\n== %s\n' "$*" >&2; }

# Prints the comment that opens a script.
print_usage() { sed -n '1d; /^#/!q; s/^# //p' "$1"; }

is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

# The Debian mirror that this system uses, unless DEBIAN_MIRROR names another.
debian_mirror() {
  local mirror=${DEBIAN_MIRROR:-}
  [ -n "$mirror" ] || mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n '1s,/$,,p')
  [ -n "$mirror" ] || { echo "This system has no Debian mirror. Name one in DEBIAN_MIRROR." >&2; return 1; }
  echo "$mirror"
}

list_equivalents() {
  say "This is not Debian. If the build fails, install your distribution's equivalents of these packages:"
  printf '  %s\n' "$@" >&2
}

# Installs what is missing of the Debian packages in packaging/packages/NAME.txt, for each NAME.
install_packages() {
  local name package wanted=() missing=() sudo=()
  for name in "$@"; do
    mapfile -t -O "${#wanted[@]}" wanted < <(grep -v '^\(#\|$\)' "packaging/packages/$name.txt")
  done
  if ! command -v apt-get >/dev/null; then
    list_equivalents "${wanted[@]}"
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  [ "${#missing[@]}" -gt 0 ] || return 0
  say "Installing ${missing[*]}"
  if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || { echo "That needs root, and there is no sudo. Run this as root." >&2; exit 1; }
    sudo=(sudo)
  fi
  # A new container has no lists, and one broken source among several is no reason to stop.
  "${sudo[@]}" apt-get -qq update || true
  # Debian's relatives have most of these names, but not all.
  if ! is_debian && ! apt-get --simulate install "${missing[@]}" >/dev/null 2>&1; then
    list_equivalents "${missing[@]}"
    return
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=300 \
    --no-install-recommends install "${missing[@]}" >/dev/null
}

# build PRESET FOLDER. A folder that is already configured keeps its generator.
build() {
  local generator=()
  [ -e "$2/CMakeCache.txt" ] || generator=(-G Ninja)
  say "Building in $2/"
  cmake --preset "$1" "${generator[@]}" --log-level=WARNING --no-warn-unused-cli >/dev/null
  cmake --build --preset "$1" --parallel "${JOBS:-$(nproc)}"
}

# Installs the given requirements into a Python environment, and names its interpreter in UNBRAID_PYTHON. Fails if
# they cannot be had. The environment is named by their hash, so that it never holds a package that they do not list.
prepare_python() {
  local file folder key options=()
  key=$(cat "$@" | sha256sum | cut -c1-16)
  folder=${XDG_CACHE_HOME:-$HOME/.cache}/unbraid-dev/venv-$key
  for file in "$@"; do options+=(-r "$file"); done
  say "Preparing Python in $folder"
  [ -x "$folder/bin/pip" ] || python3 -m venv "$folder" || return
  "$folder/bin/pip" install --quiet --disable-pip-version-check --retries 2 "${options[@]}" || return
  export UNBRAID_PYTHON=$folder/bin/python
}

project_version() { sed -n 's/^project(unbraid VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt; }
