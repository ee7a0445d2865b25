# Gathers the notices of other people's code into a package. Scripts source this after build.sh.

# start_licences FOLDER. Debian's notices refer to its folder of common licences, so that comes too.
start_licences() {
  licences=$1
  mkdir -p "$licences"
  cp -rL /usr/share/common-licenses "$licences/"
  cp packaging/copyright "$licences/Unbraid.txt"
  cat >"$licences/SOURCES.txt" <<TEXT
Unbraid's source is the repository that this package was built from, at commit
$(git rev-parse HEAD 2>/dev/null || echo unknown). Its folder "packaging" has the scripts that build
everything here.

The rest comes from these Debian source packages. Each has its notice in this
folder. To get one: apt-get source NAME=VERSION. Debian's snapshot archive keeps
every version that has been replaced.

TEXT
}

# add_licence SOURCE_PACKAGE VERSION NOTICE
add_licence() {
  [ ! -e "$licences/$1.txt" ] || return 0
  cp -L "$3" "$licences/$1.txt"
  echo "$1=$2" >>"$licences/SOURCES.txt"
}

# add_built_licences NAME..., for libraries of sources.txt.
add_built_licences() {
  local name
  for name in "$@"; do add_licence "$name" "$(cat "$sources/$name/.version")" "$sources/$name/debian/copyright"; done
}

# add_installed_licences PACKAGE..., for what was taken from installed packages.
add_installed_licences() {
  local package name version
  for package in "$@"; do
    read -r name version < <(dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package")
    add_licence "$name" "$version" "/usr/share/doc/${package%:*}/copyright"
  done
}

# What every package has compiled into it from the headers and sources that Debian installs.
add_header_licences() {
  add_installed_licences juce-modules-source-data libcli11-dev libeigen3-dev libvulkan-dev libvulkan-volk-dev \
    libxxhash-dev nlohmann-json3-dev
}

# add_fonts PACKAGE_FOLDER puts the editor's typeface where the editor looks for it.
add_fonts() {
  install -D -m 644 -t "$1/share/unbraid/fonts" /usr/share/fonts/opentype/inter/Inter-{Regular,Medium,SemiBold,Bold}.otf
  add_installed_licences fonts-inter
}
