unbraid_library(track
  SOURCES block_file.cpp cache_limit.cpp cached_stems.cpp preview_map.cpp stem_cache.cpp track.cpp
  PUBLIC unbraid::mix unbraid::recipe
  PRIVATE nlohmann_json::nlohmann_json)
