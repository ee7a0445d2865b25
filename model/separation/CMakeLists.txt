unbraid_library(separation HOT
  SOURCES
    channel_map.cpp
    chunk_grid.cpp
    chunked_stems.cpp
    folded_stems.cpp
    live_separator.cpp
    residual_fold.cpp
    separator.cpp
    settings.cpp
    wanted_stems.cpp
  PUBLIC unbraid::kernels)
