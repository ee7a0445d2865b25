unbraid_library(project
  SOURCES autosave.cpp document.cpp history.cpp project.cpp
  PUBLIC unbraid::mix
  PRIVATE nlohmann_json::nlohmann_json)
