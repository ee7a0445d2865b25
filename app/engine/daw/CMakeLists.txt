unbraid_library(daw
  SOURCES daw_session.cpp dawproject.cpp midi_map.cpp reaper_project.cpp tempo_map.cpp
  PUBLIC unbraid::io unbraid::music
  PRIVATE PkgConfig::libzip)
