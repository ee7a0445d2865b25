unbraid_library(beats
  SOURCES beat_network.cpp front_end.cpp
  PUBLIC unbraid::layers)
