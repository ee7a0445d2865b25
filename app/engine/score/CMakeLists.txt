unbraid_library(score
  SOURCES score.cpp
  PUBLIC unbraid::store
  PRIVATE unbraid::song)
