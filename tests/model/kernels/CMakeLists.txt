unbraid_library(test_twins SOURCES twins.cpp PUBLIC unbraid::kernels PRIVATE Eigen3::Eigen)
unbraid_test(kernels
  SOURCES attention_test.cpp convolution_test.cpp gemm_test.cpp instance_norm_test.cpp lstm_test.cpp pointwise_test.cpp workspace_test.cpp
  LIBRARIES unbraid::test_twins)
