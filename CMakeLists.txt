cmake_minimum_required(VERSION 3.25)
project(unbraid VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Splits a song into drums, bass, other and vocals")

option(UNBRAID_DESKTOP "Build the desktop app, if Qt and JUCE are installed" ON)
option(UNBRAID_PLUGIN "Build the plugin, if JUCE is installed" ON)
option(UNBRAID_TESTS "Build the tests, if GoogleTest is installed" ON)
option(UNBRAID_WERROR "Treat compiler warnings as errors" OFF)
set(UNBRAID_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

# In layer order: a folder may use only those above it. .ci/check_layers.py reads this list.
add_subdirectory(dsp/base)
add_subdirectory(dsp/os)
add_subdirectory(dsp/signal)
add_subdirectory(dsp/mix)
add_subdirectory(dsp/render)
add_subdirectory(dsp/io)
add_subdirectory(model/kernels)
add_subdirectory(model/layers)
add_subdirectory(model/separation)
add_subdirectory(model/scnet)
add_subdirectory(model/masknet)
add_subdirectory(model/store)
add_subdirectory(model/import)
add_subdirectory(app/engine/export)

if(UNBRAID_TESTS AND GTest_FOUND)
  enable_testing()
  add_subdirectory(tests)
endif()
