#!/usr/bin/env bash
# Compiles every source of the engine and the command line for arm64 macOS, with Zig's clang, libc++ and copy of Apple's
# C headers. Nothing is linked or run, since the libraries are not built for it.
set -euo pipefail
cd "$(dirname "$0")/../.."
source packaging/common.sh
out=$PWD/build-macos-sources
prepare_python tests/packages/requirements.txt

# Only the libraries' own headers, so that none of Linux's can be found.
mkdir -p "$out/include/openssl"
ln -sfn /usr/include/{CLI,hwy,nlohmann,rubberband,yaml-cpp,vk_video,vulkan} \
  /usr/include/{ebur128,fftw3,sndfile,soxr,utf8proc,volk,xxhash,zip,zipconf}.h \
  /usr/include/*-linux-gnu/{curl,libav*,libswresample} "$out/include/"
ln -sf /usr/include/{,*-linux-gnu/}openssl/*.h "$out/include/openssl/"

# CMake gives the sources and their flags, and this takes the compiler's place.
printf '#!/bin/sh\nshift\nexec "%s" c++ -target aarch64-macos -isystem "%s" -fexperimental-library "$@" -O0 -g0 %s\n' \
  "$(echo "${UNBRAID_PYTHON%/bin/*}"/lib/*/site-packages/ziglang/zig)" "$out/include" -fno-sanitize=all >"$out/compile"
chmod +x "$out/compile"
cmake --preset cli -B "$out" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER="$out/compile" --log-level=WARNING >/dev/null
ninja -C "$out" -t commands unbraid | sed -n 's/.* -o \([^ ]*\.o\) -c .*/\1/p' |
  xargs ninja -C "$out" -j"${JOBS:-$(nproc)}" -k0
