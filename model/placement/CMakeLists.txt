unbraid_library(placement
  SOURCES device_check.cpp device_verdict.cpp falling_back.cpp placement.cpp
  PUBLIC unbraid::store
  PRIVATE unbraid::check unbraid::vulkan)
