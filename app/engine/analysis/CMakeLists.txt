unbraid_library(analyse
  SOURCES analyse.cpp mono_parts.cpp
  PUBLIC unbraid::analysis
  PRIVATE unbraid::beats unbraid::song unbraid::store)
