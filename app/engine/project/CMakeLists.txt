unbraid_library(project
  SOURCES arrangement_json.cpp autosave.cpp document.cpp history.cpp json_fields.cpp project.cpp
  PUBLIC unbraid::mix
  PRIVATE nlohmann_json::nlohmann_json)
