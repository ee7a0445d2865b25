unbraid_library(mix
  SOURCES arrangement.cpp edited_stems.cpp excerpt.cpp mixer.cpp presets.cpp singers.cpp
  PUBLIC unbraid::music unbraid::signal)
