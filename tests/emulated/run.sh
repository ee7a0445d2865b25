#!/usr/bin/env bash
# Runs the built tests on emulated x86-64 processors with no AVX and with AVX-512 and VNNI, then cross-compiles the
# kernels' tests for ARM64, with and without its dot products, and runs those.
set -euo pipefail
cd "$(dirname "$0")/../.."

for processor in qemu64 Nehalem; do
  qemu-x86_64 -cpu "$processor" build/bin/test_networks --gtest_brief=1 --gtest_filter='*OnEveryTarget'
done

tests/emulated/avx512.sh build/bin/test_kernels --gtest_brief=1 | tee build/avx512.txt
grep -q "AVX3_DL has dot products" build/avx512.txt

# The ARM64 libraries are unpacked into the build folder, so the system's own packages stay as they are.
out=$PWD/build-arm64
if [ ! -d "$out/usr" ]; then
  mkdir -p "$out/lists/partial"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
    -o "Dir::State::lists=$out/lists" -o "Dir::Cache=$out" -o Dir::State::status=/dev/null)
  "${apt[@]}" update
  (cd "$out" && "${apt[@]}" download libfftw3-dev libgtest-dev libhwy-dev libhwy1)
  for package in "$out"/*.deb; do dpkg-deb -x "$package" "$out"; done
fi

libraries=$out/usr/lib/aarch64-linux-gnu
for architecture in armv8-a armv8.2-a+dotprod; do
  objects=()
  for source in model/kernels/*.cpp tests/model/kernels/*.cpp tests/support/signals.cpp \
    dsp/base/{error,text,thread_pool}.cpp dsp/os/posix/pages.cpp dsp/signal/{audio_buffer,fft}.cpp; do
    objects+=("$out/$(basename "$source").o")
    options=(-O2)
    [[ $source != *_test.cpp ]] || options=(-O0)
    [[ $source != */gemm.cpp && $source != */quantise_bytes.cpp ]] || options+=("-march=$architecture")
    ccache aarch64-linux-gnu-g++ -std=c++20 "${options[@]}" -I. -isystem "$out/usr/include" -isystem /usr/include/eigen3 \
      '-DHWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)' -c "$source" -o "${objects[-1]}"
  done
  aarch64-linux-gnu-g++ "${objects[@]}" -L"$libraries" -l:libfftw3f.a -lhwy -lgtest_main -lgtest -o "$out/test_kernels"
  qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH="$libraries" "$out/test_kernels" --gtest_brief=1 |
    tee "$out/$architecture.txt"
done
grep -q "NEON has dot products" "$out/armv8.2-a+dotprod.txt"
