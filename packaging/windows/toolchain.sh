# The cross-compiler for Windows. Scripts source this after libraries/build.sh.

platform=windows
prefix=$dev_cache/windows/prefix
triple=x86_64-w64-mingw32
toolchain_file=$PWD/cmake/toolchains/windows.cmake
export UNBRAID_WINDOWS_PREFIX=$prefix

# write_tool NAME COMMAND. An unchanged tool keeps its time, by which ccache knows a compiler.
write_tool() {
  local text=$'#!/bin/sh\n'"$2" tool=$prefix/tools/$1
  [ "$(cat "$tool" 2>/dev/null)" = "$text" ] || echo "$text" >"$tool"
  chmod +x "$tool"
}

# mend_header GCC_FOLDER NAME SED_ARGUMENT... puts an edited copy of a header of libstdc++ 12.2 in front of it.
mend_header() {
  local header=$prefix/mended/bits/$2
  mkdir -p "${header%/*}"
  sed "${@:3}" "$1/include/c++/bits/$2" >"$header.$$"
  if cmp -s "$header.$$" "$header"; then rm "$header.$$"; else mv "$header.$$" "$header"; fi
}

# It gives a path's text as UTF-8, but makes a path from text as if that were Latin-1. This copy tries UTF-8 first.
# The test File.NamesAreUtf8 holds it to that.
mend_path_header() {
  mend_header "$1" fs_path.h '/struct _UCvt : std::codecvt<wchar_t, char, std::mbstate_t>/i \
    std::codecvt_utf8_utf16<wchar_t> __utf8; if (__str_codecvt_in_all(__f, __l, __wstr, __utf8)) return __wstr;'
}

# With no futex, a waiter looks at the value before it takes the lock, and can miss its wake-up (GCC bug 106183). A
# stop_callback waits so. In this copy both sides take the lock first. The test StopCallback.NeverMissesItsEnd shows it.
mend_wait_header() {
  local lock='lock_guard<mutex> __l(_M_mtx);'
  mend_header "$1" atomic_wait.h -e "/$lock/d" -e "/__atomic_load(__addr, &__val, __ATOMIC_SEQ_CST);/i $lock" \
    -e "/^[[:space:]]*if (__all)\$/i { $lock }"
}

# MinGW and clang both define __cpuidex, so this header hides clang's.
mend_cpuid_header() {
  [ -e "$prefix/mended/cpuid.h" ] ||
    printf '%s\n' '#define __cpuidex __clang_cpuidex' '#include_next <cpuid.h>' '#undef __cpuidex' >"$prefix/mended/cpuid.h"
}

# import_from_ucrt NAME FUNCTION... makes libNAME.a, with those functions of the new C library that comes with Windows 10.
import_from_ucrt() {
  printf '%s\n' 'LIBRARY ucrtbase.dll' EXPORTS "${@:2}" >"$prefix/lib/$1.def"
  llvm-dlltool-19 -m i386:x86-64 -d "$prefix/lib/$1.def" -l "$prefix/lib/lib$1.a"
}

prepare_toolchain() {
  local gcc clang
  gcc=$(dirname "$("$triple-g++-posix" -print-libgcc-file-name)")
  # MinGW's libstdc++ emulates thread-local storage, so code that shares its variables must too.
  clang="--target=$triple -femulated-tls -Qunused-arguments -fuse-ld=lld -static -L$gcc -L$prefix/lib"
  mkdir -p "$prefix"/{tools,include,lib/pkgconfig}
  mend_path_header "$gcc"
  mend_wait_header "$gcc"
  mend_cpuid_header
  import_from_ucrt tzname _get_tzname  # JUCE calls it under clang, and the old C library lacks it
  import_from_ucrt system_maths {log,log2,log10,exp,exp2,pow,sin,cos}{,f} log1pf
  # Without these, two thirds of the time of a small C file goes on parts of windows.h that none uses.
  write_tool cc "exec clang-19 $clang -DWIN32_LEAN_AND_MEAN= -D__X86INTRIN_H \"\$@\""
  write_tool c++ "exec clang++-19 $clang -pthread -nostdinc++ -isystem $prefix/mended -isystem $gcc/include/c++ \
-isystem $gcc/include/c++/$triple -isystem $gcc/include/c++/backward -ltzname \"\$@\""
  write_tool pkg-config "PKG_CONFIG_LIBDIR='$prefix/lib/pkgconfig' exec pkg-config --static \"\$@\""
  # Only zlib's static library is to be found, and not the DLL beside it.
  ln -sf "/usr/$triple/lib/libz.a" "$prefix/lib/"
  ln -sf "/usr/$triple/include"/{zlib,zconf}.h /usr/include/xxhash.h "$prefix/include/"
}

# cmake_library OPTION... builds and installs $src as a static library.
cmake_library() {
  cmake -S "$src" -B . -G Ninja --toolchain "$toolchain_file" -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="${optimise:--O2} -DNDEBUG -w" \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
  cmake --build . --parallel "$jobs"
  cmake --install .
}

# autotools_library OPTION... does the same with a configure script.
autotools_library() {
  configure_once "$src/configure" --host="$triple" --prefix="$prefix" --disable-shared --disable-maintainer-mode \
    --disable-dependency-tracking CC="$prefix/tools/cc" CFLAGS="-O2 -w" "$@"
  make -j"$jobs" install
}
