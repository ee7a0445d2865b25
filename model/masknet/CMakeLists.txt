unbraid_library(masknet HOT
  SOURCES
    dual_path.cpp
    features.cpp
    filters.cpp
    harmonic.cpp
    masknet.cpp
    spectrum.cpp
    stream.cpp
    timeline.cpp
    unet.cpp
  PUBLIC unbraid::weights unbraid::separation
  PRIVATE Eigen3::Eigen)
