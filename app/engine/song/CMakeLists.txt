unbraid_library(song
  SOURCES former_timeline.cpp song.cpp
  PUBLIC unbraid::io unbraid::mix)
