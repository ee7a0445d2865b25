# Libraries that the command line needs. packaging/packages/ names their Debian packages.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(UNBRAID_TESTS AND CMAKE_CROSSCOMPILING AND EXISTS /usr/src/googletest)
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
  foreach(target gtest gtest_main gmock)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  set(GTest_FOUND ON)
elseif(UNBRAID_TESTS)
  find_package(GTest CONFIG)
endif()
if(UNBRAID_SYSTEM_LAYER)
  return()
endif()

find_package(CLI11 CONFIG REQUIRED)
if(WIN32)
  find_package(CURL CONFIG REQUIRED)  # which knows what a static one needs
else()
  find_package(CURL REQUIRED)
endif()
find_package(Eigen3 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
if(NOT TARGET yaml-cpp)  # version 0.8 renamed it
  add_library(yaml-cpp ALIAS yaml-cpp::yaml-cpp)
endif()
pkg_check_modules(ebur128 REQUIRED IMPORTED_TARGET libebur128)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswresample)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(rubberband REQUIRED IMPORTED_TARGET rubberband)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(soxr REQUIRED IMPORTED_TARGET soxr)
pkg_check_modules(taglib REQUIRED IMPORTED_TARGET taglib)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

if(WIN32)
  # Opus checks its copies with ssp. MinGW's headers make clang emit the same __cpuidex into many of FFmpeg's files.
  target_link_libraries(PkgConfig::ffmpeg INTERFACE ssp)
  target_link_options(PkgConfig::ffmpeg INTERFACE LINKER:--allow-multiple-definition)
endif()

# Static where possible: FFTW's planner is global and not thread-safe, and a host's other plugins share it.
find_library(FFTW_LIBRARY NAMES libfftw3f.a fftw3f REQUIRED)
find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
