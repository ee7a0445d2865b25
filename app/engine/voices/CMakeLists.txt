unbraid_library(voices
  SOURCES
    diarise.cpp
    grouping.cpp
    hearing.cpp
    isolated_voice.cpp
    singer_stems.cpp
    style_cache.cpp
    style_vector.cpp
  PUBLIC unbraid::mix unbraid::song unbraid::store
  PRIVATE Eigen3::Eigen)
