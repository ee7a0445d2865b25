#!/usr/bin/env bash
# Usage: packaging/published.sh PROGRAM FOLDER
# Downloads every model of the catalogue into FOLDER, and checks each network and each recipe with PROGRAM. What an
# earlier run left there is not downloaded again. packaging/test.sh --published runs this.
set -euo pipefail
program=$1 folder=$2
passed=0 failed=()

models() { "$program" models "$@" --repo "$folder"; }

# names EVENT FOLDER lists the models, the encoders or the analysers of a store.
names() {
  "$program" models list --json --repo "$2" | sed -n "s/^{\"event\":\"$1\",\"model\":\"\([^\"]*\)\".*/\1/p"
}

# try ACTION NAME. One failure must not hide the next.
try() {
  if models "$@"; then passed=$((passed + 1)); else failed+=("$2"); fi
}

# An empty store lists just the catalogue. Recipes lead it, and come last here, so that each network runs once.
mapfile -t separators < <(names model "$folder/none")
mapfile -t encoders < <(names encoder "$folder/none" && names analyser "$folder/none")
for ((index = ${#separators[@]} - 1; index >= 0; index--)); do try check "${separators[index]}"; done
for name in "${encoders[@]}"; do try get "$name"; done

[ "${#failed[@]}" -eq 0 ] || echo "Failed: ${failed[*]}"
echo "$passed passed, ${#failed[@]} failed"
[ "$passed" -gt 0 ] && [ "${#failed[@]}" -eq 0 ]
