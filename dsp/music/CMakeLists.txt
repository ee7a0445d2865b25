unbraid_library(music
  SOURCES analysis.cpp bars.cpp beat_grid.cpp chord.cpp corrections.cpp key.cpp
  PUBLIC unbraid::base
  PRIVATE nlohmann_json::nlohmann_json)
