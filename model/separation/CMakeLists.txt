unbraid_library(separation HOT
  SOURCES
    channel_map.cpp
    chunked_stems.cpp
    residual_fold.cpp
    separator.cpp
    settings.cpp
  PUBLIC unbraid::kernels)
