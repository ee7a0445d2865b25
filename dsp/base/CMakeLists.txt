unbraid_library(base
  SOURCES content_hash.cpp error.cpp quantities.cpp text.cpp thread_pool.cpp version.cpp
  PUBLIC Threads::Threads)
target_include_directories(unbraid_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS UNBRAID_VERSION="${PROJECT_VERSION}")
