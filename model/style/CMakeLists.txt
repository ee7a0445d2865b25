unbraid_library(style
  SOURCES style_encoder.cpp
  PUBLIC unbraid::layers)
