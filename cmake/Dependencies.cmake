# Libraries that the command line needs. packaging/packages/ names their Debian packages.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(CLI11 CONFIG REQUIRED)
find_package(CURL REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(yaml-cpp CONFIG REQUIRED)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswresample)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(rubberband REQUIRED IMPORTED_TARGET rubberband)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
pkg_check_modules(soxr REQUIRED IMPORTED_TARGET soxr)
pkg_check_modules(taglib REQUIRED IMPORTED_TARGET taglib)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Static where possible: FFTW's planner is global and not thread-safe, and a host's other plugins share it.
find_library(FFTW_LIBRARY NAMES libfftw3f.a fftw3f REQUIRED)

if(UNBRAID_TESTS)
  find_package(GTest CONFIG)
endif()
