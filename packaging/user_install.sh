# Installing for one user, under ~/.local. run.sh sources this from the top of the checkout.

prefix=$HOME/.local
record=$prefix/lib/unbraid/installed.txt

refresh_desktop() {
  ! command -v update-mime-database >/dev/null || update-mime-database "$prefix/share/mime" 2>/dev/null || true
  ! command -v update-desktop-database >/dev/null || update-desktop-database -q "$prefix/share/applications" || true
}

# Removes only what install_for_user recorded, so never a project, a capture or a model.
uninstall_for_user() {
  local file
  [ -e "$record" ] || return 0
  while IFS= read -r file; do rm -f -- "$file"; done <"$record"
  rm "$record"
  find "$prefix"/lib/{unbraid,vst3/Unbraid.vst3,lv2/Unbraid.lv2} "$prefix"/share/doc/unbraid* \
    -type d -empty -delete 2>/dev/null || true
  refresh_desktop
}

# install_for_user BUILD_FOLDER
install_for_user() {
  local format link entry=$prefix/share/applications/org.unbraid.Unbraid.desktop
  uninstall_for_user
  cmake --install "$1" --prefix "$prefix" --strip >/dev/null
  mkdir -p "${record%/*}"
  grep '' "$1/install_manifest.txt" >"$record"
  # The bundles stay under the prefix, where they find the programs, and the hosts' folders link to them.
  for format in vst3 lv2; do
    link=$HOME/.$format/Unbraid.$format
    [ -d "$prefix/lib/$format/Unbraid.$format" ] || continue
    mkdir -p "${link%/*}"
    ln -sfT "$prefix/lib/$format/Unbraid.$format" "$link"
    echo "$link" >>"$record"
  done
  # A desktop's PATH gains ~/.local/bin only at the next login, if at all.
  if [ -e "$entry" ]; then
    sed -i '/^Exec=/d' "$entry"
    printf 'Exec="%s" %%F\n' "$prefix/bin/unbraid-gui" >>"$entry"
  fi
  refresh_desktop
}
