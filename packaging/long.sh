#!/usr/bin/env bash
# The checks that are too slow for CI. packaging/test.sh --long runs this from the top of a built checkout.
set -euo pipefail
build/bin/bench_files
