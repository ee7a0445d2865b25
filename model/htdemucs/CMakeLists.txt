unbraid_library(htdemucs HOT
  SOURCES config.cpp decoder.cpp encoder.cpp htdemucs.cpp positions.cpp residual.cpp signals.cpp transformer.cpp
  PUBLIC unbraid::weights unbraid::separation)
set_source_files_properties(config.cpp PROPERTIES COMPILE_OPTIONS -O1)
