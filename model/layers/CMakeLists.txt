unbraid_library(layers HOT
  SOURCES band_layers.cpp rms_norm.cpp rotary_transformer.cpp
  PUBLIC unbraid::weights)
