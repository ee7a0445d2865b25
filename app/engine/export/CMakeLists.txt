unbraid_library(export
  SOURCES
    block_pump.cpp
    export.cpp
    export_options.cpp
    levelling.cpp
    lyrics_file.cpp
    music.cpp
    name_template.cpp
    options_json.cpp
    output_files.cpp
    output_form.cpp
    portable_names.cpp
    rendered_parts.cpp
    song_lyrics.cpp
    unicode.cpp
  PUBLIC unbraid::daw unbraid::io unbraid::render
  PRIVATE unbraid::analysis nlohmann_json::nlohmann_json PkgConfig::utf8proc)
