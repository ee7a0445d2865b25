#!/usr/bin/env bash
# Builds the engine's tests for Windows, and runs them under Wine. Run packaging/windows.sh first, for the libraries.
set -euo pipefail
cd "$(dirname "$0")/../.."
for part in common libraries/build windows/{toolchain,wine}; do source "packaging/$part.sh"; done
export UNBRAID_OFFLINE=1
cmake --build build-windows --parallel "$jobs" --target chosen_tests
start_wine
status=0
for program in build-windows/bin/test_*.exe; do
  say "${program##*/}"
  timeout 1800 wine "$program" --gtest_brief=1 || status=1
done
exit "$status"
