# The libraries other than Qt, built for Windows. Each is static, and has only the parts that we use.

build_libogg() { cmake_library -DINSTALL_DOCS=OFF; }

build_libvorbis() { cmake_library; }

build_opus() { autotools_library --disable-doc --disable-extra-programs --disable-stack-protector --disable-hardening; }

build_lame() { autotools_library --disable-frontend --disable-decoder --disable-gtktest; }

build_flac() {
  cmake_library -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF \
    -DWITH_{STACK_PROTECTOR,FORTIFY_SOURCE}=OFF
  sed -i '1i #define FLAC__NO_DLL' "$prefix/include/FLAC/export.h"  # which libsndfile does not define
}

build_libsndfile() {
  optimise=-O1 cmake_library -DBUILD_{PROGRAMS,EXAMPLES}=OFF -DENABLE_{CPACK,MPEG}=OFF -DINSTALL_MANPAGES=OFF
}

build_ffmpeg() {
  local options
  mapfile -t options < <(ffmpeg_options)
  configure_once "$src/configure" "${options[@]}" --prefix="$prefix" --target-os=mingw32 --arch=x86_64 \
    --cross-prefix="$triple-" --cc="$prefix/tools/cc" --pkg-config="$prefix/tools/pkg-config" \
    --extra-cflags="-w -I$prefix/include" --extra-ldflags="-L$prefix/lib" --extra-libs=-lssp \
    --disable-inline-asm
  make -j"$jobs" install-libs install-headers
}

# Its CMake build would compile every file for AVX, and not only those that it chooses at run time.
build_fftw3() { autotools_library --enable-{float,sse2,avx} --disable-{doc,fortran} --with-our-malloc; }

build_highway() { cmake_library -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF; }

build_libsoxr() {
  cmake_library -DBUILD_TESTS=OFF -DWITH_{OPENMP,LSR_BINDINGS}=OFF
  write_pkgconfig soxr -lsoxr
}

# Its one-file build, which has its own FFT and resampler.
build_rubberband() {
  "$prefix/tools/c++" -O2 -w -DNDEBUG -c "$src/single/RubberBandSingle.cpp"
  install_objects rubberband "$src/rubberband"
  write_pkgconfig rubberband -lrubberband
}

build_taglib() {
  export CPLUS_INCLUDE_PATH=/usr/include/utf8cpp
  optimise=-O1 cmake_library -DBUILD_BINDINGS=OFF
  write_pkgconfig taglib '-ltag -lz' '-DTAGLIB_STATIC -I${prefix}/include/taglib'
}

build_yaml_cpp() { optimise=-O1 cmake_library -DYAML_CPP_BUILD_{CONTRIB,TESTS,TOOLS}=OFF -DCMAKE_UNITY_BUILD=ON; }

build_libzip() {
  optimise=-O1 cmake_library -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
    -DENABLE_{BZIP2,LZMA,COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO}=OFF \
    -DCMAKE_C_FLAGS=-Wno-incompatible-function-pointer-types
  write_pkgconfig libzip '-lzip -lz' -DZIP_STATIC
}

# Schannel is Windows's own TLS, which trusts the system's certificates.
build_curl() {
  optimise=-O1 cmake_library -DHTTP_ONLY=ON -DCURL_USE_SCHANNEL=ON -DENABLE_UNICODE=ON -DBUILD_CURL_EXE=OFF \
    -DCURL_USE_{LIBSSH2,LIBPSL}=OFF -DCURL_ZLIB=OFF -DPICKY_COMPILER=OFF
}

build_utf8proc() {
  cmake_library
  write_pkgconfig libutf8proc -lutf8proc -DUTF8PROC_STATIC
}

build_libebur128() {
  "$prefix/tools/cc" -O2 -w -DNDEBUG -D_USE_MATH_DEFINES -I"$src/ebur128/queue" -c "$src/ebur128/ebur128.c"
  install_objects ebur128 "$src/ebur128/ebur128.h"
  write_pkgconfig libebur128 -lebur128
}

# Its makefile joins the sources into one file, with tools that run on this system.
build_sqlite3() {
  configure_once "$src/configure" --enable-fts5 --disable-tcl --disable-readline CFLAGS=-O0
  make sqlite3.c
  "$prefix/tools/cc" -O1 -w -DNDEBUG -DSQLITE_ENABLE_FTS5 -DSQLITE_OMIT_LOAD_EXTENSION -c sqlite3.c
  install_objects sqlite3 sqlite3.h
  write_pkgconfig sqlite3 -lsqlite3
}

build_rtmidi() {
  "$prefix/tools/c++" -O1 -w -D__WINDOWS_MM__ -c "$src/RtMidi.cpp"
  install -D -m 644 -t rtmidi "$src/RtMidi.h"
  install_objects rtmidi rtmidi
  write_pkgconfig rtmidi '-lrtmidi -lwinmm' '-I${prefix}/include/rtmidi'
}

# install_objects NAME HEADERS makes a library of what has been compiled in this folder.
install_objects() {
  llvm-ar-19 rcs "$prefix/lib/lib$1.a" ./*.o
  cp -r "$2" "$prefix/include/"
}

# Libraries that are all headers serve any system, so these are Debian's own.
link_header_libraries() {
  ln -sfn /usr/include/{CLI,eigen3,nlohmann,vk_video,volk.c,volk.h,vulkan} "$prefix/include/"
  mkdir -p "$prefix/share"
  (cd /usr/share && cp -ru --parents cmake/{CLI11,nlohmann_json} eigen3/cmake "$prefix/share/")
}

# write_pkgconfig NAME LIBRARIES [FLAGS], for a library that describes its static build wrongly or not at all.
write_pkgconfig() {
  printf '%s\n' "prefix=$prefix" "Name: $1" "Description: $1" "Version: $(cat "$src/.version")" "Libs: -L\${prefix}/lib $2" \
    "Cflags: -I\${prefix}/include ${3:-}" >"$prefix/lib/pkgconfig/$1.pc"
}

windows_libraries=(libogg libvorbis opus lame flac libsndfile ffmpeg fftw3 highway libsoxr rubberband taglib yaml-cpp
  libzip curl utf8proc libebur128 sqlite3 rtmidi)
