unbraid_library(remote
  SOURCES foot_switch.cpp midi_input.cpp
  PUBLIC unbraid::os
  PRIVATE unbraid::project nlohmann_json::nlohmann_json PkgConfig::rtmidi)
