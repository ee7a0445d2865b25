unbraid_library(render
  SOURCES render_stream.cpp renderer.cpp stretcher.cpp
  PUBLIC unbraid::mix
  PRIVATE PkgConfig::rubberband)
