unbraid_library(view HOT
  SOURCES grid_lines.cpp lane_pictures.cpp peak_pyramid.cpp spectrogram.cpp viewport.cpp
  PUBLIC unbraid::mix)
