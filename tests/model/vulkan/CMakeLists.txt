unbraid_test(vulkan
  SOURCES faults_test.cpp kernels_test.cpp placement_test.cpp random_roformer.cpp rig.cpp roformer_test.cpp
  LIBRARIES unbraid::import unbraid::test_models unbraid::vulkan Eigen3::Eigen)
