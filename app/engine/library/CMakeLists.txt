pkg_check_modules(sqlite3 REQUIRED IMPORTED_TARGET sqlite3>=3.35)

unbraid_library(library
  SOURCES
    columns.cpp
    intake.cpp
    library_file.cpp
    memories.cpp
    preparation.cpp
    set_export.cpp
    set_lists.cpp
    song_facts.cpp
    song_identity.cpp
    songs.cpp
    sqlite.cpp
  PUBLIC unbraid::analyse unbraid::analysis unbraid::export unbraid::project unbraid::song unbraid::track
  PRIVATE unbraid::batch PkgConfig::sqlite3 PkgConfig::utf8proc)
