unbraid_library(view HOT
  SOURCES lane_pictures.cpp peak_pyramid.cpp spectrogram.cpp viewport.cpp
  PUBLIC unbraid::mix)
