unbraid_library(mdx23c HOT
  SOURCES config.cpp mdx23c.cpp stage.cpp
  PUBLIC unbraid::weights unbraid::separation)
set_source_files_properties(config.cpp PROPERTIES COMPILE_OPTIONS -O1)
