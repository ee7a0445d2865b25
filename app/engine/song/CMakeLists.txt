unbraid_library(song
  SOURCES song.cpp
  PUBLIC unbraid::io)
