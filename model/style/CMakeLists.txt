unbraid_library(style
  SOURCES front_end.cpp style_encoder.cpp
  PUBLIC unbraid::weights)
