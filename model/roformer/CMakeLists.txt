unbraid_library(roformer HOT
  SOURCES bands.cpp config.cpp roformer.cpp spectrum.cpp
  PUBLIC unbraid::layers unbraid::separation)
set_source_files_properties(config.cpp PROPERTIES COMPILE_OPTIONS -O1)
