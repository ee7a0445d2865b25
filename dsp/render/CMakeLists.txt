unbraid_library(render
  SOURCES course.cpp limiter.cpp metronome.cpp render_stream.cpp renderer.cpp stretcher.cpp
  PUBLIC unbraid::mix
  PRIVATE PkgConfig::rubberband)
