unbraid_library(kernels HOT
  SOURCES
    activation.cpp
    arena.cpp
    attention.cpp
    convolution.cpp
    gemm.cpp
    instance_norm.cpp
    linear.cpp
    lstm.cpp
    norm.cpp
    packed_matrix.cpp
    quantise.cpp
    quantise_bytes.cpp
    rows.cpp
    simd_targets.cpp
    softmax.cpp
    transposed_convolution.cpp
    winograd.cpp
    winograd_transforms.cpp
    workspace.cpp
  PUBLIC unbraid::signal
  PRIVATE hwy::hwy)
# Highway includes each of these once for every instruction set.
set_source_files_properties(
  activation.cpp gemm.cpp instance_norm.cpp quantise.cpp quantise_bytes.cpp rows.cpp softmax.cpp
  winograd_transforms.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Tiles keep vectors in structs, which the sizeless vectors of SVE and RVV do not allow. NEON serves instead.
target_compile_definitions(unbraid_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)"
  HWY_WANT_AVX3_DL)  # AVX-512 with VNNI
# The tiles are unrolled by hand, so -O3 would only double the time that they take to compile.
if(NOT UNBRAID_SANITIZE)
  set_source_files_properties(gemm.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2>)
elseif(UNBRAID_SANITIZE_LIBRARIES)
  # These two checks keep the tiles' sums in memory, which takes many minutes to compile. Bounds are still checked.
  set_source_files_properties(gemm.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope;-fno-var-tracking")
endif()
