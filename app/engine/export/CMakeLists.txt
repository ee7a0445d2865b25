unbraid_library(export
  SOURCES
    block_pump.cpp
    export.cpp
    export_options.cpp
    name_template.cpp
    options_json.cpp
    output_form.cpp
    rendered_parts.cpp
  PUBLIC unbraid::io unbraid::render
  PRIVATE nlohmann_json::nlohmann_json)
