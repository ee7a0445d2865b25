unbraid_library(scnet HOT
  SOURCES bands.cpp config.cpp decoder.cpp dual_path.cpp encoder.cpp mask_head.cpp scnet.cpp time_fft.cpp
  PUBLIC unbraid::weights unbraid::separation)
set_source_files_properties(config.cpp PROPERTIES COMPILE_OPTIONS -O1)
