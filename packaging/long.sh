#!/usr/bin/env bash
# The checks that are too slow for CI. packaging/test.sh --long runs this from the top of a built checkout.
set -euo pipefail
source packaging/common.sh
install_packages long

say "Fuzzing"
tests/fuzz/run.sh
say "Emulating other processors"
tests/emulated/run.sh
for preset in asan tsan; do
  build "$preset" "build-$preset"
  ctest --preset "$preset" --parallel "$(nproc)"
done

say "The Windows packages"
packaging/windows.sh
tests/packages/windows.sh
tests/packages/windows_engine.sh

say "The Linux archive"
packaging/portable.sh
if [ "$(id -u)" -eq 0 ]; then
  tests/packages/linux.sh
  tests/packages/debian13.sh
else
  say "Skipped: the checks in bare Debian systems, which need root"
fi

say "Compiling for macOS"
tests/packages/macos.sh

say "Every family against its makers' package"
prepare_python tests/bench/requirements.txt training/requirements.txt
"$UNBRAID_PYTHON" tests/bench/families/agreement.py
"$UNBRAID_PYTHON" -m tests.bench.analysis.beat_this_agreement

say "Benchmarks"
build/bin/bench_chunk products 2
"$UNBRAID_PYTHON" tests/bench/families/speed.py
if [ -n "${UNBRAID_CASES:-}" ]; then
  "$UNBRAID_PYTHON" tests/bench/song/whole_songs.py
  "$UNBRAID_PYTHON" tests/bench/voices/speed.py
  [ ! -d ~/.cache/unbraid-training/sources ] || "$UNBRAID_PYTHON" -m tests.bench.voices.quality
fi
song=${UNBRAID_SHARED:-../shared}/audio/multitrack/Rock
[ ! -d "$song" ] || build/bin/bench_stretch "$song"
"$UNBRAID_PYTHON" -m tests.bench.analysis.synthetic_songs
"$UNBRAID_PYTHON" tests/bench/families/devices.py narrow-mel-band
build/bin/bench_live
"$UNBRAID_PYTHON" tests/app/plugin/hosts/quality.py
"$UNBRAID_PYTHON" -m pytest -q -rs -p no:cacheprovider tests/app/plugin/hosts/test_ardour.py
UNBRAID_BUILD=$PWD/build "$UNBRAID_PYTHON" -m pytest -q -rs -p no:cacheprovider tests/app/engine/daw/test_ardour_map.py
[ ! -x build/bin/bench_desktop ] || build/bin/bench_desktop
build/bin/bench_files
[ ! -d "$song" ] || "$UNBRAID_PYTHON" -m tests.bench.analysis.real_songs
