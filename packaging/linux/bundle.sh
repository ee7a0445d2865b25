# Copies the libraries that binaries load into a package, and makes the binaries find them wherever it is unpacked.
# portable.sh sources this after libraries/licences.sh.

# What every Linux has, and must be its own: glibc, and the compiler's and zlib's, which its drivers need new.
system_libraries='^(ld-linux.*|lib(c|dl|m|mvec|pthread|resolv|rt|gcc_s|stdc\+\+|z))\.so'

qt_plugins=(iconengines/libqsvgicon imageformats/libq{jpeg,svg} platforms/libq{offscreen,wayland-generic,xcb}
  platforminputcontexts/lib{compose,ibus}platforminputcontextplugin platformthemes/libqxdgdesktopportal
  wayland-decoration-client/libbradient wayland-shell-integration/libxdg-shell)

# libraries_of BINARY... prints the path of each library that they load, but for the system's.
libraries_of() {
  ldd "$@" | awk '$2 == "=>" { print $1, $3 }' | sort -u | grep -Ev "$system_libraries" | cut -d' ' -f2
}

# copy_library FILE DESTINATION, with its notice if it is from a package.
copy_library() {
  local file package
  file=$(realpath "$1")
  install -D -m 644 "$file" "$2"
  [[ $file != "$prefix"/* ]] || return 0
  package=$(dpkg-query -S "$file" 2>/dev/null || dpkg-query -S "${file#/usr}")
  add_installed_licences "${package%%: *}"
}

# Qt and the engine's libraries go in lib/own, and are always used. What they share with the desktop (X11, Wayland,
# fonts, ALSA) must match that desktop's settings and plugins, so the copies in lib/spare are searched last.
bundle_programs() {
  local plugin file kind desktop up
  local plugin_folder=/usr/lib/$(gcc -dumpmachine)/qt6/plugins
  for plugin in "${qt_plugins[@]}"; do copy_library "$plugin_folder/$plugin.so" "$1/lib/plugins/$plugin.so"; done
  printf '[Paths]\nPrefix = ..\nPlugins = lib/plugins\n' >"$1/bin/qt.conf"

  desktop=$(libraries_of "$1"/lib/plugins/*/*.so)
  for file in $(libraries_of "$1"/bin/unbraid{,-gui} "$1"/lib/plugins/*/*.so); do
    kind=own
    if [[ $file != */libQt6* ]] && { [[ $file == */libasound* ]] || grep -qxF "$file" <<<"$desktop"; }; then kind=spare; fi
    copy_library "$file" "$1/lib/$kind/${file##*/}"
  done

  for file in "$1"/bin/unbraid{,-gui} "$1"/lib/{own,spare}/* "$1"/lib/plugins/*/*.so; do
    up=\$ORIGIN/$(realpath --relative-to="${file%/*}" "$1/lib")
    patchelf --set-rpath "$up/own:/usr/lib/$(gcc -dumpmachine):/usr/lib64:/usr/lib:$up/spare" "$file"
  done
}

# A process loads one library of each name, and gives all its libraries the first symbol of each name. So the plugin's
# libraries lie beside it under names of their own, with symbols of their own, and neither it nor its host is given the
# other's copy.
bundle_plugin() {
  local file name symbols renames=() folder=${1%/*}
  for file in $(libraries_of "$1"); do
    name=unbraid-${file##*/}
    copy_library "$file" "$folder/$name"
    patchelf --set-soname "$name" "$folder/$name"
    renames+=(--replace-needed "${file##*/}" "$name")
  done
  symbols=$(nm -D --defined-only --without-symbol-versions "$folder"/unbraid-* |
    awk 'NF == 3 && $2 != "A" { print $3, "unbraid_" $3 }' | sort -u)
  for file in "$folder"/*; do
    patchelf --rename-dynamic-symbols <(echo "$symbols") "$file"
    patchelf "${renames[@]}" "$file"
    patchelf --set-rpath '$ORIGIN' "$file"
  done
}
