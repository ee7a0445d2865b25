unbraid_library(kernels HOT
  SOURCES
    activation.cpp
    arena.cpp
    convolution.cpp
    gemm.cpp
    lstm.cpp
    norm.cpp
    packed_matrix.cpp
    rows.cpp
    simd_targets.cpp
    transposed_convolution.cpp
    winograd.cpp
    winograd_transforms.cpp
    workspace.cpp
  PUBLIC unbraid::signal
  PRIVATE hwy::hwy)
# Highway includes each of these once for every instruction set.
set_source_files_properties(activation.cpp gemm.cpp rows.cpp winograd_transforms.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Tiles keep vectors in structs, which the sizeless vectors of SVE and RVV do not allow. NEON serves instead.
target_compile_definitions(unbraid_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)"
  HWY_WANT_AVX3_DL)  # AVX-512 with VNNI
