unbraid_library(mix
  SOURCES arrangement.cpp edited_stems.cpp mixer.cpp presets.cpp
  PUBLIC unbraid::signal)
