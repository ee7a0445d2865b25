unbraid_library(music
  SOURCES analysis.cpp beat_grid.cpp chord.cpp key.cpp
  PUBLIC unbraid::base
  PRIVATE nlohmann_json::nlohmann_json)
