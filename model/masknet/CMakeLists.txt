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

# This pass of clang's leaves Eigen's small arrays on the stack, which makes the filters seven times slower.
target_compile_options(unbraid_masknet PRIVATE "$<$<CXX_COMPILER_ID:Clang,AppleClang>:SHELL:-mllvm -disable-vector-combine>")
