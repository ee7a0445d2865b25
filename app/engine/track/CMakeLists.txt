unbraid_library(track
  SOURCES block_file.cpp stem_cache.cpp track.cpp
  PUBLIC unbraid::mix unbraid::separation)
