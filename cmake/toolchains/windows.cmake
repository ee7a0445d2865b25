# Cross-compiles for 64-bit Windows, with Debian's clang and the headers and libraries of its MinGW packages.
# MinGW's own g++ does not align the stack for AVX values (GCC bug 54412).

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# packaging/windows/toolchain.sh writes the compilers' wrappers there, and libraries.sh installs the libraries.
set(windows_prefix $ENV{UNBRAID_WINDOWS_PREFIX} CACHE PATH "The compilers and libraries for Windows")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES windows_prefix)

set(CMAKE_C_COMPILER ${windows_prefix}/tools/cc)
set(CMAKE_CXX_COMPILER ${windows_prefix}/tools/c++)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_AR /usr/bin/llvm-ar-19)
set(CMAKE_RANLIB /usr/bin/llvm-ranlib-19)
set(CMAKE_STRIP /usr/bin/llvm-strip-19)
set(PKG_CONFIG_EXECUTABLE ${windows_prefix}/tools/pkg-config CACHE FILEPATH "")

# Debian's JUCE is source for any system, though it is installed as this one's.
file(GLOB debian_juce /usr/lib/*/cmake/JUCE-7*)
set(JUCE_DIR ${debian_juce} CACHE PATH "")

# Debian's source of Qt leaves its plugins out by default, but a static Qt cannot start without them.
set(QT_SKIP_AUTO_PLUGIN_INCLUSION OFF)

set(CMAKE_FIND_ROOT_PATH ${windows_prefix} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
