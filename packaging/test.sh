#!/usr/bin/env bash
# Usage: packaging/test.sh [--long | --published]
# Installs what is missing, builds everything, and runs the tests. Those that need PyPI, or the reference data in
# ../shared, are skipped by name without them. --long adds benchmarks, fuzzers, sanitizers and emulators.
# --published runs none of those. It downloads the whole catalogue, about 6 GB, into build/published, and checks each
# model. UNBRAID_PROGRAM names a program to do that with instead of building one, and UNBRAID_PUBLISHED another folder.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/common.sh

if [ "$*" = --published ]; then
  if [ -z "${UNBRAID_PROGRAM:-}" ]; then
    install_packages cli
    build "${UNBRAID_PRESET:-release}" build
  fi
  exec packaging/published.sh "${UNBRAID_PROGRAM:-build/bin/unbraid}" "${UNBRAID_PUBLISHED:-build/published}"
fi

if [ $# -gt 0 ] && [ "$*" != --long ]; then
  print_usage packaging/test.sh >&2
  exit 2
fi

install_packages cli desktop plugin test
build "${UNBRAID_PRESET:-release}" build
[ -n "${UNBRAID_PYTHON:-}" ] || prepare_python tests/requirements.txt ||
  say "The Python packages could not be installed, so the tests that need them will be skipped"

export UNBRAID_OFFLINE=1 PYTHONDONTWRITEBYTECODE=1
oracle=${UNBRAID_SHARED:-../shared}/oracle
if [ -z "${UNBRAID_CASES:-}" ] && [ -n "${UNBRAID_PYTHON:-}" ] && [ -d "$oracle" ]; then
  say "Making the oracle's cases"
  export UNBRAID_CASES=$PWD/build/cases
  "$UNBRAID_PYTHON" "$oracle/make_cases.py" "$UNBRAID_CASES" --seed "${UNBRAID_SEED:-0}"
fi

say "Testing"
rm -rf build/reports
mkdir build/reports
status=0
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --output-junit "$PWD/build/reports/ctest.xml" || status=$?
python3 .ci/skips.py build/reports
[ "$status" -eq 0 ] || exit "$status"
[ $# -eq 0 ] || packaging/long.sh
