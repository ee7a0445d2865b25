# Language level, optimisation, warnings, sanitizers and ccache, for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The libraries end up inside a plugin, which must show a host nothing but its entry points.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Only targets marked HOT repay the compile time of -O3.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(UNBRAID_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 reports these inside std::string and std::optional (GCC bugs 105329 and 80635).
  list(APPEND UNBRAID_WARNINGS -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(UNBRAID_WERROR)
  list(APPEND UNBRAID_WARNINGS -Werror)
endif()

if(WIN32)
  # Windows 10. Linux's 8 MiB of stack, for each thread.
  add_compile_definitions(_WIN32_WINNT=0x0A00 _USE_MATH_DEFINES)
  add_link_options(LINKER:--gc-sections LINKER:--stack,8388608)
  # MinGW's own logarithms and powers use the x87, and are many times slower. packaging/windows/toolchain.sh makes this.
  link_libraries(system_maths)
elseif(APPLE)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library>)  # std::jthread, before libc++ 20
endif()

if(UNBRAID_SANITIZE)
  set(UNBRAID_SANITIZER_FLAGS -fsanitize=${UNBRAID_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${UNBRAID_SANITIZE})
  if(NOT UNBRAID_SANITIZE_LIBRARIES)
    add_compile_options(${UNBRAID_SANITIZER_FLAGS})
  endif()
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths relative to the checkout, every clone shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
