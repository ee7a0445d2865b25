unbraid_library(playback
  SOURCES player.cpp rate_converter.cpp ready_stems.cpp voice.cpp
  PUBLIC unbraid::render unbraid::track)
