unbraid_library(test_graphs
  SOURCES array.cpp relay.cpp relay_image.cpp relay_operations.cpp tosa.cpp
  PUBLIC unbraid::weights
  PRIVATE yaml-cpp)
target_compile_options(unbraid_test_graphs PRIVATE -O1)
unbraid_test(conformance
  SOURCES graphs_test.cpp readers_test.cpp
  LIBRARIES unbraid::test_graphs unbraid::import unbraid::scnet unbraid::style)
