# Runs Windows programs under Wine. Scripts source this after libraries/build.sh.

stop_wine() {
  wineserver --kill
  wineserver --wait
  rm -rf "$WINEPREFIX"
}

# start_wine makes a new, empty Windows for this script, and removes it when the script ends.
start_wine() {
  WINEPREFIX=$(mktemp -d)
  # Wine would otherwise offer to fetch .NET and a browser, and add its programs to the user's menus.
  export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
  trap stop_wine EXIT
  wineserver --persistent
  wine wineboot --init >/dev/null 2>&1
  wine winecfg -v win10
  # Wine links Music, Documents and the like to the user's own folders, which no test may touch.
  find "$WINEPREFIX/drive_c/users" -type l -exec sh -c 'rm "$0" && mkdir "$0"' {} \;
}
