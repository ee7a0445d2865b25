# Bare Debian systems, made once under ~/.cache/unbraid-dev. It needs root. Scripts source this after libraries/build.sh.

home_in_root='/tmp/my files'

# make_root RELEASE leaves its folder in $root. Like a new container, it has no lists of packages.
make_root() {
  root=$dev_cache/roots/$1
  [ ! -d "$root" ] || return 0
  say "Making a root of Debian $1"
  rm -rf "$root.draft"
  mkdir -p "$root.draft"
  unshare --mount debootstrap --variant=minbase "$1" "$root.draft" "$(debian_mirror)" >"$root.log"
  rm -rf "$root.draft"/var/lib/apt/lists/*_* "$root.draft"/var/cache/apt/archives/*.deb
  mv "$root.draft" "$root"
}

# in_root USER FOLDER [NAME=VALUE]... COMMAND... runs in $root, with FOLDER as its home. Its mounts end with it.
in_root() {
  mkdir -p "$root$home_in_root"
  unshare --mount bash -ec 'mount --bind "$1" "$0$2"
    mount --rbind /proc "$0/proc"
    mount --rbind /dev "$0/dev"
    exec chroot --userspec="$3" "$0" env -i -C "$2" HOME="$2" "${@:4}"' "$root" "$2" "$home_in_root" "$1" \
    PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 UNBRAID_OFFLINE=1 "${@:3}"
}
